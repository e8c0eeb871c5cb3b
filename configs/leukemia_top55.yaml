title: "2005: a classifier on the 55 top-ranked leukemia genes"
description: >
  Jirapech-Umpai & Aitken 2005 chose their 55 genes with the test samples in view. So does the fixed
  list here, the top of leukemia_table5, and its figures are therefore apparent. The consensus search
  makes the same kind of list inside each split, which gives the honest figure.
dataset: leukemia
classifier: knn
variants:
  fixed list:
    estimator: {method: [holdout, bootstrap632], resamples: 200}
    circular: true
    genes: [
      L06797, M98399, D14874, U12471, M37271, U46751, X04085, D88422, U22376, D00749, X74801,
      M26692, U46006, M21551, X03934, X95632, X15949, U05259, M55150, HG620-HT620, U50136,
      M27891, X67235, J03473, M83652, S78187, L08895, J04132, U79270, M91432, U48251, X00274,
      U49020, X74262, M63138, Y12670, J04615, X74301, M12959, X60992, M81933, X90858, X59871,
      U28833, M23197, V00563, U18259, L05148, D11327, M16038, D88270, M13560, M54992, U36922,
      U23852]
  consensus:
    estimator: {method: [holdout, bootstrap632plus], resamples: 200}
    search: {algorithm: consensus, runs: 20, of: {algorithm: evolutionary, population: 10, features: 50}}
    n_genes: 55
table:
  caption: The fixed list (apparent) and the consensus search (held out), in percent
  rows: [variant, estimator.method]
  values: [accuracy, apparent_accuracy]
published: published/leukemia_top55.csv
