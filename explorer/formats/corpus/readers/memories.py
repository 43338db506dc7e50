"""Reads translation memories in TMX 1.1 to 1.4, and XLIFF 1 and 2."""

from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from explorer.engine.corpus.languages import standard_code
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.file_format import OpenedText
from explorer.formats.corpus.detection.sides import in_language
from explorer.formats.corpus.findings import Findings
from explorer.formats.corpus.readers.segments import InlineCodes
from explorer.formats.corpus.readers.units import TranslationUnit, bilingual_unit
from explorer.formats.text import line_error
from explorer.formats.xml import Fragment, stream_units, xml_attribute

_UNITS = ("trans-unit", "unit")  # XLIFF's
_UNTRANSLATED = ("new", "needs-translation", "initial")


def tmx_units(text: OpenedText, findings: Findings) -> Iterator[TranslationUnit]:
    usual_source = ""
    for unit, _, line, tags in stream_units(text.path, text.pieces, ("header", "tu")):
        if unit.tag == "header":
            usual_source = unit.get("srclang", "")
            continue
        source = unit.get("srclang") or usual_source  # Either may be *all*, which matches no language.
        texts, codes = dict[str, str](), InlineCodes(unit)
        for variant in unit.findall("tuv"):
            if not (code := _language(variant)):
                raise line_error(text.path, line, "has a <tuv> that does not name its language.")
            texts.setdefault(code, codes.line(text.path, line, variant.find("seg")))
        found = in_language(list(texts), source)
        source = list(texts)[found[0]] if found else standard_code(source) or ""
        yield TranslationUnit(texts, source, (*tags[unit], ""), partial(_with_variant, codes), False)


def _language(variant: Element) -> str:
    code = variant.get("xml:lang") or variant.get("lang", "")
    return standard_code(code) or code.lower()


def _with_variant(codes: InlineCodes, language: str, xml: str, text: str) -> str:
    unit = Fragment(xml, ("tu",))
    variants = unit.root.findall("tuv")
    own = [variant.find("seg") for variant in variants if _language(variant) == language]
    content = codes.content(unit, [own[0] if own else None, *unit.root.findall("tuv/seg")], text)
    if own and own[0] is not None:
        return unit.with_content(own[0], content)
    if own or not variants:
        raise InputError("its unit has no <seg> to hold it.")
    attribute = "xml:lang" if variants[0].get("xml:lang") else "lang"
    added = f"<{{}}tuv {attribute}={xml_attribute(language)}><{{}}seg>{content}</{{}}seg></{{}}tuv>"
    return unit.with_sibling(variants[-1], added)


def xliff_units(text: OpenedText, findings: Findings) -> Iterator[TranslationUnit]:
    for unit, around, line, tags in stream_units(text.path, text.pieces, _UNITS):
        findings.note(place := (*tags[unit], ""))
        if unit.get("translate", around.get("translate")) == "no":
            findings.leave_out("Units marked as not to be translated", line)
            continue
        languages = (
            around.get("source-language") or around.get("srcLang", ""),
            around.get("target-language") or around.get("trgLang", ""),
        )
        for n, (sides, state) in enumerate(_segments(unit)):
            if _is_locked(unit, sides[0]):
                findings.leave_out("Locked segments", line)
                findings.locked.add(place)
                continue
            codes = InlineCodes(unit)
            source, target = (codes.line(text.path, line, side) for side in sides)
            # Tools fill an untranslated target with a copy of the source.
            target = "" if state in _UNTRANSLATED and target == source else target
            editors = [partial(_with_segment, codes, n, side) for side in (0, 1)]
            yield bilingual_unit(languages, (source, target), place, editors)


def _is_locked(unit: Element, source: Element | None) -> bool:
    """memoQ and Phrase lock a unit by an attribute. Trados locks each sentence, in an element of its own."""
    mid = None if source is None else source.get("mid")
    holders = [unit, *(each for each in unit.findall("seg-defs/seg") if mid in (None, each.get("id")))]
    locks = (value for each in holders for name, value in each.items() if name.rpartition(":")[2] == "locked")
    return any(value.lower() in ("true", "yes", "locked") for value in locks)


def _with_segment(codes: InlineCodes, segment: int, side: int, xml: str, text: str) -> str:
    unit = Fragment(xml, _UNITS)
    sides, _ = list(_segments(unit.root))[segment]
    source, edited = sides[0], sides[side]
    if source is None or (source.tag == "mrk" and (side == 0 or edited is None)):
        raise InputError("its unit is cut into sentences, and only a translation that it has can be changed.")
    content = codes.content(unit, [edited, sides[1 - side]], text)
    if edited is not None:
        return unit.with_content(edited, content)
    before = [source, *unit.root.findall("seg-source")][-1]
    return unit.with_sibling(before, f"<{{}}target>{content}</{{}}target>")


def _segments(unit: Element) -> Iterator[tuple[tuple[Element | None, Element | None], str | None]]:
    """Yields the source and the target of each sentence in a unit, and the state of its translation."""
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
