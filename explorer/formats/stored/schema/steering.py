"""See `decoding`."""

from explorer.formats.stored.field_types import FieldType

SLOTS: dict[str, FieldType] = {}
