"""Tells function words from content words, and nouns from the rest, in any language and with no tagger."""

from typing import NamedTuple

import numpy as np

from explorer.engine.arrays import Bool, Float64, Int32, Int64, offsets_of
from explorer.engine.checks.evidence import Sentences, Sides
from explorer.engine.corpus.languages import base_language, codes_of

_LEAST_COVERAGE = 0.2  # of a text by a list of function words, for it to be in that list's language
_COMMONEST = 0.35  # the share of a text that its function words surely make up
_NOUN, _MAY_BE_NOUN = 0.45, 0.2  # shares of a word's occurrences


class WordClasses(NamedTuple):
    """What is known of each token of one side. Arrays are (tokens,)."""

    is_function: Bool
    after_article: Float64  # how surely the token before is one that introduces nouns
    ends_phrase: Bool  # no content word follows
    ends_clause: Bool  # no word follows

    def as_nouns(self, spans: Int64, sizes: Int64) -> Float64:
        """Tells how much each of some phrases acts as a noun, given all their spans and how many each has.

        A noun follows articles, as a verb does not, and can end a clause, as an adjective before it cannot.
        """
        firsts, lasts = spans[:, 0], spans[:, 1] - 1
        opens, closes, ends = (
            np.add.reduceat(each, offsets_of(sizes)[:-1], dtype=np.float64) / (sizes + 2)
            for each in (self.after_article[firsts], self.ends_phrase[lasts], self.ends_clause[lasts])
        )
        elsewhere = (2 - 2 * ends).clip(max=1) ** 2  # A predicate nearly always ends one: "is ignored".
        cues = 8 * (0.1 + opens.clip(max=0.5)) * (0.05 + closes.clip(max=0.6)) * (0.05 + ends.clip(max=0.25))
        return np.asarray(cues * elsewhere)


def word_classes(sides: Sides, ends: Int32) -> list[WordClasses]:
    """Classes the words, given `link_ends`. Public lists of function words hold nouns, and lack inflections.

    So a listed word is let off if it translates as an unlisted one or follows articles, and any word is a
    function word if it translates as one. Without a list, so is one that is common and seldom linked.
    """
    listed = list(map(_listed, sides))
    linked = [side.words.ids[at] for side, at in zip(sides, ends, strict=True)]

    def share_linked(n: int, to: Bool) -> Float64:
        counts = np.bincount(linked[n], to[linked[1 - n]], len(listed[n]))
        return np.asarray(counts / sides[n].words.frequencies.clip(1))

    surely = []
    for n, side in enumerate(sides):
        after_article = np.bincount(side.words.ids, _after_article(side, listed[n]), len(listed[n]))
        is_noun = after_article > _NOUN * (side.words.frequencies + 2)
        is_content = share_linked(n, ~listed[1 - n]) > 0.5 if listed[1 - n].any() else False
        at_end = np.bincount(side.words.ids, ~_of_next(side, side.is_word), len(listed[n]))
        may_be_noun = after_article + at_end > _MAY_BE_NOUN * side.words.frequencies
        surely.append(listed[n] & ~is_noun & ~(may_be_noun & is_content))
    classes = []
    for n, side in enumerate(sides):
        is_loose = _commonest(side) & (share_linked(n, np.ones_like(listed[1 - n])) < 0.5)
        is_function = surely[n] | (share_linked(n, surely[1 - n]) > 0.6) | (is_loose & ~listed[n].any())
        if not listed[0].any() and not listed[1].any():
            sizes = np.array(list(map(len, side.words.vocabulary.words)))
            is_function |= _commonest(side) & (sizes <= np.median(sizes[side.words.ids[side.is_word]]))
        marks, ends_clause = is_function[side.words.ids], ~_of_next(side, side.is_word)
        ends_phrase = ends_clause | _of_next(side, marks)
        classes.append(WordClasses(marks, _after_article(side, is_function), ends_phrase, ends_clause))
    return classes


def _listed(side: Sentences) -> Bool:
    """Marks the words in the language's list. If it is not named, the list that covers most text serves."""
    import stopwordsiso

    words, code = side.words.vocabulary.index, base_language(side.side.language)
    counts = np.bincount(side.words.ids[side.is_word], minlength=len(words))
    best = np.zeros(len(words), np.bool_)
    for each in sorted(codes_of(code) if code else stopwordsiso.langs()):
        listed = np.zeros_like(best)
        listed[[words[word] for word in stopwordsiso.stopwords(each) if word in words]] = True
        best = listed if counts[listed].sum() > counts[best].sum() else best
    if not code and counts[best].sum() < _LEAST_COVERAGE * counts.sum():
        return np.zeros_like(best)
    is_clitic = np.array([word[0] == "'" or word[-1] == "'" for word in words], np.bool_)
    return best | (is_clitic & best.any())


def _commonest(side: Sentences) -> Bool:
    counts = np.bincount(side.words.ids[side.is_word], minlength=len(side.words.vocabulary))
    order = np.argsort(-counts, kind="stable")
    is_common = np.zeros(len(counts), np.bool_)
    is_common[order[np.cumsum(counts[order]) <= _COMMONEST * counts.sum()]] = True
    return is_common


def _after_article(side: Sentences, is_function: Bool) -> Float64:
    """An article is a function word that a content word nearly always follows: "the", not "to" or "is"."""
    ids = side.words.ids
    before_content = _of_next(side, side.is_word & ~is_function[ids])
    rates = np.bincount(ids, before_content, len(is_function)) / (side.words.frequencies + 5)
    most = np.quantile(rates[ids[is_function[ids]]], 0.9) if is_function[ids].any() else 1.0
    weights = is_function * (rates / max(most, 0.1)).clip(0, 1) ** 6
    return np.append(0.0, weights[ids[:-1]] * (side.pairs[1:] == side.pairs[:-1]))


def _of_next(side: Sentences, values: Bool) -> Bool:
    """Gives each token the value of the next in its sentence, or False."""
    return np.append(values[1:] & (side.pairs[1:] == side.pairs[:-1]), False)
