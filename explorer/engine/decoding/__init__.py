"""Greedy decoding (Germann et al. 2001): start from a gloss, and mutate it while the score rises.

The method, in reading order: `hypothesis`, `gloss`, `mutations`, `features`, `scoring`, `greedy`.
Beside it, for comparison: `stack`, which scores `left_to_right`.
What it works on: the options that `sources/` supply, gathered in a sentence's `lattice`.
A whole system: `translator`, with its `processing`; `decoder`, which runs a `search`; and `story`.
"""
