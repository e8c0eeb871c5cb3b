"""One fit, one model, and its file. No fit ever sees a test sample."""
