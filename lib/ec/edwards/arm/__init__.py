"""Edwards-curve kernels for ARM."""
