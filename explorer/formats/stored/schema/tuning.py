"""How tuning's sets, settings and runs are stored."""

import numpy as np
from numpy.typing import NDArray

from explorer.formats.stored.field_types import (
    BOOL,
    FLOAT,
    FLOAT64S,
    INT,
    INT32S,
    INT64S,
    STR,
    STRINGS,
    UINT8S,
    Attribute,
    ByName,
    FieldType,
    Json,
    Maybe,
    Members,
    Record,
    Several,
    adding,
)
from explorer.formats.stored.schema.corpus import CORPUS


def _with_a_switch_each(stored: dict[str, Json], members: Members) -> dict[str, Json]:
    """Version 1 had one switch for three refinements, and two that were always on."""
    cautious = dict.fromkeys(("smoothed_start", "skip_small_gains", "early_stop"), stored["cautious"])
    return stored | cautious | {"scaled_directions": True, "best_round": True}


def _with_cross_validation(stored: dict[str, Json], members: Members) -> dict[str, Json]:
    """Cross-validation took the place of skipping small gains, and a smoothed fit searches no lines."""
    is_smoothed = stored["smoothed_start"]
    unused = {"random_directions": 0, "scaled_directions": False} if is_smoothed else {}
    return stored | unused | {"smoothed_error": is_smoothed, "cross_validation": stored["skip_small_gains"]}


def _naming_its_method(stored: dict[str, Json], members: Members) -> dict[str, Json]:
    """A run that left the axes was ours, which kept its best round."""
    searches = (search for each in stored["rounds"] if each["climb"] for search in each["climb"]["searches"])
    return stored | {"refinements": ["best_round"] * any(search["kind"] != "axis" for search in searches)}


class _Features:
    """Packs (features, candidates) without loss, into a quarter of the room.

    Neighbouring candidates share most values. So each block lists its distinct ones, as whole numbers and
    each less the one before, and a byte says which one a candidate has.
    """

    _BLOCK, _UNITS = 256, 10_000  # The decoder's features are rounded to four decimals.

    def dump(self, value: NDArray[np.float64], members: Members) -> Json:
        whole = np.round(value * self._UNITS)
        if not (np.abs(whole) < 2**30).all() or not np.array_equal(whole / self._UNITS, value):
            return FLOAT64S.dump(value, members)
        blocks = np.arange(whole.size) // self._BLOCK
        keys, places = np.unique((blocks << 32) + whole.ravel().astype(np.int64), return_inverse=True)
        codes = places - np.minimum.reduceat(places, np.arange(0, whole.size, self._BLOCK))[blocks]
        steps = np.diff(keys.astype(np.int32), prepend=np.int32(0))
        return [members.add(steps), members.add(codes.astype(np.uint8).reshape(value.shape))]

    def load(self, stored: Json, members: Members) -> NDArray[np.float64]:
        if isinstance(stored, str):
            return np.asarray(FLOAT64S.load(stored, members))
        values, codes = INT32S.load(stored[0], members).cumsum(), UINT8S.load(stored[1], members)
        block_starts = np.arange(0, codes.size, self._BLOCK)
        counts = np.maximum.reduceat(codes.ravel(), block_starts).astype(np.int64) + 1
        firsts = np.repeat(counts.cumsum() - counts, self._BLOCK)[: codes.size]
        return np.asarray(values[firsts.reshape(codes.shape) + codes] / self._UNITS)


_VECTOR = Several(FLOAT)
_REFERENCES = Several(STRINGS)  # (references, sentences)
_SETTINGS = (
    Record(
        seed=INT,
        rounds=INT,
        candidates=INT,
        random_directions=INT,
        restarts=INT,
        scaled_directions=BOOL,
        smoothed_error=BOOL,
        cross_validation=BOOL,
        early_stop=BOOL,
        best_round=BOOL,
    )
    .since(2, _with_a_switch_each)
    .since(3, _with_cross_validation)
)
_LINE_SEARCH = Record(
    sweep=INT, kind=STR, direction=_VECTOR, best=FLOAT, step=FLOAT, weights=_VECTOR, score=FLOAT
)
_TRAIL = Record(weights=_VECTOR, score=FLOAT, searches=Several(_LINE_SEARCH))
_VALIDATION = Record(share=FLOAT, gain=FLOAT, error=FLOAT)
_ASCENT = Record(**_TRAIL.fields, restart=INT, outdone=Maybe(_TRAIL), validation=Maybe(_VALIDATION))
_ASCENT.since(2, adding(outdone=None)).since(3, adding(validation=None))
_ROUND = Record(
    climb=Attribute("ascent", Maybe(_ASCENT)),
    weights=FLOAT64S,
    score=FLOAT,
    held_out=Maybe(FLOAT),
    sizes=INT64S,
)
_POOL = Record(
    metric=STR, texts=STRINGS, features=_Features(), statistics=INT32S, offsets=INT64S, sizes=INT64S
)
_RUN = Record(pool=_POOL, rounds=Several(_ROUND), refinements=Several(STR)).since(3, _naming_its_method)
_TUNING = Record(
    system=STR,
    features=Several(Record(name=STR, weight=FLOAT, explanation=STR)),
    sources=STRINGS,
    scorer=Record(metric=STR, references=_REFERENCES, tokenized=BOOL, language=STR),
    run=_RUN,
    other=Maybe(_RUN),
).since(3, adding(other=None))
_NBEST_FILE = Record(
    lists=Record(texts=STRINGS, features=FLOAT64S, offsets=INT64S), names=STRINGS, weights=FLOAT64S
)
_BOARD_SENTENCE = Record(source=STR, reference=STR, candidates=Several(Record(text=STR, features=_VECTOR)))

SLOTS: dict[str, FieldType] = {
    "development": Maybe(CORPUS),
    "more_references": _REFERENCES,
    "held_out": Maybe(CORPUS),
    "imported_lists": Maybe(Record(name=STR, file=_NBEST_FILE, references=_REFERENCES, tokenized=BOOL)),
    "tuning_metric": STR,
    "tuning_settings": _SETTINGS,
    "imported_settings": _SETTINGS,
    "locked_weights": Several(STR),
    "weight_sets": ByName(ByName(ByName(FLOAT))),  # by system, by the set's name, then by feature
    "tuning_board": Maybe(Record(features=Several(STR), weights=_VECTOR, sentences=Several(_BOARD_SENTENCE))),
    "tuning": _TUNING,
    "imported_tuning": _TUNING,
}
