"""Delimited text, workbooks and DataFrames as rectangles of cells."""
