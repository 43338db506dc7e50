"""The adjective-noun swap (Zhang and Bills): "useful organization" becomes "organization useful"."""

from collections.abc import Callable, Iterator, Sequence

from explorer.engine.lookup.english.units import Sentence, Unit, at, text_of


def swap_adjectives(units: Sentence, leads: Callable[[Unit], bool]) -> Iterator[str]:
    """Moves each adjective behind its noun, unless `leads` says that its translation stands in front."""
    for start, stop in reversed(units.noun_phrases().items()):
        if units[stop - 1].part != "noun" or units[start].word.rstrip(".") in units.english.titles:
            continue
        first = stop - 1
        while first > start and units[first - 1].part in ("noun", "name"):
            first -= 1
        start = max((n + 1 for n in range(start, first) if units[n].tag == "POS"), default=start)
        head = units[stop - 1]
        while at(units, stop).attached:
            stop += 1
        front: list[Unit] = []
        behind: list[Unit] = []
        for group in _modifiers(units[start:first]):
            adjectives = [unit for unit in group if unit.part == "adjective"]
            for adjective in adjectives:
                adjective.role = "attribute"
            if not adjectives or (all(map(leads, adjectives)) and units[start].role != "dated"):
                front += group
            else:
                behind[:0] = [head.article(), *group] if group[0].word in ("most", "least") else group
        if behind:
            swapped = [*front, *units[first:stop], *behind]
            yield f"{text_of(units[start:stop])} → {text_of(swapped)}"
            units[start:stop] = swapped


def _modifiers(units: Sequence[Unit]) -> list[list[Unit]]:
    """Each adjective with its adverbs, and with any that "and" joins to it."""
    groups: list[list[Unit]] = []
    for n, unit in enumerate(units):
        is_bound = n and units[n - 1].part in ("adverb", "conjunction", "punctuation")
        if is_bound or unit.word in ("and", "or", ","):
            groups[-1].append(unit)
        else:
            groups.append([unit])
    return groups
