"""The scene is everything that the Alignment view shows of one pair."""

from dataclasses import replace

import numpy as np

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.evaluation import Case, classic_cases
from explorer.engine.alignment.links.links import Cell, Links
from explorer.engine.alignment.links.terms import with_terms, without_lone_tags
from explorer.engine.alignment.second_pass.reasons import PairDecision
from explorer.engine.alignment.settings import Direction
from explorer.engine.alignment.training import LITTLE_EVIDENCE
from explorer.engine.arrays import Int64
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import COMPARED, CORRECTIONS, GOLD, LINKED_TERMS, why_left_out
from explorer.project.alignment.teaching import TAUGHT_ALIGNMENT, TEACHING
from explorer.project.state import Project
from explorer.ui.pictures.directions import given_first
from explorer.ui.pictures.matrix import sentences_of

_DOUBTFUL = 0.15, 0.7  # the probabilities that the model is least sure of
_SHADES = "The deeper a cell, the likelier that its two words translate each other."
CASE_NAMES = {
    Case.REORDERING: "Reordering",
    Case.ONE_TO_MANY: "One-to-many",
    Case.DROPPED: "Dropped words",
    Case.INSERTED: "Inserted words",
}


class AlignmentScene:
    def __init__(self, project: Project, taught: Project, pair: int, direction: Direction | None) -> None:
        """Lays a pair open. Until the `taught` project has linked every pair, this one is linked alone."""
        if reason := why_left_out(project, pair):
            raise InputError(reason)
        corpus, taught = project.corpus, drain(taught.build(TEACHING))
        teaching, whole = taught[TEACHING], taught.get(TAUGHT_ALIGNMENT)
        aligned = replace(teaching, alignment=whole) if whole else drain(teaching.relinked([pair]))
        alignment, places = aligned.alignment, drain(aligned.with_terms(project[LINKED_TERMS], [pair])).places
        self.pair, self.settings, self.score = pair, project[LINK_SETTINGS], float(alignment.scores[pair])
        self.source, self.target = sentences_of(corpus, pair)
        self.spans = [side.spans(pair) for side in corpus.sides]  # of each side's words in its line

        modelled = alignment.links(self.settings.kind, self.settings.threshold, np.array([pair]))
        own = corpus.bitext.select([pair])
        links = with_terms(without_lone_tags(modelled, own), {0: places[pair]} if places else {})
        self.links = links[0]  # the model's and the glossary's, without corrections
        self.overruled = {*modelled[0]} ^ {*self.links}  # by the glossary, or for joining a tag and a word
        self.forward, self.reverse = alignment.forward[pair], alignment.reverse[pair]
        self.cases = Case(int(classic_cases(links, own)[0]))

        self.decision = decision = PairDecision(teaching.second, corpus.bitext, pair)
        self.posteriors = found = decision.posteriors
        self.has_second_pass = not decision.second.is_idle
        if self.has_second_pass:
            _ = decision.considered, decision.features  # Here, so that a click on a cell need not wait.
        self.probabilities = found.combined  # (source, target) those that the links are chosen by
        if self.has_second_pass or decision.second.doubts:
            self.probabilities = alignment.matrix(pair, found.combined.shape)
        is_doubtful = (self.probabilities >= _DOUBTFUL[0]) & (self.probabilities < _DOUBTFUL[1])
        self.doubtful: list[Cell] = [(i, j) for i, j in np.argwhere(is_doubtful).tolist()]  # linked or not
        guesses = sum(found.trust.item(cell) < 0.5 for cell in modelled[0]) if decision.second.doubts else 0
        self.is_guessed = 2 * guesses > len(modelled[0])  # Little but word order speaks for its links.

        self.direction = direction  # the one that is read as a function
        self.likeliest = [] if direction is None else found.steps[direction].viterbi()
        gold, compared = project[GOLD], project[COMPARED]
        self.sure_gold = _row(gold.pairs, gold.sure, pair) if gold else []
        possible = _row(gold.pairs, gold.possible, pair) if gold else []
        self.possible_gold = [cell for cell in possible if cell not in self.sure_gold]
        self.compared = _row(compared.pairs, compared.links, pair) if compared else []

    @property
    def caption(self) -> str:
        if self.direction is None:
            return LITTLE_EVIDENCE if self.is_guessed else _SHADES
        given, produced = given_first(self.direction, self.source.language, self.target.language)
        line = "row" if self.direction else "column"
        return (
            f"Each {produced} word picks one {given} word, or NULL, so each {line} sums to 1. "
            f"Drag a link along its {line}, and watch the probability."
        )

    def likeliest_partner(self, source_word: int) -> int:
        return int(self.posteriors.links[Direction.REVERSE][source_word].argmax())

    def current_links(self, project: Project) -> Correction:
        """Gives the user's links, if the pair is corrected, or else the model's."""
        return correction_of(project, self.pair) or Correction(self.pair, tuple(self.links), ())


def correction_of(project: Project, pair: int) -> Correction | None:
    return next((correction for correction in project[CORRECTIONS] if correction.pair == pair), None)


def _row(pairs: Int64, links: Links, pair: int) -> list[Cell]:
    rows = np.flatnonzero(pairs == pair)
    return links[int(rows[0])] if len(rows) else []
