"""The least weight of a nonzero vector in a null space: the minimum distance of a binary code."""
