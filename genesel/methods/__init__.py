"""The methods, and the registry that finds them by name."""
