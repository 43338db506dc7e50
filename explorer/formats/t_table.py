"""Reads someone's own table t: a source word, a target word and a probability on each line."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from explorer.engine.alignment.diagnosis.search import TTable
from explorer.engine.corpus.text import Text, Vocabulary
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
    sources, targets = (defaultdict[str, int](count().__next__) for _ in range(2))
    keys, values, numbers = array("q"), array("d"), array("q")
    decimals = digits = titles = 0
    for number, cells in _rows(path):
        if number % 10_000 == 0:
            yield None
        cells = cells if len(cells) == 3 else [*filter(None, cells)]  # NULL may be written as nothing.
        if not any(cells):
            continue
        if len(cells) == 3 and (found := _NUMBER.fullmatch(cells[2])):
            whole, fraction, exponent = found.groups("")
            value = float(cells[2].replace(",", "."))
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
        keys.append(sources[cells[0]] << 32 | targets[cells[1]])
        values.append(value)
        numbers.append(number)
        if len(values) > MOST_ROWS:
            break
    _, first, alike = np.unique(keys, return_index=True, return_inverse=True)
    if (differs := np.take(values, first[alike]) != values).any():
        cause = "gives its two words a second value. Write one iteration only."
        raise line_error(path, numbers[differs.argmax()], cause)
    if len(values) > MOST_ROWS:
        raise InputError(f"{path}: has more than {MOST_ROWS:,} rows. Leave out those whose t is tiny.")
    t, ids = np.take(values, first := np.sort(first)), np.divmod(np.take(keys, first), 1 << 32)
    if not (t.any() and np.isfinite(t).all()):
        raise InputError(f"{path}: has no probabilities. Each line should have {_FORM}.")
    # Either so many decimals or so many digits were printed, and zeros at the end may have been dropped.
    by_digits = np.floor(np.log10(np.maximum(t, 1e-300))) + 1 - digits
    rounding = 10.0 ** np.maximum(-max(decimals, 1), np.minimum(by_digits, -1)) / 2
    source, target = (
        Text(Vocabulary(list(words)), own.astype(np.int32), np.arange(len(t) + 1))
        for words, own in zip((sources, targets), ids, strict=True)
    )
    return TTable((source, target), t, rounding)


def _rows(path: File) -> Iterator[Row]:
    """Words have no spaces, so what `print` writes will do as well as a table."""
    if not is_workbook(path):
        first = list(islice(stream_lines(path), 200))
        if sum(bool(_PRINTED.fullmatch(line)) for line in first) >= len(first) / 2:
            return ((number, line.split()) for number, line in enumerate(stream_lines(path), 1))
    return stream_rows(path)
