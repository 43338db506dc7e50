"""Statistical machine translation with glass walls."""
