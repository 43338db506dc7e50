"""Takes two sides from the units of TMX, XLIFF and PO, which hold their texts by language."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from explorer.engine.checks.faults import PluralForm
from explorer.engine.corpus.languages import base_language, region_of, same_language, script_of, standard_code
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.sides import SideCandidate, in_language
from explorer.formats.corpus.findings import Editor, Findings, Pair, Unit

_UNITS_TO_SEE_LANGUAGES = 2000
_UNNAMED = ("source", "target")  # in place of the codes that a file does not give


class TranslationUnit(NamedTuple):
    """One sentence or message, in each of its languages."""

    texts: dict[str, str]  # by language code
    source: str  # the code of the original, or empty where the file does not say
    place: Unit
    editor: Callable[[str, str, str], str]  # from a language code, the unit and new text, to the new unit
    may_be_empty: bool  # A catalogue lists what is still to be translated, and a memory does not.
    plural: tuple[str, bool] | None = None  # the message and the rarity of a PluralForm


def bilingual_unit(codes: Pair, pair: Pair, place: Unit, editors: Sequence[Editor]) -> TranslationUnit:
    """Makes a unit for the formats with a fixed source and target, whose languages may be unnamed."""
    first, second = (standard_code(code) or code for code in codes)
    first, second = first or _UNNAMED[0], (second if second != first else "") or _UNNAMED[1]
    texts = {first: pair[0], second: pair[1]}
    return TranslationUnit(texts, first, place, lambda code, *edit: editors[code != first](*edit), True)


def pairs_of_units(path: object, units: Iterator[TranslationUnit], findings: Findings) -> Iterator[Pair]:
    """Yields a pair for every unit, with an empty side where the unit lacks that language."""
    if not (sample := list(islice(units, _UNITS_TO_SEE_LANGUAGES))):
        return
    originals = [code for code, _ in Counter(unit.source for unit in sample if unit.source).most_common(1)]
    codes = list(dict.fromkeys(chain(originals, *(unit.texts for unit in sample))))
    wanted = [standard_code(code) or code for code in findings.options.languages or () if code]
    kept_apart = _rival_varieties(sample, codes, [] if findings.options.columns else wanted)

    @cache
    def column_of(code: str) -> str:
        """A language's regional varieties share a column, but its scripts never do."""
        return code if base_language(code) in kept_apart else f"{base_language(code)} {script_of(code)}"

    if len(sample) == _UNITS_TO_SEE_LANGUAGES and _UNNAMED[1] not in codes:  # A wanted language may yet come.
        codes += [code for code in wanted if not in_language(codes, code)]
    columns: dict[str, SideCandidate] = {}
    for code in codes:
        columns.setdefault(column_of(code), SideCandidate(code, "" if code in _UNNAMED else code))
    if len(columns) < 2:
        raise InputError(f"{path}: has text in only one language.")
    candidates = list(columns.values())
    # Another variety of the source language is the target only when no other language is.
    foreign = [n for n, column in enumerate(candidates) if not same_language(column.name, codes[0])]
    chosen = findings.choose(path, candidates, [0, *(foreign or range(1, len(candidates)))])
    source, target = (list(columns)[n] for n in chosen)
    for unit in chain(sample, units):
        texts = {column_of(code): text for code, text in unit.texts.items() if text}
        pair = texts.get(source, ""), texts.get(target, "")
        if not all(pair) and (unit.may_be_empty or len(texts) > 1):
            findings.awaiting.append(findings.count)
        if unit.plural and column_of(unit.source) == source:
            findings.plural_forms.append(PluralForm(findings.count, *unit.plural))
        if findings.is_survey:
            own = {column_of(code): code for code in sorted(unit.texts, key=lambda c: bool(unit.texts[c]))}
            sides = (own.get(side, columns[side].name) for side in (source, target))
            findings.note(unit.place, [partial(unit.editor, code) for code in sides])
        yield pair


def _rival_varieties(sample: list[TranslationUnit], codes: list[str], wanted: list[str]) -> set[str]:
    """Finds the languages that a unit has twice, or of which the user asked for one region among several."""
    rivals = set()
    for unit in sample:
        rivals |= {base for base, count in Counter(map(base_language, unit.texts)).items() if count > 1}
    regional = list(filter(region_of, codes))
    for code in set(wanted) & set(regional):
        if any(same_language(other, code) and region_of(other) != region_of(code) for other in regional):
            rivals.add(base_language(code))
    return rivals
