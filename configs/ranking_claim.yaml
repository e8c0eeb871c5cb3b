title: "2005: is information gain the best ranking?"
description: >
  Jirapech-Umpai & Aitken 2005 find it best on one split of one data set. Here the six rankings meet
  on eight data sets, on the same folds, in 3 trials of 5-fold cross-validation.
dataset: [leukemia, nci60, srbct, 9_tumors, brain_tumor1, brain_tumor2, dlbcl, prostate_tumor]
ranking:
  method: [information_gain, twoing, gini, sum_minority, max_minority, sum_of_variances]
search: {algorithm: evolutionary, population: 10, features: 50}
estimator: {method: kfold, final_fit: false}
trials: 3
table:
  caption: Held-out accuracy (%)
  rows: [dataset]
  columns: [ranking.method]
statistics: {compare: ranking.method}
figures: []
