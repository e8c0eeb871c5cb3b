"""Studies by name or path."""
