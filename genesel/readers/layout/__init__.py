"""Which cells of a grid are the samples, the genes and their values."""
