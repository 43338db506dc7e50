"""The formats of parallel text. Each reader yields pairs, and notes what it finds in a `Reading`."""
