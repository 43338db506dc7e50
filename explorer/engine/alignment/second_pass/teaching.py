"""Corrections teach the second pass weights of its own, unless cross-validation shows that they do harm."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.compiled.blocks import blocks_of
from explorer.engine.alignment.compiled.second_pass import FirstPass, decide
from explorer.engine.alignment.links.corrections import Correction, as_gold
from explorer.engine.alignment.second_pass.features import SIDES, WIDE, Openings
from explorer.engine.alignment.second_pass.network import (
    CONSTANT,
    HABITS,
    PAIR,
    SecondPass,
    Taught,
    habit_values,
    logistic,
    values_at,
)
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD
from explorer.engine.arrays import Bool, Float32, Float64, Int32, Int64
from explorer.engine.corpus.text import Bitext
from explorer.engine.parallel import in_parallel
from explorer.engine.steps import Progress, Steps

BOUNDARY = float(np.log(DEFAULT_THRESHOLD / (1 - DEFAULT_THRESHOLD)))  # the log-odds of a link
FOLDS = 5
FEWEST = 4  # Fewer corrections cannot be cross-validated, and teach only about their own words.
# The cross-entropy's share of the loss, the sharpness of its step, and the penalties on the squares of the
# features' weights and of the words'
BOLD, CAUTIOUS = (0.05, 0.7, 0.3, 0.1), (0.3, 2.0, 1.0, 0.3)
ITERATIONS = 20
# How far the features' weights and the words' may be believed. The first that does no harm is taken.
ONLY_WORDS = 0.0, 0.5
STRENGTHS = ((1.0, 1.0), (0.5, 0.5), ONLY_WORDS, (0.0, 0.0))
CHANCE = 0.5  # A loss of up to so many of its standard errors is no harm.
CAUTION = 1.5  # To be cautious, the features' weights must gain so many.
LONG = 40  # words; a longer pair is worth no more, since it takes longer to correct


@dataclass(frozen=True, eq=False)
class Examples:
    """These are the considered cells of corrected pairs: what is seen, and what is right."""

    features: Float32  # (cells, features)
    log_odds: Float64  # (cells,) before they teach
    words: Int32  # (cells, 2)
    worth: Float64  # (cells,) what linking each adds to AER's matches: 2 if it is sure, and 1 if possible
    pairs: Int64  # (cells,) each one's place among the corrections
    sure: Int64  # (corrections,) how many sure links each has, considered or not
    # Only `evidence` holds taught odds back. Without it, as in earlier projects, teaching must be cautious.
    cautious: bool

    @staticmethod
    def of(
        second: SecondPass, bitext: Bitext, corrections: tuple[Correction, ...], openings: Openings = WIDE
    ) -> "Examples":
        gold, parts = as_gold(corrections), list[tuple[Any, ...]]()
        places = {pair: n for n, pair in enumerate(gold.pairs.tolist())}
        for block in blocks_of(bitext, gold.pairs, second.model.words):
            _, cells, log_odds, features = decide(second, block, FirstPass.of(second, block), openings)
            rows, words = np.array([places[n] for n in block.pairs]), np.column_stack(block.words_at(cells))
            worth = sum(1.0 * cells.shared_with(right.select(rows)) for right in (gold.sure, gold.possible))
            parts.append((features.copy(), log_odds.astype(np.float64), words, worth, rows[cells.pairs]))
        x, odds, ids, worths, pairs = map(np.concatenate, zip(*parts, strict=True))
        return Examples(x, odds, ids, worths, pairs, gold.sure.lengths, not second.model.settings.evidence)

    def only(self, kept: Bool) -> "Examples":
        """Keeps the cells of some of the (corrections,)."""
        cells = kept[self.pairs]
        parts = self.features[cells], self.log_odds[cells], self.words[cells], self.worth[cells]
        return Examples(*parts, self.pairs[cells], self.sure * kept, self.cautious)

    def tally(self, log_odds: Float64) -> tuple[Float64, Float64]:
        """Counts each pair's errors and its links, found and sure. AER is the ratio of their sums."""
        linked = log_odds >= BOUNDARY
        links = (np.bincount(self.pairs, linked, len(self.sure)) + self.sure).astype(np.float64)
        return links - np.bincount(self.pairs, linked * self.worth, len(self.sure)), links

    def error_rate(self, log_odds: Float64) -> float:
        errors, links = self.tally(log_odds)
        return float(errors.sum() / max(links.sum(), 1))

    def loss(self, log_odds: Float64, likelihood: float, sharpness: float) -> tuple[float, Float64]:
        """Measures some (cells,) log-odds, and gives the gradient.

        The loss is AER times the sure links, with a smooth step for the threshold, plus a share of the
        cross-entropy, which keeps the odds meaningful. For that, a possible link is neither right nor wrong.
        """
        sure, linked = max(int(self.sure.sum()), 1), logistic(sharpness * (log_odds - BOUNDARY))
        links = linked.sum() + sure
        accuracy = (linked * self.worth).sum() / links
        slopes = sure / links * (accuracy - self.worth) * sharpness * linked * (1 - linked)
        weights, right, p = likelihood * (self.worth != 1), self.worth / 2, logistic(log_odds)
        surprise = -(weights * np.log(np.abs(1 - right - p) + 1e-12)).sum()
        return float(sure * (1 - accuracy) + surprise), slopes + weights * (p - right)


@dataclass(frozen=True, eq=False)
class Fitted:
    """The weights that fit some examples, before the guard."""

    features: Float64  # (features + 1,)
    keys: Int64  # (weights,) rising, as `_word_terms` makes them
    words: Float64  # (weights,)

    def added(self, examples: Examples) -> Float64:
        """Gives what the features' weights and the words' add to the cells of any examples: (2, cells)."""
        keys, values = _word_terms(examples)
        general = np.einsum("cf,f->c", examples.features, self.features[:-1]) + self.features[-1]
        return np.stack((general, (values_at(self.keys, self.words, keys) * values).sum(axis=1)))


def teach(second: SecondPass, examples: Examples) -> Steps[Taught]:
    """Adds what some examples teach to what the second pass was taught before."""
    yield Progress("Learning from the corrections", 0)
    enough = len(examples.sure) >= FEWEST
    general, particular = guard(examples, (yield from held_out(examples))) if enough else ONLY_WORDS
    fitted, taught = fit(examples), dict(second.taught)
    weights = np.append(general * fitted.features, particular * fitted.words).tolist()
    names = [*second.names, CONSTANT, *(_name(second, key) for key in fitted.keys.tolist())]
    return taught | {n: taught.get(n, 0) + w for n, w in zip(names, weights, strict=True) if abs(w) > 1e-3}


def fit(examples: Examples) -> Fitted:
    from scipy.optimize import minimize

    likelihood, sharpness, *by_kind = CAUTIOUS if examples.cautious else BOLD
    keys, values = _word_terms(examples)
    distinct, terms = np.unique(keys, return_inverse=True)
    # Centred features leave the constant alone to say how many links there should be.
    mean = examples.features.sum(axis=0) / max(len(keys), 1)
    x = np.vstack(((examples.features - mean).T, np.ones(len(keys))), dtype=np.float32)  # a column a cell
    penalties = np.repeat(by_kind, (len(x), len(distinct)))
    # The search goes faster in units in which all weights have about the same effect.
    effects = np.append((x * x).sum(axis=1), np.bincount(terms.ravel(), (values**2).ravel()))
    units = (penalties + 0.02 * effects) ** -0.5

    def loss(point: Float64) -> tuple[float, Float64]:
        weights = point * units
        general = np.einsum("fc,f->c", x, weights[: len(x)].astype(np.float32))
        particular = np.einsum("ct,ct->c", weights[len(x) :].take(terms), values)
        value, slopes = examples.loss(examples.log_odds + general + particular, likelihood, sharpness)
        by_word = np.bincount(terms.ravel(), (slopes[:, None] * values).ravel())
        gradient = np.append(np.einsum("fc,c->f", x, slopes.astype(np.float32)), by_word)
        return value + (penalties * weights**2).sum() / 2, (gradient + penalties * weights) * units

    options = {"maxiter": ITERATIONS, "maxcor": 5}
    weights = minimize(loss, np.zeros(len(units)), jac=True, method="L-BFGS-B", options=options).x * units
    features, words = np.split(weights, [len(x)])
    features[-1] -= (mean * features[:-1]).sum()
    return Fitted(features, distinct, words)


def held_out(examples: Examples, share: float = 1.0) -> Steps[Float64]:
    """Gives what is added to each cell by weights that never saw its pair, but a share of the other folds."""
    places, added = np.arange(len(examples.sure)), np.zeros((2, len(examples.pairs)))
    # Folds are runs, since neighbouring pairs share words that the rest of a corpus may not have.
    folds = places * min(FOLDS, len(places)) // len(places)

    def without(fold: int) -> Float64:
        others = np.roll(places, -np.searchsorted(folds, fold, "right"))[: np.count_nonzero(folds != fold)]
        seen = np.isin(places, others[: round(share * len(others))])
        return fit(examples.only(seen)).added(examples.only(folds == fold))

    for fold, part in enumerate(in_parallel(without, range(folds[-1] + 1))):
        added[:, folds[examples.pairs] == fold] = part
        yield Progress("Learning from the corrections", (fold + 1) / (FOLDS + 1))
    return added


def guard(examples: Examples, added: Float64) -> tuple[float, float]:
    """Chooses how much to believe the features' weights, and the words', from their `held_out` effects.

    Thirty pairs are too few to prove a gain of a few per cent, so it asks only that there be no clear loss.
    """
    errors, links = examples.tally(examples.log_odds)
    rate = examples.error_rate(examples.log_odds)

    def gain(strengths: tuple[float, float], margin: float) -> float:
        new_errors, new_links = examples.tally(examples.log_odds + np.dot(strengths, added))
        gains = errors - new_errors - rate * (links - new_links)  # (corrections,) whose sum has AER's sign
        return float(gains.sum() - margin * gains.std(ddof=1) * len(gains) ** 0.5)

    if examples.cautious:  # Of equally good choices, the first is taken.
        return max((ONLY_WORDS, *STRENGTHS[::-1]), key=lambda each: gain(each, CAUTION * bool(each[0])))
    return next(each for each in STRENGTHS if gain(each, -CHANCE) >= 0)


def learning_curve(examples: Examples, points: int = 4) -> Steps[list[tuple[int, float]]]:
    """Estimates the error rate on pairs like the corrected ones, after none of the corrections, and more."""
    size = len(examples.sure)
    curve = {0: examples.error_rate(examples.log_odds)}
    for share in np.arange(1, points + 1) / points if size >= FEWEST else ():
        added = yield from held_out(examples, share)
        believed = np.dot(guard(examples, added), added)
        curve[round(share * size)] = examples.error_rate(examples.log_odds + believed)
    return list(curve.items())


def teaching_values(alignment: Alignment, bitext: Bitext, corrected: Int64) -> Float64:
    """Estimates what correcting each pair would teach: (pairs,), and 0 if it is corrected or not aligned.

    The best pairs have doubtful links, of words that are in doubt elsewhere too.
    """
    links, pairs = alignment.candidates, alignment.candidates.pairs
    doubt, reach = alignment.probabilities * (1 - alignment.probabilities), np.zeros(len(pairs))
    for side, text in enumerate((bitext.source, bitext.target)):
        words = text.ids[links.tokens(side, text)]
        everywhere = np.bincount(words, doubt, len(text.vocabulary))
        # A word teaches less each time that it is corrected.
        reach += (np.log1p(everywhere) / np.sqrt(1 + text.select(corrected).frequencies))[words]
    lengths = np.maximum(np.maximum(bitext.source.lengths, bitext.target.lengths), LONG)
    # A mistranslated pair is full of doubt, and teaches nothing.
    values: Float64 = np.bincount(pairs, doubt * reach, len(bitext)) * np.sqrt(alignment.scores) / lengths**2
    values[corrected] = 0
    return values


def _word_terms(examples: Examples) -> tuple[Int64, Float64]:
    """Lists each cell's habits and its word pair: (cells, terms) keys, and what their weights multiply."""
    source, target = examples.words.astype(np.int64).T
    kinds = np.arange(2 * len(HABITS) + 1)
    words = np.column_stack([*[source] * len(HABITS), *[target] * len(HABITS), source << 28 | target])
    features = examples.features.astype(np.float64)
    values = np.column_stack((habit_values(features, 0), habit_values(features, 1), np.ones(len(words))))
    return kinds << 56 | words, values


def _name(second: SecondPass, key: int) -> str:
    (side, habit), (source, word) = divmod(key >> 56, len(HABITS)), divmod(key % (1 << 56), 1 << 28)
    words = [vocabulary.words for vocabulary in second.model.vocabularies]
    if side < len(SIDES):
        return f"{SIDES[side]}.{list(HABITS)[habit]}\t{words[side][word]}"
    return f"{PAIR}\t{words[0][source]}\t{words[1][word]}"
