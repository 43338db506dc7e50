"""XLIFF, versions 1 and 2."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from explorer.formats.corpus.reading import Pair, Reading, pairs_of_units, unit_of
from explorer.formats.xml import plain_text, stream_units

_CODE = ("bpt", "ept", "it")
_PLACEHOLDERS = ("ph", "x", "cp")
_UNTRANSLATED = ("new", "needs-translation", "initial")


def read_xliff(path: object, chunks: Iterable[str], reading: Reading) -> Iterator[Pair]:
    reading.format = "XLIFF"
    return pairs_of_units(path, _units(path, chunks, reading), reading)


def _units(path: object, chunks: Iterable[str], reading: Reading) -> Iterator[dict[str, str]]:
    for unit, around, line in stream_units(path, chunks, ("trans-unit", "unit")):
        if unit.get("translate", around.get("translate")) == "no":
            reading.leave_out("Units marked as not to be translated", line)
            continue
        languages = (
            around.get("source-language") or around.get("srcLang", ""),
            around.get("target-language") or around.get("trgLang", ""),
        )
        for sides, state in _segments(unit):
            source, target = (plain_text(path, line, side, _CODE, _PLACEHOLDERS) for side in sides)
            # Tools fill an untranslated target with a copy of the source.
            yield unit_of(languages, source, "" if state in _UNTRANSLATED and target == source else target)


def _segments(unit: Element) -> Iterator[tuple[tuple[Element | None, Element | None], str | None]]:
    """Source and target, and their state."""
    if unit.tag == "unit":
        for segment in unit.findall("segment"):
            yield (segment.find("source"), segment.find("target")), segment.get("state")
        return
    target = unit.find("target")
    state = None if target is None else target.get("state")
    sentences = unit.findall("seg-source//mrk[@mtype='seg']")
    translations = {mark.get("mid"): mark for mark in unit.findall("target//mrk[@mtype='seg']")}
    if sentences and translations:
        for sentence in sentences:
            yield (sentence, translations.get(sentence.get("mid"))), state
    else:
        yield (unit.find("source"), target), state
