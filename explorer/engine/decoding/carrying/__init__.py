"""Keeps what the user typed through a translation.

Before the search, `typed` reads the sentence and `screening` withholds options that would damage it.
After it, `restoring` puts back what was carried, and `typesetting` gives the capitals and spaces.
"""
