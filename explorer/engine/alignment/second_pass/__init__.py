"""The second pass decides each cell anew, from the model's posteriors, the cell's neighbours and its words.

`features.py` says what it sees, `network.py` how it decides, and `teaching.py` how corrections change that.
"""
