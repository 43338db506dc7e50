"""A user's work: its inputs, the stages built from them, and what is out of date."""
