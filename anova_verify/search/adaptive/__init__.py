"""The fewest adaptive queries: general bounds, then a minimax if the family can be listed."""
