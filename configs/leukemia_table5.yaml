title: "2005, Table 5 and Figure 3: the genes chosen most often, on leukemia"
description: >
  Jirapech-Umpai & Aitken 2005. Of 100 trials, the distinct predictors that classify all training
  and all test samples are counted. The test samples thus shape this ranking.
dataset: leukemia
search: {algorithm: evolutionary, population: 10, features: 50}
estimator: holdout
trials: 100
frequency: {over: perfect}
figures: [z_scores]
published: published/leukemia_table5.csv
