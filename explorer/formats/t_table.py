"""Reads someone's own table t: a source word, a target word and a probability on each line."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from explorer.engine.alignment.diagnosis.comparison import TTable
from explorer.engine.corpus.text import Text
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.formats.packaging import is_workbook
from explorer.formats.table import Row, stream_rows
from explorer.formats.text import File, line_error, stream_lines

MOST_ROWS = 10_000_000
_FORM = "a source word, a target word and t(target | source), with tabs between them"
_NUMBER = re.compile(r"\+?(?=[.,]?\d)(\d*)(?:[.,](\d*))?(?:e([-+]?\d{1,3}))?", re.IGNORECASE)
_FRACTION = re.compile(r"(\d{1,300})/([1-9]\d{0,300})")
_PRINTED = re.compile(r"(?!\S+([,;]) \S+\1 \S+$) *\S+ +\S+ +\S+ *")  # but not "das, the, 0.5"
_DAMAGED = re.compile(r"\d[.,]\d|^#|^(n/?a)?$", re.IGNORECASE)  # in a value, and so in no heading
_TITLES = 5  # lines, that may stand above the rows


def read_t_table(path: File) -> Steps[TTable]:
    values: dict[tuple[str, str], float] = {}
    decimals = digits = titles = 0
    for number, cells in _rows(path):
        yield from [None] * (number % 10_000 == 0)
        cells = cells if len(cells) == 3 else [*filter(None, cells)]  # NULL may be written as nothing.
        if not any(cells):
            continue
        if len(cells) == 3 and (found := _NUMBER.fullmatch(cells[2])):
            whole, fraction, exponent = found.groups("")
            value = float(f"0{whole}.{fraction}e{exponent or 0}")
            decimals = max(decimals, len(fraction) - int(exponent or 0))
            digits = max(digits, len((whole + fraction).lstrip("0")))
        elif len(cells) == 3 and (found := _FRACTION.fullmatch(cells[2])):
            value, decimals, digits = int(found[1]) / int(found[2]), 99, 99
        elif len(cells) == 3 and re.fullmatch(r"[-−][.,]?\d.*|[-+]?(nan|inf)", cells[2], re.IGNORECASE):
            cause = "Write t itself, not its logarithm, and look for a division by 0."
            raise line_error(path, number, f"{cells[2][:30]} is not a probability. {cause}")
        elif not values and titles < _TITLES and (len(cells) < 3 or not _DAMAGED.search(cells[-1])):
            titles += 1
            continue
        else:
            raise line_error(path, number, f"should have {_FORM}.")
        if values.setdefault((cells[0], cells[1]), value) != value:
            raise line_error(path, number, "gives its two words a second value. Write one iteration only.")
        if len(values) > MOST_ROWS:
            raise InputError(f"{path}: has more than {MOST_ROWS:,} rows. Leave out those whose t is tiny.")
    t = np.array([*values.values()])
    if not (t.any() and np.isfinite(t).all()):
        raise InputError(f"{path}: has no probabilities. Each line should have {_FORM}.")
    # Either so many decimals or so many digits were printed, and zeros at the end may have been dropped.
    by_digits = np.floor(np.log10(np.maximum(t, 1e-300))) + 1 - digits
    rounding = 10.0 ** np.maximum(-max(decimals, 1), np.minimum(by_digits, -1)) / 2
    source, target = (Text.of([words[side]] for words in values) for side in (0, 1))
    return TTable((source, target), t, rounding)


def _rows(path: File) -> Iterator[Row]:
    """Words have no spaces, so what `print` writes will do as well as a table."""
    if not is_workbook(path):
        first = list(islice(stream_lines(path), 200))
        if sum(bool(_PRINTED.fullmatch(line)) for line in first) >= len(first) / 2:
            return ((number, line.split()) for number, line in enumerate(stream_lines(path), 1))
    return stream_rows(path)
