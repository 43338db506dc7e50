"""Reading and writing: one module to a file format."""
