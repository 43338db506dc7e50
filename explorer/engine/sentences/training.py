"""Training aligns by length and spelling, learns from the surest pairs, and aligns again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int64, offsets_of
from explorer.engine.corpus.text import Bitext
from explorer.engine.sentences.band import chain, find_anchors
from explorer.engine.sentences.beads import PAPER_SHAPES, SHAPES, Bead, Evidence, sums_before
from explorer.engine.sentences.compiled.words import word_evidence
from explorer.engine.sentences.gale_church import PRIORS, log_match
from explorer.engine.sentences.model import BeadModel, Stretch
from explorer.engine.sentences.prose import Prose
from explorer.engine.sentences.refinements.boundaries import BoundaryOdds, boundary_kinds
from explorer.engine.sentences.refinements.fitting import USUAL_SHAPES, LengthOdds, fitted_shapes
from explorer.engine.sentences.refinements.meaning import MeaningOdds
from explorer.engine.sentences.refinements.words import NO_LINKS, explanations, learn_links, stem
from explorer.engine.sentences.search import STATES, with_passages
from explorer.engine.steps import Progress, Steps, as_part
from explorer.engine.switches import refinement, with_only

ROUNDS = 2  # of learning
_LEAST_REACH, _CELLS = 150, 10_000_000  # Texts with no anchors are searched as widely as so many cells allow.
_SURE = 0.5  # the probability of a pair that is learnt from


@dataclass(frozen=True)
class PairingSettings:
    fitting: bool = refinement("Takes the ratio of lengths and the shapes' priors from the documents.")
    wide_beads: bool = refinement("Allows shapes up to 1-5 and 3-3.")
    passages: bool = refinement("Counts a chapter that only one side has as one omission.")
    spelling: bool = refinement("Counts numbers, and words that begin alike.")
    learnt_words: bool = refinement("Counts the words that the aligner links.")
    boundaries: bool = refinement("Learns how far paragraphs and punctuation agree.")


REFINED = PairingSettings()
GALE_CHURCH = with_only(REFINED, ())


def train_beads(
    sides: tuple[Prose, Prose],
    words: Bitext,
    spans: Sequence[Bead],
    settings: PairingSettings,
    vectors: tuple[Float32, Float32] | None = None,
) -> Steps[BeadModel]:
    """Learns how to pair two texts, whose `words` have a row for each sentence.

    No bead crosses from one of the `spans` to the next. `vectors` are an encoder's, (sentences, dimensions).
    """
    running = _running_length(sides[0]), _running_length(sides[1])
    stems = Bitext(words.source.mapped(stem), words.target.mapped(stem))
    yield Progress("Pairing", 0)
    endings = boundary_kinds(sides[0]), boundary_kinds(sides[1])
    links, shapes = NO_LINKS, USUAL_SHAPES
    starts = stops = np.zeros((0, 2), np.int64)  # the corners of the pairs that are learnt from
    lengths = LengthOdds.of(running, _first_ratio(running, stems))
    meaning = MeaningOdds.of(vectors, running) if vectors else None
    reach = max(_LEAST_REACH, _CELLS // (len(running[0]) + len(running[1])))

    def model() -> BeadModel:
        tables = explanations(stems, links, settings.spelling)
        kinds = dict[str, Evidence](lengths=lengths if settings.fitting else partial(_paper_lengths, running))
        if len(tables[0].words):
            kinds["words"] = partial(word_evidence, tables)
        if settings.boundaries:
            kinds["boundaries"] = BoundaryOdds.of(endings, starts, stops)
        if meaning:
            kinds["meaning"] = meaning
        return BeadModel(_priors(shapes, settings), kinds, find_anchors(tables[0]), reach)

    for done in range(0 if settings == GALE_CHURCH else ROUNDS):
        start, middle, stop = (done + np.array([0, 0.5, 1])) / ROUNDS
        found = Stretch.joined((yield from as_part(model().align(spans), "Pairing", start, middle)))
        sure = np.flatnonzero(found.is_pair & (found.probabilities >= _SURE))
        starts, stops = found.path[sure], found.path[sure + 1]
        lengths, shapes = lengths.fitted(starts, stops), fitted_shapes(found.shapes)
        meaning = meaning.fitted(starts, stops) if meaning else None
        if settings.learnt_words:
            links = yield from as_part(learn_links(stems, starts, stops), "Learning words", middle, stop)
    return model()


def _running_length(prose: Prose) -> Float64:
    return offsets_of([max(1, len(each)) for each in prose.sentences]).astype(np.float64)


def _first_ratio(running: tuple[Float64, Float64], stems: Bitext) -> float:
    """Guesses the ratio of lengths in a way that a chapter on one side only does not upset."""
    anchors = chain(find_anchors(explanations(stems, NO_LINKS, spelling=True)[0]))
    source, target = map(np.diff, running)
    if len(anchors) >= 10:
        return float(np.median(target[anchors[:, 1]] / source[anchors[:, 0]]))
    # The totals are right if nothing is missing, and the means if sentences are cut alike.
    counts = len(target) / len(source)
    return float(target.mean() / source.mean() * (counts if 0.85 < counts < 1.18 or len(source) < 10 else 1))


def _paper_lengths(running: tuple[Float64, Float64], rows: range, columns: range, shapes: Int64) -> Float32:
    l1, l2 = sums_before(running[0], rows, shapes[:, 0]), sums_before(running[1], columns, shapes[:, 1])
    return log_match(l1[:, None], l2[None]).astype(np.float32)


def _priors(fitted: Float64, settings: PairingSettings) -> Float64:
    shapes = fitted if settings.fitting else np.append(list(PRIORS.values()), USUAL_SHAPES[PAPER_SHAPES:] / 5)
    priors = np.tile(np.log(shapes[: len(SHAPES) if settings.wide_beads else PAPER_SHAPES]), (STATES, 1))
    return with_passages(priors) if settings.passages else priors
