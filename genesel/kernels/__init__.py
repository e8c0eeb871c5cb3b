"""What all compiled code shares: the decorator, random numbers, subsets and vectors."""
