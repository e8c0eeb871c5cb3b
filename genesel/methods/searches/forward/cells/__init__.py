"""The forward search on single cells. docs/cells.md explains it."""
