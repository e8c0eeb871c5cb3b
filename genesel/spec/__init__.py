"""From YAML to validated cells. Nothing here imports NumPy, so a mistake is reported at once."""
