"""Statistical machine translation with glass walls."""

__version__ = "0.1.0"
