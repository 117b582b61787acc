"""Edwards-curve kernels for MSP430."""
