"""Reads a dictionary of any kind, told apart by its first lines."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from explorer.engine.corpus.languages import (
    base_language,
    codes_of,
    language_code,
    language_name,
    same_language,
)
from explorer.engine.errors import InputError
from explorer.engine.lookup.dictionary import Dictionary
from explorer.engine.steps import Progress, Steps
from explorer.formats.dictionaries.glossary import read_glossary
from explorer.formats.dictionaries.term_lists import read_tbx
from explorer.formats.dictionaries.wiktionary import Senses
from explorer.formats.packaging import is_workbook
from explorer.formats.text import line_error, stream_blocks, stream_chunks, stream_lines

_TEXT_TITLE = re.compile(r"^# (.+?) :: (.+?) dictionary", re.MULTILINE)
_TEXT_ENTRY = re.compile(r"^[^{\t]+ \{[^{}]*\}.* ::", re.MULTILINE)
_DSL_TITLE = re.compile(r'#INDEX_LANGUAGE\s+"(.+?)"\s+#CONTENTS_LANGUAGE\s+"(.+?)"')
_TBX = re.compile(r"\s*+(?:<!--.*?-->\s*+|<[?!][^>]*+>\s*+)*+<(?:martif|tbx)\b", re.DOTALL)
_PAIR_IN_NAME = re.compile(r"(?<![a-z])([a-z]{2})[-_]([a-z]{2})(?![a-z])")


def read_dictionary(path: Path, languages: tuple[str, str]) -> Steps[Dictionary]:
    """Reads a dictionary between the project's two `languages`, which it may have either way round."""
    varieties, languages = languages, (base_language(languages[0]), base_language(languages[1]))
    is_text = not is_workbook(path)
    head = next((chunk.text for chunk in stream_chunks(path)), "") if is_text else ""
    is_tbx = _TBX.match(head)
    top = "\n".join(islice(filter(str.strip, stream_lines(path)), 10)) if is_text and not is_tbx else ""
    if is_tbx:
        dictionary = yield from read_tbx(path, varieties)
    elif re.match(r'\s*\{\s*"', top):
        dictionary = yield from _read_json_lines(path, languages)
    elif (title := _DSL_TITLE.search(top) or _TEXT_TITLE.search(top)) or _TEXT_ENTRY.search(top):
        named = _codes(title) or _codes(_PAIR_IN_NAME.search(path.name)) or ("", "")
        _runs_backward(path, named, languages)  # Refuse other languages before reading it all.
        senses = Senses(defining=named[1] == "en")
        yield from _each_line(path, senses.add_dsl if "#INDEX_LANGUAGE" in top else senses.add_text)
        dictionary = Dictionary.of(path.name, "general", named, senses.finished())
    else:
        dictionary = yield from read_glossary(path, varieties)
        in_name = _codes(_PAIR_IN_NAME.search(path.name))
        if in_name and dictionary.kind == "wikipedia" and not any(dictionary.languages):
            dictionary = replace(dictionary, languages=in_name)
    if not len(dictionary):
        pair = " and ".join(map(language_name, languages)) if all(languages) else "two languages"
        raise InputError(f"{path}: holds no translations between {pair}.")
    return replace(dictionary, backward=_runs_backward(path, dictionary.languages, languages))


def _codes(match: re.Match[str] | None) -> tuple[str, str] | None:
    one, other = map(language_code, match.groups()) if match else (None, None)
    return (one, other) if one and other else None


def _runs_backward(path: Path, named: tuple[str, str], wanted: tuple[str, str]) -> bool:
    def fits(codes: tuple[str, str]) -> bool:
        return all(not a or not b or same_language(a, b) for a, b in zip(codes, wanted, strict=True))

    if not fits(named) and not fits(named[::-1]):
        has, needs = ("-".join(language_name(code) or "?" for code in pair) for pair in (named, wanted))
        raise InputError(f"{path}: this dictionary is {has}, but the corpus is {needs}.")
    return not fits(named)


def _each_line(path: Path, take: Callable[[str], None]) -> Steps[None]:
    for block in stream_blocks(path):
        for number, line in enumerate(block.lines, block.first):
            if number % 2000 == 0 or number == block.first:
                yield Progress(f"Reading {path.name}", block.fraction)
            try:
                if line.strip():
                    take(line)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                raise line_error(path, number, "is not a whole Wiktionary record.") from error


def _read_json_lines(path: Path, languages: tuple[str, str]) -> Steps[Dictionary]:
    if not all(languages):
        raise InputError(f"{path}: covers many languages, so the corpus's two must be named (--langs).")
    listed = {language: Senses() for language in languages}  # by the language of the headwords
    defined = Senses(defining=True)
    other = dict(zip(languages, languages[::-1], strict=True))
    foreign = other.get("en", languages[1])
    quoted = {f'"{code}"' for code in codes_of(foreign)}

    def take(line: str) -> None:
        # Most of a dump is about other languages, and is not worth parsing.
        if any(code in line for code in quoted) or not line.rstrip().endswith("}"):
            record = json.loads(line)
            if (language := record.get("lang_code")) in listed:
                listed[language].add_translations(record, other[language])
                if other[language] == "en" and record.get("lang") == language_name(language):
                    defined.add_definitions(record)

    yield from _each_line(path, take)
    entries = {language: senses.finished() for language, senses in listed.items()}
    entries[foreign] += defined.finished()
    # A dictionary runs one way, so the other way's entries are turned round and follow the listed senses.
    first = languages[0] if entries[languages[0]] else languages[1]
    turned = [
        entry._replace(
            headword=entry.translation,
            translation=entry.headword,
            sense=f"listed under {entry.headword}",
            sense_number=entry.sense_number + 3,
        )
        for entry in entries[other[first]]
    ]
    return Dictionary.of(path.name, "general", (first, other[first]), entries[first] + turned)
