"""The mean and variance of the length per unit of N, as N grows."""
