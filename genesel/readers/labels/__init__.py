"""The outcome and the other sample data, from the table, a second file or an array."""
