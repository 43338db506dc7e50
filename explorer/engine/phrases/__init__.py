"""Phrase models find runs of words that translate each other, and score them.

Read `boxes`, `extraction`, `scores` and `lexical` for the heuristic model; then `confident`, `constraints`
and `joint/em` for the joint one. Their plain forms define what the `compiled` folder does at speed.
"""
