title: "2005, Table 1: the evolutionary search with no ranking, on leukemia"
description: >
  Jirapech-Umpai & Aitken 2005. The search draws on all genes. The paper's training accuracy is our
  apparent accuracy, and its test accuracy is our accuracy. 10 trials.
dataset: leukemia
search:
  algorithm: evolutionary
  population: [10, 30, 50]
  features: [30, 50]
ranking: none
estimator: holdout
trials: 10
table:
  caption: "Table 1. Training (apparent) and test accuracy (%): best and mean"
  rows: [search.population, search.features]
  values: [apparent_accuracy_max, apparent_accuracy, accuracy_max, accuracy]
published: published/leukemia_table1.csv
