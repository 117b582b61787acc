"""Edwards-curve kernels for AVR."""
