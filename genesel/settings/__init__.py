"""The settings of every method. Nothing here imports NumPy, so a mistake is reported at once."""
