"""Generators of prime-field kernels, and the allocator that they share."""
