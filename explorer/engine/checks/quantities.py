"""Compares the numbers of a pair's sides by value, each in its own language's notation."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from itertools import product
from typing import Literal

from explorer.engine.checks.faults import Difference, Piece
from explorer.engine.corpus.numbers import DIGITS, locale_of, separators, spelt, value_of

# The probability that a pair is wrong.
_CHANGED, _SIGN_CHANGED = 0.95, 0.9
_REARRANGED = 0.5  # Many changed, or more on one side than on the other, as when an example is replaced.
_DOUBTFUL = 0.3  # It is on one side only, or is typed alike and means something else.
_MOST_NUMBERS, _MOST_DIGITS = 200, 100  # that are compared in a side, and in a number

_NOTATIONS = (",", "."), (".", ",")
_NUMBER = re.compile(
    r"(?=[\d.²³¹⁰-₉])(?:10(?P<power>⁻?[⁰¹²³⁴-⁹]{1,2}|\^-?\d\d?)"
    rf"|(?P<digits>{DIGITS.pattern}|(?<![^\s(=$−-])\.\d+(?![.\d]))(?: ?(?P<fraction>[¼-¾⅐-⅞]))?"
    r"|[⁰¹²³⁴-⁹]+|[₀-₉]+)"
)
_MINUS = re.compile(r"(?<![A-Za-zÀ-ӿ\d%°.,/)-])(?<![\d%°] )[-−–][$€£¥]?$")  # not a hyphen, nor a range's
_CLOCK = re.compile(r"\d\s?(?:[ap]\.?m|h|uhr)\b|\d:\d\d|o.clock|\d\s?[時时点시]", re.IGNORECASE)
_RANGE = re.compile(r"^(?:\s?(?:[-–]|\w{1,3}\s)\s?[\d.,]+)?[\s-]*")  # what may come before a unit
_LENGTHS: tuple[Literal["long", "short", "narrow"], ...] = "long", "short", "narrow"
_BELOW_ZERO = "零下", "氷点下", "영하", "negativ", "below"
# What the locale data lacks.
_SCALES = {"十": 1, "百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8, "백": 2, "lakh": 5, "crore": 7}
_ABBREVIATED_SCALES = {"hundred": 2, "k": 3, "m": 6, "mn": 6, "bn": 9, "tn": 12}
_CALENDARS = 543, -621, -622, -1911, -1925, -1988, -2018  # Buddhist, Persian, Taiwanese and Japanese years
# Units, by their kinds and names in the locale data, with their sizes.
_UNITS = {
    "length": {"kilometer": 1e3, "meter": 1, "centimeter": 0.01, "millimeter": 1e-3, "micrometer": 1e-6},
    "mass": {"tonne": 1e3, "kilogram": 1, "gram": 1e-3, "milligram": 1e-6, "microgram": 1e-9},
    "volume": {"cubic-meter": 1e3, "liter": 1, "deciliter": 0.1, "centiliter": 0.01, "milliliter": 1e-3},
    "area": {"square-kilometer": 1e6, "hectare": 1e4, "square-meter": 1},
    "duration": {"year": 365, "month": 30.4, "week": 7, "day": 1, "hour": 1 / 24, "minute": 1 / 1440},
}
_IMPERIAL = {
    "length": {"mile": 1609, "yard": 0.9144, "foot": 0.3048, "inch": 0.0254},
    "mass": {"stone": 6.35, "pound": 0.4536, "ounce": 0.02835},
    "volume": {"gallon": 4.1, "pint": 0.52, "cup": 0.24, "fluid-ounce": 0.029},
    "area": {"square-mile": 2.59e6, "acre": 4047, "square-foot": 0.0929},
    "speed": {"mile-per-hour": 1.609},
    "pressure": {"pound-force-per-square-inch": 6.895},
}

_Unit = tuple[str, float, bool]  # its kind and size, and whether it is imperial


@dataclass
class _Number:
    piece: Piece
    parts: tuple[int, ...]  # its runs of digits
    values: set[Decimal]  # several where its notation is unclear, and none for a version or a date
    bare: set[Decimal]  # without a word such as "million"
    is_negative: bool
    after: str  # the text that follows it
    language: str


def number_difference(lines: tuple[str, str], languages: tuple[str, str]) -> Difference | None:
    """Finds the numbers that the other side has in no form: not in digits, in words, or in other units."""
    lost, added = (_numbers(line, language) for line, language in zip(lines, languages, strict=True))
    equal = _take(lost, added, lambda a, b: _is_equal(a, b) and a.is_negative == b.is_negative)
    signs = _take(lost, added, _is_equal)
    _take(lost, added, lambda a, b: _is_converted(a, b) or _is_converted(b, a))
    alike = _take(lost, added, _look_alike)
    if _have_same_parts((lost, added), lines, languages):
        lost = added = []
    unsaid = [
        [n for n in each if not _is_spelt(n, lines[1 - s], languages[1 - s])]
        for s, each in enumerate((lost, added))
    ]
    if len(lost) != len(added) or not any(unsaid):
        lost, added = unsaid
    signs = [pair for pair in signs if not _says_minus(pair, lines, languages)]
    currencies = [{c for c in line if unicodedata.category(c) == "Sc"} for line in lines if lost and added]
    if lost and added:
        is_exchanged = all(currencies) and currencies[0] != currencies[1]
        is_plain = len(lost) == len(added) <= 2 and len(equal) <= 8 and not is_exchanged
        probability = _CHANGED if is_plain else _REARRANGED
    elif signs or (alike and not lost and not added):
        probability = _SIGN_CHANGED if signs else _DOUBTFUL
        lost, added = map(list, zip(*signs or alike, strict=True))
    elif lost or added:
        probability = _DOUBTFUL
    else:
        return None
    pieces = [n.piece for n in lost], [n.piece for n in added]
    is_unchanged = [p.text for p in pieces[0]] == [p.text for p in pieces[1]]
    return Difference(probability, *pieces, ", which has another value there" * is_unchanged)


def _numbers(line: str, language: str) -> list[_Number]:
    numbers: list[_Number] = []
    marks, (scale_words, scales), last_scale = separators(language), _scales(language), 1
    for match in list(_NUMBER.finditer(line))[:_MOST_NUMBERS]:
        start, stop = match.span()
        digits = match["digits"] or unicodedata.normalize("NFKC", match["power"] or match[0]).lstrip("^")
        digits = ("0" * (digits[0] == ".") + digits)[:_MOST_DIGITS]
        own = value_of(digits, marks) if marks else None
        read = [own] if own is not None else [value_of(digits, each) for each in _NOTATIONS]
        fraction = Decimal(unicodedata.numeric(match["fraction"])) if match["fraction"] else 0
        bare = {value + fraction for value in read if value is not None and len(digits) < 25}
        parts, factors = tuple(map(int, re.findall(r"\d+", digits))), {1}
        if match["power"]:
            bare, parts = {Decimal(f"1e{digits}".replace("−", "-"))}, (10, *parts)
        while (word := scale_words.match(line, stop)) and stop < match.end() + 40:  # mil millones, 千万
            more = scales.get((word[1] or word[2]).lower(), {1})
            factors, stop = {f * each for f in factors for each in more}, word.end()
        values = {value * factor for value in bare for factor in factors}
        gap = start - numbers[-1].piece.stop if numbers else len(line)
        is_lesser = bool(values) and 1 < last_scale > max(values)
        if is_lesser and gap <= 1 and line[start - gap : start] in " ":  # 3万5000
            first = numbers[-1]
            first.values = {a + b for a in first.values for b in values}
            first.piece = Piece(first.piece.start, stop, line[first.piece.start : stop])
        else:
            if numbers and gap <= 7 and last_scale == 1:  # 2 or 3 million
                numbers[-1].values |= {value * factor for value in numbers[-1].bare for factor in factors}
            is_compounded = re.match(r"-[^\W\d]", line[stop : stop + 2])  # A-1- und -2-Dateien
            minus = None if is_compounded else _MINUS.search(line, max(start - 2, 0), start)
            start = minus.start() if minus else start
            piece, after = Piece(start, stop, line[start:stop]), line[match.end() if 1 in factors else stop :]
            numbers.append(_Number(piece, parts, values, bare, bool(minus), after[:40], language))
        last_scale = min(factors)
    return numbers


@cache
def _scales(language: str) -> tuple[re.Pattern[str], dict[str, set[int]]]:
    """Gives a pattern for words such as "billion", and their factors. An abbreviation may also be a unit."""
    own, factors = locale_of(language), defaultdict(set, {word: {10**n} for word, n in _SCALES.items()})
    others = map(locale_of, ("en",) if own else ("en", "fr", "de", "es", "ru", "ko"))
    for locale in filter(None, [own, *others]):
        known = set(factors) if own else set()
        for length, forms in locale.compact_decimal_formats.items():
            for size, form in (each for by_size in forms.values() for each in by_size.items()):
                word = " ".join(form.pattern.rpartition("0")[2].replace("'", "").lower().split()).rstrip(".")
                if word and "0" in form.pattern and word not in known:
                    is_short = length == "short" and word < "\u0e00"
                    factors[word] |= {int(size) // 10 ** (form.pattern.count("0") - 1), *[1] * is_short}
    for word, n in _ABBREVIATED_SCALES.items():
        factors[word] |= {1, 10**n}
    words = sorted(factors, key=len, reverse=True)
    inflected = "|".join(re.escape(word) for word in words if len(word) > 3 and word < "\u0e00")
    whole = "|".join(re.escape(word) + r"(?!\w)" * (word < "\u0e00") for word in words)
    return re.compile(rf"[\s-]?(?:({inflected})[^\W\d]{{0,5}}(?!\w)|({whole}))", re.IGNORECASE), factors


def _take(
    first: list[_Number], second: list[_Number], fits: Callable[[_Number, _Number], bool]
) -> list[tuple[_Number, _Number]]:
    """Removes the numbers that fit each other from both lists, and returns them."""
    taken = []
    for one in list(first):
        if other := next((each for each in second if fits(one, each)), None):
            first.remove(one)
            second.remove(other)
            taken.append((one, other))
    return taken


def _is_equal(a: _Number, b: _Number) -> bool:
    return bool(a.values & b.values) if a.values and b.values else a.parts == b.parts


def _look_alike(a: _Number, b: _Number) -> bool:
    """Tells the same digits, or 5 and 5 million, which may have a word that the locale data lacks."""
    is_unscaled = a.bare <= a.values or b.bare <= b.values
    return a.piece.text == b.piece.text or (is_unscaled and bool(a.bare & b.bare))


def _is_converted(a: _Number, b: _Number) -> bool:
    """Tells whether b is a by another convention: a year in short or in another calendar, other units."""
    if not a.values or not b.values:
        return False
    old, new = (float(min(each.values)) * (-1 if each.is_negative else 1) for each in (a, b))
    if a.piece.text.isdecimal() and 1000 <= old <= 2100 and (new - old in _CALENDARS or new == old % 100):
        return True
    if a.after.startswith("s") and old % 100 == 0 and new in (old // 100 + 1, old % 1000):  # the 1800s
        return True
    if re.match(r"\w\w[ -]floor", a.after):  # Some count from the ground, and some from above it.
        return abs(new - old) == 1
    if re.match(r"\s?(?:[°º]\s?F|℉|degrees F)", a.after):
        return abs((old - 32) / 1.8 - new) <= max(1, 0.05 * abs(new))
    if re.match(r"\s?折", b.after):  # 20 % off is 8 tenths of the price.
        return 100 - old in (new, 10 * new)
    theirs = _units_after(b)
    for kind, size, is_imperial in _units_after(a) - theirs if old else ():
        sizes = [other for each, other, _ in theirs if each == kind]
        sizes = sizes or [10.0**n for n in range(-3, 4) if is_imperial]  # It may have a colloquial name.
        slack = 0.13 if is_imperial or kind == "duration" else 0.002  # Two weeks are "15 jours".
        if any(abs(new * other / (old * size) - 1) < slack for other in sizes):
            return True
    return False


def _units_after(number: _Number) -> set[_Unit]:
    """Finds the units that may follow a number, or the range that it begins."""
    units, text = _units(number.language), _RANGE.sub("", number.after.lower().replace("μ", "µ"))
    # A name may be inflected, and a symbol may not.
    found = [name for name in units if text.startswith(name)]
    found = [n for n in found if len(n) > 3 or n >= "\u0e00" or not text[len(n) :][:1].isalpha()]
    return units[max(found, key=len)] if found else set()


@cache
def _units(language: str) -> dict[str, set[_Unit]]:
    """Gives the units by their names and symbols, in a language and in English."""
    from babel.units import format_unit

    found, locales = defaultdict(set), {"en", "en_GB", locale_of(language) or "en"}
    for table in (_UNITS, _IMPERIAL):
        units = ((kind, name, size) for kind, sizes in table.items() for name, size in sizes.items())
        for (kind, name, size), locale, length, count in product(units, locales, _LENGTHS, (1, 2, 5)):
            text = format_unit(count, f"{kind}-{name}", length, locale=locale).partition(str(count))[2]
            found[" ".join(text.lower().replace("μ", "µ").split())].add((kind, size, table is _IMPERIAL))
    return {name: each for name, each in found.items() if name}


def _have_same_parts(
    sides: tuple[list[_Number], ...], lines: tuple[str, str], languages: tuple[str, str]
) -> bool:
    """Tells the same numbers in another order, grouping or clock: 14 March and 14.03, or 2:30 and 14 h 30."""
    has_clock = any(map(_CLOCK.search, lines))
    if not all(sides) or (len(sides[0]) == len(sides[1]) == 1 and not has_clock):
        return False
    parts = [Counter(part for number in each for part in number.parts) for each in sides]
    first, second = (
        Counter(
            part % 12 if has_clock and part <= 24 else part
            for part in (parts[n] - parts[1 - n]).elements()
            if part > 12 or not _spelling(part, languages[1 - n]).search(lines[1 - n])
        )
        for n in (0, 1)
    )
    return not any([*(first - second), *(second - first)])  # 14:00 is 2 pm.


def _is_spelt(number: _Number, line: str, language: str) -> bool:
    return any(_spelling(int(n), language).search(line) for n in number.values if n <= 10**12 and n % 1 == 0)


def _says_minus(pair: tuple[_Number, _Number], lines: tuple[str, str], languages: tuple[str, str]) -> bool:
    """Tells whether the side that lacks a minus sign has it in words, or as a loose dash or a bracket."""
    side = int(pair[0].is_negative)
    line, digits = lines[side].lower(), re.escape(pair[side].piece.text.lower())
    words = *_BELOW_ZERO, spelt(-1, languages[side]).removesuffix(spelt(1, languages[side])).strip()
    is_marked = re.search(rf"(?<!\w)[-−–—(▲△] ?{digits}(?!\d)|(?<!\d){digits}-(?!\w)", line)
    is_said = any(word in line for word in words) or _spelling(0, languages[side]).search(line)
    return bool(is_marked or is_said)


@lru_cache(maxsize=4096)
def _spelling(number: int, language: str) -> re.Pattern[str]:
    """Matches a number as a word in any inflection, as an ordinal, or as the name of a month."""
    words = [spelt(number, language), spelt(number, language, ",%spellout-ordinal")]
    if (locale := locale_of(language)) and 1 <= number <= 12:
        words += [locale.months["format"][width][number].rstrip(".") for width in ("wide", "abbreviated")]
    stems = (r"\b" * (word < "\u0e00") + re.escape(word[: max(3, len(word) - 2)]) for word in words)
    return re.compile("|".join(stems), re.IGNORECASE)
