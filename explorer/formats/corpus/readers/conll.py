"""Reads CoNLL and CoNLL-U: a token to a line, and an empty line between sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.file_format import CONLL_COMMENT, OpenedText
from explorer.formats.corpus.findings import Findings, Pair

NEW_DOCUMENT = "-DOCSTART-"
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # CoNLL-U's contractions, whose words follow, and its empty nodes


class ConllSentence(NamedTuple):
    tokens: list[str]
    labels: list[str]  # the last column, or empty where there is only the token
    lines: list[int]
    begins_document: bool


def conll_sentences(lines: Iterable[str]) -> Iterator[ConllSentence]:
    begins_document = False
    for is_filled, block in groupby(enumerate(lines, 1), lambda line: bool(line[1].strip(" \t"))):
        rows = {
            number: list(filter(None, line.strip(" \t").split("\t" if "\t" in line else " ")))
            for number, line in block
            if is_filled and not CONLL_COMMENT.match(line)
        }
        if marked := [number for number, row in rows.items() if row[0] == NEW_DOCUMENT]:
            begins_document, rows = True, {n: row for n, row in rows.items() if n not in marked}
        words = {number: row for number, row in rows.items() if not _NOT_A_WORD.fullmatch(row[0])}
        is_numbered = all(row[1:] and row[0] == str(n) for n, row in enumerate(words.values(), 1))
        if is_numbered and (len(words) > 1 or any(len(row) >= 10 for row in words.values())):
            rows = {number: row[1:] for number, row in words.items()}
        if rows:
            labels = [row[-1] if row[1:] else "" for row in rows.values()]
            yield ConllSentence([row[0] for row in rows.values()], labels, list(rows), begins_document)
            begins_document = False


def read_conll(source: OpenedText, target: OpenedText, findings: Findings) -> Iterator[Pair]:
    findings.format, findings.is_tokenized = "Two CoNLL files", True
    if findings.is_survey:
        raise InputError(f"{source.path}: CoNLL cannot be written back. Name an output such as pairs.tsv.")
    counts = [0, 0]
    for pair in zip_longest(conll_sentences(source.lines()), conll_sentences(target.lines())):
        counts = [count + bool(each) for count, each in zip(counts, pair, strict=True)]
        if all(pair):
            first, second = (" ".join(t.replace(" ", "\u00a0") for t in each.tokens) for each in pair)
            yield first, second
    if counts[0] != counts[1]:
        raise InputError(
            f"{source.path} has {counts[0]:,} sentences and {target.path} has {counts[1]:,}. "
            "In CoNLL, each has a token to a line, and an empty line after it."
        )
