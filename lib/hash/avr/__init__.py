"""Hash kernels for AVR."""
