title: "2005: .632 bootstrap estimates for the evolutionary search"
description: >
  Jirapech-Umpai & Aitken 2005, with 200 resamples. Ranking and search are repeated in each. Plain
  .632 is optimistic after a search, so .632+ stands beside it. The paper's two other .632 figures
  are those of leukemia_top55 and nci60_top40.
variants:
  leukemia:
    dataset: leukemia
    search: {algorithm: evolutionary, population: 10, features: 50}
  nci60:
    dataset: nci60
    search: {algorithm: evolutionary, population: 30, features: 30}
estimator: {method: [bootstrap632, bootstrap632plus], resamples: 200}
table:
  caption: Estimated accuracy (%)
  rows: [dataset]
  columns: [estimator.method]
published: published/bootstrap632.csv
