"""Getting data in: opening a corpus, downloading one, and asking Wikipedia."""
