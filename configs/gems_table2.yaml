title: "2014, Table 2: the data sets"
description: >
  Nine of the ten names in Table 2 of Chen et al. 2014 do not fit their shapes. These are the sets
  under their true names, each beside the paper's row of the same shape. No row has the shape of
  brain_tumor1, and two have that of brain_tumor2.
dataset: [srbct, dlbcl, leukemia1, leukemia2, prostate_tumor, brain_tumor1, brain_tumor2, 9_tumors, lung_cancer, 11_tumors]
search: {algorithm: pso, generations: 1}
estimator: none
table:
  caption: Table 2. Shapes, and particles in the swarm
  rows: [dataset]
  values: [genes, samples, classes, population]
figures: []
published: published/gems_table2.csv
