"""The Montgomery ladder on ARM."""
