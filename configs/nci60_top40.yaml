title: "2005: a classifier on the 40 top-ranked NCI60 genes"
description: >
  Jirapech-Umpai & Aitken 2005 chose their 40 genes on all samples. So does the fixed list here, the
  top of nci60_figure4, and its figures are therefore apparent. The consensus search makes the same
  kind of list inside each split, which gives the honest figure.
dataset: nci60
classifier: knn
variants:
  fixed list:
    estimator: {method: [loocv, bootstrap632], resamples: 200}
    circular: true
    genes: [
      gene_5899, gene_135, gene_5840, gene_5962, gene_4348, gene_5984, gene_5960, gene_5619,
      gene_6399, gene_5978, gene_5504, gene_1788, gene_5538, gene_3034, gene_4263, gene_6464,
      gene_6072, gene_5839, gene_5988, gene_6417, gene_5934, gene_5941, gene_5898, gene_2944,
      gene_1777, gene_1841, gene_2347, gene_1868, gene_2813, gene_5983, gene_6550, gene_4286,
      gene_5559, gene_2041, gene_6431, gene_5914, gene_282, gene_5977, gene_5956, gene_5961]
  consensus:
    estimator: {method: [loocv, bootstrap632plus], resamples: 200}
    search: {algorithm: consensus, runs: 20, of: {algorithm: evolutionary, population: 30, features: 30}}
    n_genes: 40
table:
  caption: The fixed list (apparent) and the consensus search (held out), in percent
  rows: [variant, estimator.method]
  values: [accuracy, apparent_accuracy]
published: published/nci60_top40.csv
