"""Which words translate which."""
