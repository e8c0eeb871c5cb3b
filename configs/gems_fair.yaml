title: "2014: PSODT and seven rivals, all held out"
description: >
  The swarm runs inside each of five folds, and every method is tested on the same samples. The
  control keeps the best of as many random half-subsets as a swarm scores at most. One trial.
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
  PSODT: {search: pso, estimator: kfold}
  random control: {search: random, ranking: none, classifier: c45, estimator: none}
table:
  caption: Held-out accuracy (%), then the apparent accuracy of PSODT and of its control
  rows: [dataset]
  columns: [variant]
  values: [accuracy, apparent_accuracy]
statistics: {compare: variant, without: [random control]}
figures: []
