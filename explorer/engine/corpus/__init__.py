"""Text as arrays of word ids."""
