"""Grow-diag-final-and (Koehn, Och and Marcu 2003) makes one pair's links from those of its two directions."""

from collections.abc import Collection

from explorer.engine.alignment.links.links import Cell

# How many of a link's two words must still be unlinked for the final step to add it; no link has three.
FREE_WORDS = {"grow-diag": 3, "grow-diag-final": 1, "grow-diag-final-and": 2}


def grow_diag(forward: Collection[Cell], reverse: Collection[Cell], kind: str) -> list[Cell]:
    """Starts from the links that both directions have, and adds others that link a word with no link yet."""
    links = sorted(set(forward) & set(reverse))

    def free_words(i: int, j: int) -> int:
        return all(i != source for source, _ in links) + all(j != target for _, target in links)

    size = -1
    while len(links) > size:
        size = len(links)
        for i, j in sorted({*forward, *reverse}):
            if free_words(i, j) and any(abs(i - a) <= 1 and abs(j - b) <= 1 for a, b in links):
                links.append((i, j))
    for i, j in sorted(forward) + sorted(reverse):
        if free_words(i, j) >= FREE_WORDS[kind]:
            links.append((i, j))
    return sorted(links)
