title: "2005, Table 2: six rankings before the evolutionary search, on leukemia"
description: >
  Jirapech-Umpai & Aitken 2005. Each ranking keeps 100 genes of the 38 training samples, the search
  picks a predictor among them, and 3-NN classifies the 34 test samples. Means of 10 trials.
dataset: leukemia
search:
  algorithm: evolutionary
  population: [10, 30, 50]
  features: [30, 50]
ranking:
  method: [information_gain, twoing, gini, sum_minority, max_minority, sum_of_variances]
  pool: 100
classifier: {name: knn, k: 3}
estimator: holdout
trials: 10
seed: 0
table:
  caption: "Table 2. Test accuracy (%); * where a trial found a perfect predictor"
  rows: [search.population, search.features]
  columns: [ranking.method]
  mark_perfect: true
published: published/leukemia_table2.csv
