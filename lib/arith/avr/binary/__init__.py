"""Generators of binary-field kernels, and the allocator that they share."""
