title: The default search beside the selectors in common use
description: >
  Each search chooses its genes inside the same splits, and the same classifier judges them all.
  The F-test is the top of its ranking.
dataset: [9_tumors, 11_tumors, brain_tumor1, brain_tumor2, dlbcl, gcm, leukemia, leukemia2, lung_cancer, nci60, prostate_tumor, srbct]
n_genes: [5, 10, 20]
classifier: logistic
estimator: {method: kfold, final_fit: false}
variants:
  searches: {search: [forward, lasso, mrmr, svm_rfe, forest]}
  F-test: {search: none, ranking: f_test}
table:
  caption: Held-out balanced accuracy (%)
  rows: [dataset, n_genes]
  columns: [search]
  values: [balanced_accuracy]
statistics: {compare: search, quantity: balanced_accuracy}
figures: []
