"""Reads what is regularly built from parts, and so is in no dictionary: numbers in words, and compounds."""

import re
from collections.abc import Iterator

from explorer.engine.lookup.english.units import Sentence, Unit, at, preposition, text_of


def read_numerals(units: Sentence) -> Iterator[str]:
    """Makes each number in words one unit, with its value."""
    for n, unit in enumerate(units):
        stop, value = _number_at(units, n)
        if stop > n and text_of(units[n:stop]).lower() != "one":  # "One" is a pronoun too.
            for other in units[n + 1 : stop]:
                unit.absorb(other)
            unit.reword(text_of(units[n:stop]).lower())
            unit.part, unit.tag, unit.value, units[n:stop] = "number", "CRD", value, [unit]
            yield f"“{unit.text}” is {value}"
        before, after = at(units, n - 1), at(units, n + 1)
        is_hour = at(units, n + 2).word in ("", ".", "?", ",", ":", "o'clock")
        is_amount = after.part == "number" and after.word != "one" and not is_hour
        if unit.word in units.english.large_numbers and (before.part == "number" or before.word == "a"):
            unit.part, unit.tag, unit.plural = "noun", "NN0", before.word not in ("a", "one", "1")
            if after.part in ("noun", "adjective"):
                units.insert(n + 1, preposition("of", "quality"))
            yield f"“{unit.text}” is a noun in French"
        elif unit.word in units.english.counted and _is_counted(units, n):
            yield f"{unit.text} → {units.english.counted[unit.word]}, which can be counted"
            unit.reword(units.english.counted[unit.word])
        elif unit.word in ("about", "around", "over") and is_amount:
            unit.part, unit.tag, unit.role = "adverb", "AV0", "approximate"


def _is_counted(units: Sentence, n: int) -> bool:
    n -= 1
    while at(units, n).part == "adjective" or at(units, n).word == "of":
        n -= 1
    counting = *units.english.large_numbers, "several", "a few"
    return at(units, n).part == "number" or at(units, n).stem in counting


def _number_at(units: Sentence, start: int) -> tuple[int, int]:
    """Gives the end and the value of the longest number that begins here. "Two three" is two numbers."""
    stop, total, thousands, rest = start, 0, 0, 0
    room = 100  # The next word to be added must be worth less.
    for n in range(start, len(units)):
        word = units[n].word
        if n > start and (units[n].terms or units[start].terms):
            break
        if word == "and" and n == stop > start and room == 100:
            continue
        is_one = word == "a" and n == start and units.english.numerals.get(at(units, n + 1).word, 0) >= 100
        for value in [1] if is_one else [units.english.numerals.get(part, -1) for part in word.split("-")]:
            if value == 1000 and not thousands:
                thousands, rest, room = 1000 * (rest or 1), 0, 100
            elif value == 100 and rest < 20:
                rest, room = 100 * (rest or 1), 100
            elif 0 <= value < room:
                rest, room = rest + value, 10 * (value >= 20)
            else:
                return stop, total
        stop, total = n + 1, thousands + rest
    return stop, total


def split_unlisted(units: Sentence) -> Iterator[str]:
    """Rewrites "a two-year plan" as "a plan of two years", and "unethical" as "non ethical"."""
    is_listed = units.lexicon.lists
    for unit in list(units):
        word, n = unit.word, units.index(unit)
        if unit.terms or not unit.text.islower() or " " in word or is_listed(unit.text) or is_listed(word):
            continue
        first, *rest = word.removesuffix("-old").split("-")
        stop, base = n + 1, re.sub("^(un|non)-?", "", word)
        while at(units, stop).part == "noun":
            stop += 1
        if len(rest) == 1 and (first in units.english.numerals or first.isdigit()) and stop > n + 1:
            if rest[0] in units.english.numerals:
                continue
            number, noun = Unit.implied(first, "number"), Unit.implied(rest[0], "noun")
            number.source = noun.source = unit.source
            noun.plural, noun.role = first not in ("one", "1"), "age" * word.endswith("-old")
            units[n:stop] = [*units[n + 1 : stop], preposition("of", "quality"), number, noun]
            yield f"{word} → of {first} {rest[0]}"
        elif rest and (same := next(filter(is_listed, (word.replace("-", each) for each in ("", " "))), "")):
            unit.text = unit.stem = same
            yield f"{word} → {same}"
        elif unit.part == "adjective" and base != word and is_listed(base):
            unit.reword(base)
            units.insert(n, Unit.implied("non", "adverb", unit.source))
            units[n].is_degree = True
            yield f"{word} → non {base}"
