"""What projects and models hold, field by field. These files, and not the engine's classes, are the format.

A class or a module can be renamed freely. For a stored field:

- to rename it in the code, keep its name here: `old=Attribute("new", TYPE)`;
- to add one, list it, and say what earlier files meant: `Record(...).since(2, adding(new=False))`;
- for any other change, give `since` a function from the earlier JSON to the new.

The last two need a new VERSION once the present one is released.
"""

from dataclasses import dataclass

from explorer.formats.stored.field_types import BOOL, FLOAT, STR, ByName, Record, Several, Values, adding
from explorer.formats.stored.schema import alignment, corpus, decoding, phrases, project, tuning

VERSION = 3


@dataclass(frozen=True)
class ArchiveKind:
    name: str
    values: Record


_AREAS = corpus, alignment, phrases, decoding, tuning, project
_SLOTS = {name: type_ for area in _AREAS for name, type_ in area.SLOTS.items()}

_PROJECT = Values(**_SLOTS).since(2, project.outdated_by_exclusions)
PROJECT = ArchiveKind("project", _PROJECT.since(3, project.without_encoder_opinion))
RECOVERY = ArchiveKind(
    "recovery file", Values(**_SLOTS, home=project.HOME_FILE).since(3, project.without_encoder_opinion)
)
_SAVED = Record(
    model=alignment.MODEL,
    tokenizers=Several(corpus.TOKENIZER),
    counts_pieces=BOOL,
    taught=ByName(FLOAT),
    encoder=STR,
    terms=Several(Several(STR)),
).since(2, adding(counts_pieces=False, taught={}, encoder=""))
MODEL = ArchiveKind("word-alignment model", Values(saved=_SAVED.since(3, adding(terms=[]))))
