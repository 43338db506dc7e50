"""These have moved."""

from explorer.formats.table import csv_lines, guarded

__all__ = ["csv_lines", "guarded"]
