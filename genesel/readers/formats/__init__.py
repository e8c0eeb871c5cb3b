"""The choice of a reader, and the text formats that have rules of their own."""
