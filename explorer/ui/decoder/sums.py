"""A step's score is a worked sum, whose rows open to the sums that they come from, down to the counts."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import exp, isclose, log
from typing import Self

import numpy as np

from explorer.engine.decoding.explanation.ngram_counts import NgramCounts
from explorer.engine.decoding.features import CONTEXTUAL, LANGUAGE_MODEL, Feature, title_of
from explorer.engine.decoding.lattice import CLOSING, OPENING
from explorer.engine.decoding.processing import Segment
from explorer.engine.decoding.refinements.reordering import order_features
from explorer.engine.decoding.refinements.sparse_counts import CLASS_FLUENCY, class_gains
from explorer.engine.decoding.scoring import joins
from explorer.engine.decoding.sources.phrases import PhraseSource
from explorer.engine.decoding.sources.words import LEAST_T, WordSource
from explorer.engine.decoding.story import Step
from explorer.engine.language_model.model import WordIds
from explorer.engine.lookup.probabilities import (
    DICTIONARY,
    REVERSE,
    Candidate,
    DictionaryOrigin,
    FunctionWordOrigin,
    VoteCount,
)
from explorer.engine.phrases.lexical import lexical_factors
from explorer.engine.phrases.table import PhraseTable
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.words import Row

# The side whose probability a feature is, given the other.
_SIDES = {"phrase_source": 0, "phrase_target": 1, "lexical_source": 0, "lexical_target": 1}
_MOST_RIVALS = 8
_MEMBERS = 4  # that stand for a class
_NGRAMS = "Each word takes the longest known n-gram that ends in it, and pays to back off from longer ones."
_KNESER_NEY = (
    "Kneser-Ney: p = (count − discount) / total + back-off × the p above. "
    "A shorter n-gram's count is the number of different words seen before it."
)

_Pair = tuple[list[str], list[str]]  # source and target words
_Links = Sequence[tuple[int, int]]
Cell = str | float
Opens = Callable[[], "WorkedSum"] | None


@dataclass(frozen=True)
class Opening:
    """The key of a row that opens."""

    name: Hashable  # finds the row again at another step of the story
    opens: Callable[[], "WorkedSum"] = field(compare=False)


class WorkedSum:
    """Is written row by row. The first `texts` columns hold words, and the rest hold numbers."""

    def __init__(self, title: str, caption: str, *headings: str, texts: int = 1) -> None:
        self.title, self.caption, self.headings, self.texts = title, caption, headings, texts
        self.rows: list[Row] = []

    def term(self, *cells: Cell, opens: Opens = None, name: Hashable = None, own: bool = False) -> None:
        """Adds a row. `own` marks the translation that is being explained, among its rivals."""
        self.rows.append(Row(_written(*cells), is_current=own, key=opens and Opening(name, opens)))

    def total(self, name: str, *last: Cell) -> Self:
        blanks = [""] * (len(self.headings) - 1 - len(last))
        self.rows.append(Row(_written(name, *blanks, *last), is_total=True))
        return self

    def logarithm(self, probability: float) -> Self:
        return self.total(f"ln {number(probability)}", number(log(probability), 3))


def _written(*cells: Cell) -> tuple[str, ...]:
    return tuple(cell if isinstance(cell, str) else number(cell) for cell in cells)


def score_sum(step: Step, counts: NgramCounts | None) -> WorkedSum:
    about = "Each feature is multiplied by its weight, and the search keeps whatever raises the sum."
    worked = WorkedSum(f"The score of “{step.text}”", about, "Feature", "Value", "× weight", "=")
    own = {"language_model": partial(_ngrams, step, counts), "word_classes": partial(_classes, step)}
    for feature in step.decoder.translator.features:
        name, weight = feature.name, step.decoder.all_weights[feature.name]
        if weight and (value := step.scored.features[name]):
            opens = own.get(name) or partial(_joins if name in CONTEXTUAL else _segments, step, feature)
            numbers = (number(each, 3) for each in (value, weight, step.scored.weighted[name]))
            worked.term(title_of(name), *numbers, opens=opens, name=name)
    return worked.total("Score", number(step.score, 3))


def path_to(step: Step, segment: Segment) -> tuple[Hashable, ...]:
    """Leads to the counts of a segment's p(translation | source), if it has any."""
    names = (n for n in ("dictionary", "phrase_target", "lexical_target") if n in segment.features)
    return next(((n, (segment.source, segment.words)) for n in names if _counts_behind(step, segment, n)), ())


def _segments(step: Step, feature: Feature) -> WorkedSum:
    worked = WorkedSum(title_of(feature.name), feature.explanation, "Source", "Translation", "Value", texts=2)
    for segment in step.hypothesis.segments:
        opens = _counts_behind(step, segment, feature.name)
        if (value := segment.features.get(feature.name, 0)) or opens:
            cells = source_of(step, segment), " ".join(segment.words) or "∅", number(value, 3)
            worked.term(*cells, opens=opens, name=(segment.source, segment.words))
    return worked.total("Sum", number(step.scored.features[feature.name], 3))


def _joins(step: Step, feature: Feature) -> WorkedSum:
    hypothesis, lattice = step.hypothesis, step.hypothesis.lattice
    names = {n: source_of(step, lattice.segment(n)) for n in hypothesis.options}
    names |= {OPENING: "the start", CLOSING: "the end"}
    worked = WorkedSum(title_of(feature.name), feature.explanation, "From", "To", "Value", texts=2)
    for one, other in joins(hypothesis):
        if value := order_features(lattice, one, other).get(feature.name, 0):
            worked.term(names[one], names[other], number(value, 3))
    return worked.total("Sum", number(step.scored.features[feature.name], 3))


def _ngrams(step: Step, counts: NgramCounts | None) -> WorkedSum:
    model = step.hypothesis.lattice.language_model
    caption = _NGRAMS if counts else f"{_NGRAMS} Counts need the text that the model was made from."
    headings = "Longest n-gram", "Times seen" if counts else "", "ln p", "+ back-offs", "="
    worked = WorkedSum("Language model", caption, *headings)
    for asked in model.predictions(step.hypothesis.word_ids):
        score = model.look_up(*asked)
        ngram = " ".join(model.decode(score.ngram)), counts.seen(score.ngram) if counts else ""
        backoffs = " ".join(_ln(backoff.log_weight) for backoff in score.backoffs)
        terms = _ln(score.ngram_log_probability), backoffs, _ln(score.log_probability)
        opens = partial(_kneser_ney, counts, *asked) if counts else None
        worked.term(*ngram, *terms, opens=opens, name=asked)
    return worked.total("Sum", number(step.scored.features[LANGUAGE_MODEL.name], 3))


def _classes(step: Step) -> WorkedSum:
    hypothesis, headings = step.hypothesis, ("Word", "Its class's likeliest words", "Value")
    model, classes = hypothesis.lattice.language_model, hypothesis.lattice.classes.of_words
    worked = WorkedSum(title_of(CLASS_FLUENCY.name), CLASS_FLUENCY.explanation, *headings, texts=2)
    *gains, last = class_gains(hypothesis)
    for word, word_id, gain in zip(hypothesis.words, hypothesis.word_ids, gains, strict=True):
        members = np.flatnonzero(classes == classes[word_id])
        likeliest = members[np.argsort(-model.log_probabilities[members], kind="stable")[:_MEMBERS]]
        worked.term(word.text, " · ".join(model.decode(likeliest)), number(gain, 3))
    worked.term("the end", "", number(last, 3))
    return worked.total("Sum", number(step.scored.features[CLASS_FLUENCY.name], 3))


def _ln(log10: float) -> str:
    return number(log(10) * log10, 3)


def _kneser_ney(counts: NgramCounts, history: WordIds, word: int) -> WorkedSum:
    terms = counts.interpolate(history, word)
    *context, last = terms[-1].ngram
    headings = "N-gram", "Count", "Discount", "Total", "Back-off", "p"
    worked = WorkedSum(f"p({last} | {' '.join(context)})", _KNESER_NEY, *headings)
    worked.term("any word alike", *[""] * 4, terms[0].lower)
    for each in terms:
        worked.term(" ".join(each.ngram), each.count, each.discount, each.total, each.gamma, each.probability)
    return worked.logarithm(terms[-1].probability)


def source_of(step: Step, segment: Segment) -> str:
    return " ".join(step.hypothesis.analysis.tokens[n] for n in sorted(segment.source)) or "∅"


def _counts_behind(step: Step, segment: Segment, feature: str) -> Opens:
    """Finds the sum that gives a segment's value of a feature, if it can be worked out."""
    origin, source = segment.origin, source_of(step, segment)
    if isinstance(origin, DictionaryOrigin) and feature in (DICTIONARY.name, REVERSE.name):
        return partial(_rivals if feature == DICTIONARY.name else _reverse, origin.candidate, source)
    if isinstance(origin, FunctionWordOrigin) and feature == DICTIONARY.name:
        return partial(_odds, origin, source)
    if feature not in _SIDES or feature not in segment.features:
        return None
    side, p, sources = _SIDES[feature], exp(segment.features[feature]), step.decoder.translator.sources
    is_lexical = feature.startswith("lexical")
    table = next((each.table for each in sources if isinstance(each, PhraseSource)), None)
    words = next((each for each in sources if isinstance(each, WordSource)), None)
    pair = list(step.hypothesis.analysis.words[segment.start : segment.end]), list(segment.words)
    if table and origin.kind == "phrase" and isinstance(entry := origin.entry, int):
        if not is_lexical:
            return partial(_frequency, table, entry, side, p) if table.sightings is not None else None
        if table.lexical and table.link_counts:
            return partial(_lexical, table, table.words(entry), table.links[entry], side, p)
    elif is_lexical and words and origin.kind == "word":
        explain = partial(_lexical, table, pair, [(0, 0)]) if table else partial(_t, words, pair)
        return partial(explain, side, p)
    return None


def _title(name: str, pair: _Pair, side: int) -> str:
    return f"{name}({' '.join(pair[side])} | {' '.join(pair[1 - side])})"


def _frequency(table: PhraseTable, entry: int, side: int, p: float) -> WorkedSum:
    pair, count = table.words(entry), float(table.counts[entry])
    whole = float((table.source_counts if side else table.target_counts)[entry])
    worked = WorkedSum(_title("p", pair, side), "A phrase's probability is its pair's share of the counts.")
    worked.term("Count of the pair", count)
    if (discount := round(count - p * whole, 3)) > 0:
        worked.term("− our discount", discount)
    worked.term(f"÷ count of all pairs with “{' '.join(pair[1 - side])}”", whole)
    return worked.total("p", p).logarithm(p)


def _lexical(table: PhraseTable, pair: _Pair, links: _Links, side: int, p: float) -> WorkedSum:
    about = "Each word has its share of the links of the word that it is linked to, or the mean of several."
    title = _title("Word by word, p", pair, side)
    worked = WorkedSum(title, about, "Word", "Given", "Links", "Factor", texts=2)
    for factor in lexical_factors(table.word_weight, side, (tuple(pair[0]), tuple(pair[1])), links):
        given = ", ".join(weight.given or "NULL" for weight in factor.weights)
        shares = ", ".join(f"{weight.links:,} / {weight.total:,}" for weight in factor.weights)
        worked.term(factor.word, given, shares, factor.value)
    return worked.total("Product", p).logarithm(p)


def _t(words: WordSource, pair: _Pair, side: int, p: float) -> WorkedSum:
    title, (own,), (given,) = _title("t", pair, side), pair[side], pair[1 - side]
    if isclose(p, LEAST_T, rel_tol=1e-5):
        about = f"EM expects almost no count for this word with “{given}”, so t is raised to our floor."
        return WorkedSum(title, about).total("Least t", p).logarithm(p)
    sources = np.repeat(np.arange(len(words.offsets) - 1), np.diff(words.offsets))
    ids, vocabularies = (sources, words.translations), (words.source, words.target)
    entries = np.flatnonzero(ids[1 - side] == vocabularies[1 - side].index[given])
    entries = entries[np.argsort(-words.probabilities[entries, side], kind="stable")]
    rivals, ts = vocabularies[side].decode(ids[side][entries]), words.probabilities[entries, side].tolist()
    shown = [(word, ts[n]) for n, word in enumerate(rivals) if n < _MOST_RIVALS or word == own]
    shown.append(("all other words", max(round(1 - sum(t for _, t in shown), 4), 0)))
    if words.totals is None:
        about = "This table is from an earlier version, and lacks EM's expected counts until it is rebuilt."
        worked = WorkedSum(title, about, "Word", "t")
        for word, t in shown:
            worked.term(word, t, own=word == own)
        return worked.total("Sum", 1).logarithm(p)
    whole = float(words.totals[1 - side][vocabularies[1 - side].index[given]])
    about = f"Each t is the count that EM expects for a word with “{given}”, over the total for “{given}”."
    worked = WorkedSum(title, about, "Word", "Expected count", "t")
    for word, t in shown:
        worked.term(word, t * whole, t, own=word == own)
    worked.total(f"Total for “{given}”", whole, 1)
    return worked.total(f"{number(p * whole)} ÷ {number(whole)}", p).logarithm(p)


def _rivals(candidate: Candidate, source: str) -> WorkedSum:
    factors, whole = [f"× {n}" for n in candidate.count.factors], sum(r.weight for r in candidate.rivals)
    about = "With no parallel text, entries vote and commoner words weigh more. p is a share of the weights."
    headings = "Translation", "In the text", "Votes", *factors, "= weight", "Share"
    worked = WorkedSum(f"p({' '.join(candidate.words)} | {source})", about, *headings)
    for rival in candidate.rivals:
        numbers = rival.occurrences, rival.total, *rival.factors.values(), rival.weight, rival.weight / whole
        opens, is_own = partial(_entries, rival), rival.votes is candidate.count.votes
        worked.term(" ".join(rival.words), *numbers, opens=opens, name=rival.words, own=is_own)
    worked.total("Sum", whole, 1)
    if candidate.doubt != 1:
        worked.total("× doubt of this form", candidate.doubt)
    return worked.logarithm(candidate.probability)


def _entries(count: VoteCount) -> WorkedSum:
    names = [name for name in count.votes[0].factors if any(v.factors[name] != 1 for v in count.votes)]
    about = "Each entry is one vote. It counts for less if it is listed late, or does not fit the sentence."
    headings = "Entry", "Dictionary", *(f"× {name}" for name in names), "Vote"
    worked = WorkedSum(f"The votes for {' '.join(count.words)}", about, *headings, texts=2)
    for vote, factors, value in count.votes:
        worked.term(vote.as_listed, vote.dictionary.name, *(factors[name] for name in names), value)
    return worked.total("Votes", count.total)


def _reverse(candidate: Candidate, source: str) -> WorkedSum:
    count, target = candidate.count, " ".join(candidate.words)
    worked = WorkedSum(f"p({source} | {target})", REVERSE.explanation)
    worked.term(f"Votes for {target} from {source}", count.total, opens=partial(_entries, count))
    worked.term("÷ its votes from any word, plus 1", count.target_votes + 1)
    return worked.total("p, at most 1", candidate.reverse).logarithm(candidate.reverse)


def _odds(origin: FunctionWordOrigin, source: str) -> WorkedSum:
    about = "Our table of function words gives these odds. They are written down, not counted in any text."
    worked = WorkedSum(f"p({origin.chosen} | {source})", about, "Translation", "Odds", "Share")
    whole = sum(origin.odds.values())
    for text, odds in origin.odds.items():
        worked.term(text or "∅", odds, odds / whole, own=text == origin.chosen)
    return worked.total("Sum", whole, 1).logarithm(origin.odds[origin.chosen] / whole)
