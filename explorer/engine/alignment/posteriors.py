"""One pair under one model: the E-step laid open, and the probability of any alignment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.block import Block
from explorer.engine.alignment.distributions import position_distribution, transition_matrix
from explorer.engine.alignment.expectation import (
    Expectation,
    combine,
    expect,
    fractional_counts,
    translation_probabilities,
)
from explorer.engine.alignment.linking import partners
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.settings import MAX_LENGTH, NULL, Direction
from explorer.engine.arrays import Float32, Float64
from explorer.engine.corpus.text import Bitext
from explorer.engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Posteriors:
    """Lists are indexed by direction, and matrices are (source length, target length).

    An alignment function gives, for each produced word, the position of its partner, or NULL.
    """

    model: Model
    block: Block
    expectations: list[Expectation]
    t: list[Float32]
    t_null: list[Float32]  # (produced length,)
    links: list[Float32]
    null: list[Float32]  # (produced length,)
    counts: list[Float32]  # what the M-step receives
    combined: Float32

    def best(self, direction: Direction) -> list[int]:
        """Each word's likeliest partner, taken by itself."""
        cells = partners(self.block, direction, self.expectations[direction])
        positions = np.divmod(cells, self.combined.shape[1])[direction]
        return [int(position) for position in np.where(cells < 0, NULL, positions)]

    def viterbi(self, direction: Direction) -> list[int]:
        """The likeliest alignment function as a whole."""
        if self.model.kind != "hmm":
            return self.best(direction)
        emissions, transitions = self._log_emissions(direction), self._log_transitions(direction)
        scores = np.append(np.full(len(transitions) - 1, -np.inf), 0)
        origins = []  # for each word and the position after it: the position before, or NULL
        for emission in emissions:
            arrivals = scores[:, None] + transitions
            linked, unlinked = (
                arrivals.max(axis=0) + np.append(emission[:-1], -np.inf),
                scores + emission[NULL],
            )
            origins.append(np.where(linked >= unlinked, arrivals.argmax(axis=0), NULL))
            scores = np.maximum(linked, unlinked)
        position, path = int(np.argmax(scores + transitions[:, -1])), []
        for origin in reversed(origins):
            path.append(NULL if origin[position] == NULL else position)
            position = position if origin[position] == NULL else int(origin[position])
        return path[::-1]

    def probability(self, direction: Direction, alignment: Sequence[int]) -> float:
        """p(alignment | both sentences)."""
        emissions = self._log_emissions(direction)
        joint = emissions[np.arange(len(emissions)), list(alignment)].sum()
        if self.model.kind == "hmm":
            path = [-1, *(position for position in alignment if position != NULL), -1]
            joint += self._log_transitions(direction)[path[:-1], path[1:]].sum()
        return min(1.0, float(np.exp(joint - self.expectations[direction].log_likelihoods[0])))

    def _log_emissions(self, direction: Direction) -> Float64:
        """(produced length, given length + 1) every factor but the jump; NULL is the last column."""
        t = self.t[direction] if direction else self.t[direction].T
        if self.model.kind == "hmm":
            fertility = self.model.fertility(direction, self.block.sides[direction].ids)
            unlinked: Float32 | float = self.model.null_probability
            linked = fertility * (1 - unlinked)
        else:
            places = position_distribution(self.model, direction, *self.combined.shape)
            linked, unlinked = (
                (places if direction else places.T),
                np.maximum(0, 1 - places.sum(axis=direction)),
            )
        with np.errstate(divide="ignore"):
            return np.log(np.column_stack((t * linked, self.t_null[direction] * unlinked)), dtype=np.float64)

    def _log_transitions(self, direction: Direction) -> Float64:
        """(given length + 1, given length + 1); the last row is the start, and the last column the end."""
        classes = self.model.words[direction].jump_classes[self.block.sides[direction].ids]
        transitions = transition_matrix(self.model.estimates[direction].places, classes)
        return np.log(np.roll(transitions, -1, axis=0), dtype=np.float64)


def posteriors(model: Model, bitext: Bitext, pair: int) -> Posteriors:
    shape = len(bitext.source[pair]), len(bitext.target[pair])
    if min(shape) == 0 or max(shape) > MAX_LENGTH:
        raise InputError(
            f"Pair {pair + 1:,} is not aligned: each side must have from 1 to {MAX_LENGTH:,} words."
        )

    def matrices(cells: Sequence[Float32]) -> list[Float32]:
        return [each[: shape[0] * shape[1]].reshape(shape) for each in cells]

    block = Block(bitext, np.array([pair]), model.words)
    t = translation_probabilities(model, block)
    both = [expect(model, block, direction, t[direction].copy()) for direction in Direction]
    links = matrices([each.links for each in both])
    counts = fractional_counts(model, *links)
    t_null = [model.mixtures[direction].null[block.sides[1 - direction].ids] for direction in Direction]
    null = [each.null for each in both]
    return Posteriors(
        model, block, both, matrices(t), t_null, links, null, [counts[0], counts[-1]], combine(*links)
    )
