"""The Decoder view: the story of a translation, and the means to steer it."""
