"""These have moved."""

from explorer.formats.corpus.detection.sides import in_order, with_partner

__all__ = ["in_order", "with_partner"]
