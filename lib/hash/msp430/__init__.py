"""Hash kernels for MSP430."""
