"""Formats that hold a matrix of numbers as such: AnnData, 10x, MATLAB, NumPy and SciPy."""
