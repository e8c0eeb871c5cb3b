"""What a name stands for: a gene, a sample, a control, or a kind of column."""
