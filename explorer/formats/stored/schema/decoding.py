"""How language models, word tables, dictionaries, weights and the user's steering are stored."""

from explorer.formats.stored.field_types import (
    BOOL,
    BOOLS,
    FLOAT,
    FLOAT32S,
    INT,
    INT32S,
    INT64S,
    STR,
    STRINGS,
    UINT8S,
    ByName,
    ByWords,
    FieldType,
    Maybe,
    Record,
    Several,
    adding,
)
from explorer.formats.stored.schema.corpus import SIDE, VOCABULARY

LANGUAGE_MODEL = Record(
    vocabulary=VOCABULARY,
    offsets=INT64S,
    contexts=INT32S,
    words=INT32S,
    log_probabilities=FLOAT32S,
    backoffs=FLOAT32S,
    entropy=FLOAT,
    classes=Maybe(Record(of_words=UINT8S, trigrams=INT32S, counts=INT64S)),
).since(2, adding(classes=None))
_WORD_TABLE = Record(
    source=VOCABULARY,
    target=VOCABULARY,
    offsets=INT64S,
    translations=INT32S,
    probabilities=FLOAT32S,
    unlinked=FLOAT32S,
    insertions=INT32S,
    insertion_probabilities=FLOAT32S,
    backs_up_phrases=BOOL,
    totals=Maybe(Several(FLOAT32S)),
).since(2, adding(totals=None))
_SEGMENT = Record(source=Several(INT), words=Several(STR), option=INT)
_INTERVENTION = Record(
    kind=STR,
    after=Maybe(INT),
    old=Several(_SEGMENT),
    new=Several(_SEGMENT),
    start=INT,
    follows=Maybe(_SEGMENT),
)

_DICTIONARY = Record(
    name=STR,
    kind=STR,
    languages=Several(STR),
    headwords=STRINGS,
    translations=STRINGS,
    parts_of_speech=STRINGS,
    genders=STRINGS,
    senses=STRINGS,
    sense_numbers=INT32S,
    ranks=INT32S,
    restricted=BOOLS,
    backward=BOOL,
    wins=BOOL,
).since(2, lambda stored, members: stored | {"wins": stored["name"] == "My glossary"})

SLOTS: dict[str, FieldType] = {
    "inflected_search": BOOL,
    "dictionaries": Several(_DICTIONARY),
    "linked_terms": Several(Several(STR)),
    "lookup_language_model": Record(language_model=LANGUAGE_MODEL, frequencies=ByName(INT)),
    "language_model_text": Maybe(SIDE),
    "ready_language_model": Maybe(LANGUAGE_MODEL),
    "language_model": LANGUAGE_MODEL,
    "casing": Record(
        words=ByName(STR), pairs=ByWords(Several(STR)), capitalises_sentences=BOOL, acronyms=Several(STR)
    ),
    "ibm1_words": _WORD_TABLE,
    "ibm2_words": _WORD_TABLE,
    "system": STR,
    "weights": ByName(ByName(FLOAT)),  # by system, then by feature
    "typed_sentences": Several(STR),
    "switched_off": ByName(Several(STR)),  # by system
    "steering": Several(
        Record(request=Record(sentence=STR, candidate=STR, gloss=STR), interventions=Several(_INTERVENTION))
    ),
}
