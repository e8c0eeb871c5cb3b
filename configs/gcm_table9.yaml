title: "2014, Tables 7 to 9 and Figure 2, with gcm standing in for the clinical set"
description: >
  The 13-cancer clinical set of Chen et al. 2014 could not be obtained. gcm (190 samples, 14 cancers)
  stands in, so the published figures are for other data. 5 runs. datasets.csv is Table 7. The paper
  gives PSODT's apparent accuracy; the held-out one stands beside it.
dataset: gcm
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
  PSODT: {search: pso, estimator: kfold}
trials: 5
table:
  caption: Table 9, on the stand-in gcm. Accuracy (%)
  columns: [variant]
  values: [accuracy, apparent_accuracy]
  runs: true
more_tables:
  table8:
    caption: Table 8, on the stand-in gcm. PSODT's genes, in the tree (n_genes) and in the particle
    only: {variant: PSODT}
    values: [apparent_accuracy, accuracy, n_genes, subset_size]
    runs: true
frequency: {at_least: 4}
figures: [tree, accuracy]
published: published/gcm_table9.csv
