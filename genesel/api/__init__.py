"""What the commands and Python callers do: run, select, predict, validate, the estimators."""
