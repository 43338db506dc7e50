"""Reads JSON Lines and Parquet, whose records name their fields, perhaps within a `translation`."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.file_format import OpenedText
from explorer.formats.corpus.findings import Findings, Pair
from explorer.formats.corpus.readers.tables import MAX_COLUMNS, columns_of
from explorer.formats.retyping import retyped_text
from explorer.formats.table import cell_text
from explorer.formats.text import File, compose, line_error, unpacked

Key = tuple[str | int, ...]  # the way from a record to one of its values

_SAMPLE_RECORDS = 2000
_ROWS_A_BATCH = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")  # half of an emoji, which JSON can spell and UTF-8 cannot


def read_json_lines(text: OpenedText, findings: Findings) -> Iterator[Pair]:
    records = ((n, _parsed(text.path, n, line)) for n, line in enumerate(text.lines(), 1) if line.strip())
    return _pairs(text.path, records, findings)


def read_parquet(path: File, findings: Findings) -> Iterator[Pair]:
    findings.format = "Parquet"
    return _pairs(path, enumerate(_parquet_records(path, findings), 1), findings)


def _parsed(path: object, number: int, line: str) -> dict[str, Any]:
    try:
        if isinstance(record := json.loads(line), dict):
            return record
    except (ValueError, RecursionError):
        pass
    raise line_error(path, number, "is not one whole JSON object, as each line of JSON Lines must be.")


def _parquet_records(path: File, findings: Findings) -> Iterator[dict[str, Any]]:
    try:
        import pyarrow.parquet
    except ImportError:
        advice = 'pip install "alignment-explorer[parquet]"'
        raise InputError(f"{path}: is Parquet, which needs an extra: {advice}.") from None
    with unpacked(path) as file:
        try:
            table = pyarrow.parquet.ParquetFile(file)
            for done, batch in enumerate(table.iter_batches(_ROWS_A_BATCH, use_threads=False)):
                findings.fraction = min(1.0, (done + 1) * _ROWS_A_BATCH / table.metadata.num_rows)
                yield from batch.to_pylist()
        except (pyarrow.ArrowException, ValueError, OverflowError) as error:
            raise InputError(f"{path}: is damaged or cut short: {error}") from error


def _pairs(path: object, records: Iterator[tuple[int, dict[str, Any]]], findings: Findings) -> Iterator[Pair]:
    rows = ((number, _fields(record)) for number, record in records)
    if not (sample := list(islice(rows, _SAMPLE_RECORDS))):
        return
    keys = {name: key for _, fields in sample for name, (key, _) in fields.items()}
    if not 2 <= len(keys) <= MAX_COLUMNS:
        cause = f"its records need from 2 to {MAX_COLUMNS:,} fields, and have {len(keys):,}."
        raise InputError(f"{path}: {cause}")
    # The source is the side that usually comes first, which one odd record must not change.
    ((usual, _),) = Counter(tuple(fields) for _, fields in sample).most_common(1)
    names = list(dict.fromkeys([*usual, *keys]))
    body = [[fields[name][1] if name in fields else "" for name in names] for _, fields in sample[:200]]
    sides = [names[n] for n in findings.choose(path, *columns_of(names, body, len(names), findings.named))]
    others = [column.name for column in findings.columns if column.language and column.name not in sides]
    for number, fields in chain(sample, rows):
        # A side that a record lacks would go where the others have it, unless that is in a list.
        source, target = (fields.get(name, ((*keys[name][:-1], name), "")) for name in sides)
        if not (source[1] and target[1]) and any(name in fields and fields[name][1] for name in others):
            findings.awaiting.append(findings.count)
        if findings.is_survey:
            findings.note((number, number + 1, ""), [partial(_with_value, k) for k, _ in (source, target)])
        first, second = _SURROGATE.sub("\ufffd", source[1]), _SURROGATE.sub("\ufffd", target[1])
        yield compose(path, number, first), compose(path, number, second)


def _fields(record: dict[str, Any]) -> dict[str, tuple[Key, str]]:
    """Gives each plain value's key and text, by name. Those of an inner record go by their own names."""
    fields: dict[str, tuple[Key, str]] = {}
    for name, value in record.items():
        if not isinstance(value, dict | list | bytes):
            fields[name] = (name,), cell_text(value)
    for name, inner in record.items():
        if not isinstance(inner, dict):
            continue
        codes, texts = inner.get("language"), inner.get("translation")
        if isinstance(codes, list) and isinstance(texts, list):  # where the languages vary by record
            for n, (code, text) in enumerate(zip(codes, texts, strict=False)):
                fields.setdefault(str(code), ((name, "translation", n), cell_text(text)))
        for key, value in inner.items():
            if not isinstance(value, dict | list | bytes):
                is_plain = name.startswith("translation") and key not in fields
                fields[key if is_plain else f"{name}.{key}"] = (name, key), cell_text(value)
    return fields


def _with_value(key: Key, unit: Any, text: str) -> Any:
    """Edits a record, or a line that holds one."""
    record = inner = json.loads(unit) if isinstance(unit, str) else unit
    for step in key[:-1]:
        inner[step] = inner.get(step) or {}
        inner = inner[step]
    last: Any = key[-1]
    if isinstance(inner, list) and isinstance(last, str):
        record[key[0]]["language"].append(last)
        inner.append(text)
    else:
        old = inner[last] if isinstance(inner, list) else inner.get(last)
        inner[last] = retyped_text(old, text) if isinstance(old, str) else text
    return json.dumps(record, ensure_ascii="\\u" in unit) if isinstance(unit, str) else record
