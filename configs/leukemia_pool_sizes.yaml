title: "2005: the size of the gene pool, on leukemia"
description: >
  Jirapech-Umpai & Aitken 2005 chose a pool of 100 by experiment, and give no figures. This is such a
  sweep, with information gain and 30 trials, beside as many random subsets as each search scored.
dataset: leukemia
ranking: {method: information_gain, pool: [50, 75, 100, 150, 200, 300, 500, 1000, 2000]}
variants:
  evolutionary: {search: evolutionary}
  random control: {search: {algorithm: random, like: evolutionary}}
estimator: holdout
trials: 30
table:
  caption: Test accuracy (%) by pool size
  rows: [ranking.pool]
  columns: [variant]
