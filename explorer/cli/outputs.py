"""These have moved."""

from explorer.formats.writing import check_output, check_outputs

__all__ = ["check_output", "check_outputs"]
