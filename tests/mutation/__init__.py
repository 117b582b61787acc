"""Mutation tests of the generated kernels. docs/testing.md gives the method."""
