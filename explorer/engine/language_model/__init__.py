"""How likely a sentence of the target language is."""
