"""Greedy decoding: start from a gloss, and mutate it while the score rises."""
