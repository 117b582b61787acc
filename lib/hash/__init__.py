"""Generators for the hash functions."""
