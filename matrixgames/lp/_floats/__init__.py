"""Our own methods in floating point, and the certificate that their answers must pass."""
