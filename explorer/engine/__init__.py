"""The algorithms. Arrays in, arrays out: no Qt, no files, no printing."""
