"""Compiled kernels. Each has a documented Python function in front of it, which checks the input."""
