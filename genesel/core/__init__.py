"""What every layer shares: the study, its outcome and matrix, seeds and errors."""
