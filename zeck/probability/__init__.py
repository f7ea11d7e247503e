"""Laws on the whole numbers, their moments, and their distance from the normal law."""
