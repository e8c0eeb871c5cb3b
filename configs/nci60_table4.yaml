title: "2005, Table 4: six rankings before the evolutionary search, on NCI60"
description: >
  Jirapech-Umpai & Aitken 2005 report the search's own leave-one-out score on all 61 samples, which
  is our apparent accuracy. The second table repeats ranking and search inside 5-fold
  cross-validation. 10 trials.
dataset: nci60
search: evolutionary
variants:
  10 x 30: {search.population: 10, search.features: 30}
  10 x 50: {search.population: 10, search.features: 50}
  30 x 30: {search.population: 30, search.features: 30}
  30 x 50: {search.population: 30, search.features: 50}
  50 x 50: {search.population: 50, search.features: 50}
ranking:
  method: [information_gain, twoing, gini, sum_minority, max_minority, sum_of_variances]
  pool: 100
estimator: kfold
trials: 10
table:
  caption: Table 4. Apparent accuracy (%), as the paper reports it
  rows: [search.population, search.features]
  columns: [ranking.method]
  values: [apparent_accuracy]
more_tables:
  table_held_out:
    caption: The same cells, held out
    rows: [search.population, search.features]
    columns: [ranking.method]
published: published/nci60_table4.csv
