"""These have moved."""

from explorer.formats.corpus.writing import check_suffix, write_pairs

__all__ = ["check_suffix", "write_pairs"]
