"""Someone's own table t is checked by running IBM 1 and 2 as they might have, until a run gives that table.

`variations` lists what they might have done, and `search` finds the run and says what it means.
"""
