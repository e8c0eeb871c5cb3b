title: "2014, Tables 3 to 6 and Figure 3: PSODT and seven rivals, as the paper compares them"
description: >
  Chen et al. 2014. The rivals use all genes, and their accuracy is held out (5-fold). PSODT's is its
  own fitness, as the paper's appears to be, which favours it: gems_fair is the fair comparison.
  5 runs. Each set stands beside the paper's row of the same shape.
dataset: [srbct, dlbcl, leukemia1, leukemia2, prostate_tumor, brain_tumor1, brain_tumor2, 9_tumors, lung_cancer, 11_tumors]
search: none
estimator: {method: kfold, final_fit: false}
variants:
  SVM: {classifier: svm}
  SOM: {classifier: som}
  BPNN: {classifier: bpnn}
  C4.5: {classifier: c45}
  NB: {classifier: naive_bayes}
  CART: {classifier: cart}
  AIRS: {classifier: airs}
  PSODT: {search: pso, estimator: none}
trials: 5
table:
  caption: Table 3. Accuracy (%)
  rows: [dataset]
  columns: [variant]
  values: [accuracy, apparent_accuracy]
  runs: true
more_tables:
  table_genes:
    caption: PSODT's genes, in the best particle (subset_size) and in its tree (n_genes)
    only: {variant: PSODT}
    rows: [dataset]
    values: [subset_size, n_genes, generations]
  table6:
    caption: Table 6. CPU seconds for a run
    rows: [dataset]
    columns: [variant]
    values: [seconds]
statistics: {compare: variant}  # Tables 4 and 5, and Figure 3
figures: []
published: published/gems_table3.csv
