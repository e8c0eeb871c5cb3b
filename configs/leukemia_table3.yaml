title: "2005, Table 3: GA/KNN, on leukemia"
description: >
  Jirapech-Umpai & Aitken 2005. A genetic algorithm of 20 chromosomes and 100 generations, with no
  ranking and with each of six. 10 trials. The control draws as many random subsets.
dataset: leukemia
ranking:
  method: [none, information_gain, twoing, gini, sum_minority, max_minority, sum_of_variances]
  pool: 100
variants:
  GA/KNN: {search: genetic}
  random control: {search: {algorithm: random, population: 20, generations: 100}}
estimator: holdout
trials: 10
table:
  caption: "Table 3. Test accuracy (%); * where a trial found a perfect predictor"
  rows: [variant]
  columns: [ranking.method]
  mark_perfect: true
published: published/leukemia_table3.csv
