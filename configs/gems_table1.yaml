title: "2014, Table 1: two generators for the first swarm"
description: >
  Chen et al. 2014 compare the generator of C#, which is Knuth's subtractive one, with a uniform one.
  The data sets are those with the shapes of the paper's three rows. PSODT's own fitness, 5 runs.
dataset: [lung_cancer, srbct, brain_tumor2]
search: {algorithm: pso, generator: [subtractive, default]}
estimator: none
trials: 5
table:
  caption: Table 1. Apparent accuracy (%)
  rows: [dataset]
  columns: [search.generator]
  values: [apparent_accuracy]
  runs: true
published: published/gems_table1.csv
