"""Overrules the model: the user's terms are linked to their translations, and tags are linked to no word."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from explorer.engine.alignment.links.links import Cell, Links
from explorer.engine.arrays import Bool
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.own_terms import OwnTerms
from explorer.engine.corpus.text import Bitext
from explorer.engine.steps import Progress, Steps
from explorer.engine.transfer.enclosures import is_tag

PART_OF_TAG = re.compile(r'(<[A-Za-z][\w:-]*$|^[\w:-]+="[^"]*"(?:/?>|$))')  # Spaces cut <g id="1"> in two.

TermPlaces = dict[int, list[tuple[range, list[range]]]]  # by pair: each term, and where its translation is


def find_terms(corpus: Corpus, terms: OwnTerms, used: Bool) -> Steps[TermPlaces]:
    places: TermPlaces = {}
    if not terms:
        return places
    source, fold = corpus.source.tokens, terms.target.fold
    may_begin = np.array(list(map(terms.may_begin, source.vocabulary.words)), bool)
    pairs = np.unique(source.sentences_of(np.flatnonzero(may_begin[source.ids])))
    for done, pair in enumerate(pairs[used[pairs]].tolist()):
        if done % 2000 == 0:
            yield Progress("Linking terms", done / len(pairs))
        target = corpus.target.words.words(pair)
        for match in terms.find(source.words(pair)):
            found = [at for words in match.translations for at in _places(fold("".join(words)), target)]
            if found:
                places.setdefault(pair, []).append((range(match.start, match.stop), found))
    return places


def with_terms(links: Links, places: TermPlaces) -> Links:
    """Links each term's words to its translation's, and to nothing else."""
    return links.replaced({pair: _linked(links[pair], terms) for pair, terms in places.items()})


def without_lone_tags(links: Links, bitext: Bitext) -> Links:
    """Drops the links between a tag and a word, which the model makes when only one side has the tag."""
    sides = bitext.source, bitext.target
    tags = [np.array([not w.isalpha() and is_markup(w) for w in t.vocabulary.words], bool) for t in sides]
    if not any(each.any() for each in tags):
        return links
    source, target = (tags[n][text.ids[links.tokens(n, text)]] for n, text in enumerate(sides))
    kept, pairs = source == target, links.pairs
    for n in np.flatnonzero(~kept).tolist():
        side = int(source[n])  # that of the word
        kept[n] = _is_bracketed(sides[side].words(pairs[n]), links.cells[n, side])
    return links.where(kept)


def _is_bracketed(tokens: list[str], place: int) -> bool:
    """Says whether a word stands between < and >, as the translation of a usage line's <file> does."""
    start = len("".join(tokens[:place]))
    return any(each.start() <= start < each.end() for each in re.finditer("<[^<>]+>", "".join(tokens)))


def is_markup(token: str) -> bool:
    return bool(PART_OF_TAG.fullmatch(token)) or (len(token) > 1 and token[0] in "<[" and is_tag(token))


def _places(joined: str, words: Sequence[str]) -> Iterator[range]:
    for start in range(len(words)):
        text, stop = "", start
        while stop < len(words) and joined.startswith(text + words[stop]):
            text, stop = text + words[stop], stop + 1
        if text == joined:
            yield range(start, stop)


def _linked(links: list[Cell], terms: list[tuple[range, list[range]]]) -> set[Cell]:
    cells, taken = set(links), set[int]()
    for term, places in terms:
        if free := [place for place in places if taken.isdisjoint(place)]:
            # Of several places, the one that the model prefers, or else the first.
            block = max((set(product(term, place)) for place in free), key=lambda b: len(cells & b))
            columns, inside = {j for _, j in block}, cells & block
            is_whole = {i for i, _ in inside} == set(term) and {j for _, j in inside} == columns
            cells = {(i, j) for i, j in cells if i not in term and j not in columns}
            cells |= inside if is_whole else block
            taken |= columns
    return cells
