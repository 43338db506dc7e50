"""The Alignment view: the links of every pair, to browse, judge and correct."""
