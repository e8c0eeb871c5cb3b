title: "2005, Figure 4: the genes chosen most often, on NCI60"
description: >
  Jirapech-Umpai & Aitken 2005. No predictor is perfect here, so the best of each of 100 trials on
  all samples is counted.
dataset: nci60
search: {algorithm: evolutionary, population: 30, features: 30}
estimator: none
trials: 100
figures: [z_scores]
published: published/nci60_figure4.csv
