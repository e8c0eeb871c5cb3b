title: "2005, Figure 2: how the evolutionary search converges, on leukemia"
description: >
  Jirapech-Umpai & Aitken 2005 say that the search typically ends in under 50 generations.
dataset: leukemia
search: {algorithm: evolutionary, population: [10, 30, 50], features: 30}
estimator: holdout
trials: 100
table:
  caption: Mean generations and accuracy (%)
  rows: [search.population]
  values: [generations, apparent_accuracy, accuracy]
figures: [convergence]
