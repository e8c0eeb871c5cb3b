"""Plots as marks on a page, and their files. matplotlib would take longer than a small study."""
