"""These kernels tune and score at speed. Tests hold them equal to the plain forms."""
