"""A cell's log-odds are the model's, plus what a small network adds, plus what corrections have taught."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from explorer.engine.alignment.model import Model
from explorer.engine.alignment.models.refinements.agreement import Cells
from explorer.engine.alignment.second_pass.features import (
    FEATURES,
    NARROW,
    SIDES,
    WIDE,
    WITHOUT_ENCODER,
    Openings,
)
from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.encoder.similarities import Similarities

UNITS = 16
CONSTANT = "constant"  # a feature that is always 1
DOUBT = 0.03  # No posterior is believed to be nearer than this to 0 or 1.

# `python -m tests.benchmarks.second_pass_weights` writes it. Stored models rely on the networks that it has.
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
Weights = Mapping[str, Sequence[float]]  # half a network, as `Network.mirrored` takes it

# What corrections can teach about one word, with the features that each habit's weight multiplies
HABITS = {
    "linked": (),
    "joins_next": ("next", "second_next"),
    "joins_previous": ("previous", "second_previous"),
}
PAIR = "pair"

# Weights by a feature's name, by "source.HABIT<tab>word" or "target.HABIT<tab>word", or by
# "pair<tab>word<tab>word". They name words and not ids, so they serve any text.
Taught = dict[str, float]


@cache
def learnt_weights(encoder: str | None) -> Weights:
    """Reads the weights for use without an encoder, or with one. A tuned encoder has its own."""
    networks: dict[str, Weights] = json.loads(WEIGHTS_FILE.read_bytes())
    return networks["no encoder"] if encoder is None else networks.get(encoder, networks["any encoder"])


def first_opinion(posterior: Float64) -> Float64:
    """Gives the log-odds that the second pass starts from."""
    believed = DOUBT + (1 - 2 * DOUBT) * posterior
    return np.log(believed / (1 - believed))


def logistic(log_odds: Cells) -> Cells:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), log_odds.dtype)


def values_at(keys: Int32 | Int64, values: Cells, wanted: Int32 | Int64) -> Cells:
    """Looks values up by their rising keys, with 0 for a key that is not there."""
    places = np.searchsorted(keys, wanted)
    return np.where(np.append(keys, -1)[places] == wanted, np.pad(values, (0, 1))[places], 0)


def mirror(name: str) -> str:
    """Names the same feature of the other word."""
    side, _, rest = name.partition(".")
    return f"{SIDES[1 - SIDES.index(side)]}.{rest}" if rest else name


@dataclass(frozen=True, eq=False)
class Network:
    """It has one layer of rectified units, and a direct path. The last feature is the constant."""

    hidden: Float64  # (features + 1, UNITS)
    output: Float64  # (UNITS,)
    direct: Float64  # (features + 1,)

    @staticmethod
    def mirrored(weights: Weights, size: int, strength: float) -> "Network":
        """Makes the network for the first `size` features from one half of it.

        A feature's weights are the direct one, then one for each of half the units, and "output" has those
        units' own. The other half sees the sides swapped, so it does not matter which language is the source.
        """
        names, nothing = [*list(FEATURES)[:size], CONSTANT], (0.0,) * (1 + UNITS // 2)
        half = np.array([weights.get(name, nothing) for name in names])
        other = np.array([weights.get(mirror(name), nothing) for name in names])
        output, direct = np.tile(weights.get("output", nothing[1:]), 2), half[:, 0] + other[:, 0]
        return Network(np.hstack((half[:, 1:], other[:, 1:])), strength * output, strength * direct)

    def added(self, features: Float64) -> Float64:
        """Gives what each of a cell's (features,) adds, and last the constant's part: (features + 1,).

        A unit's change from its resting value is shared among the features in proportion to what they fed it,
        as by DeepLIFT's rescale rule (Shrikumar, Greenside and Kundaje 2017), so the parts sum exactly.
        """
        resting, fed = self.hidden[-1], features @ self.hidden[:-1]
        change = np.maximum(resting + fed, 0) - np.maximum(resting, 0)
        slopes = np.divide(change, fed, out=np.zeros(UNITS), where=fed != 0)
        parts = features * (self.direct[:-1] + self.hidden[:-1] @ (slopes * self.output))
        return np.append(parts, self.direct[-1] + np.maximum(resting, 0) @ self.output)


def habit_values(features: Float64, side: int) -> Float64:
    """Gives what the weights of one side's word multiply: (cells, features) to (cells, HABITS)."""
    columns = ([list(FEATURES).index(f"{SIDES[side]}.{name}") for name in each] for each in HABITS.values())
    return np.column_stack([features[:, each].sum(axis=1) + (not each) for each in columns])


@dataclass(frozen=True, eq=False)
class SecondPass:
    """All that decides a cell, for one model and one corpus."""

    model: Model
    taught: Taught = field(default_factory=dict)
    similarities: Similarities | None = None
    # Other weights than those that come with the product, to score them on languages that they have not seen
    trial: Weights | None = None

    @property
    def is_idle(self) -> bool:
        """Whether the model's posteriors stand, since there is no network and nothing taught."""
        return not (self.model.links_one_to_many or self.taught)

    @property
    def doubts(self) -> bool:
        """Whether probabilities are held back where other pairs give little evidence."""
        return self.model.settings.evidence and not self.similarities

    @property
    def doubts_teaching(self) -> bool:
        """Whether probabilities are held back because corrections have changed the odds of every cell."""
        return self.model.settings.evidence and CONSTANT in self.taught

    @property
    def names(self) -> list[str]:
        return list(FEATURES)[: None if self.similarities else WITHOUT_ENCODER]

    @property
    def openings(self) -> Openings:
        """Says which cells are considered. What was taught of a few words must not open cells everywhere."""
        return WIDE if CONSTANT in self.taught or self.similarities else NARROW

    @cached_property
    def network(self) -> Network:
        """Gives the network. It was learnt on prose, so it fades where a few words come again and again."""
        own = self.trial or learnt_weights(self.similarities.encoder if self.similarities else None)
        strength = self.model.links_one_to_many * min(words.usage.variety for words in self.model.words)
        return Network.mirrored(own, len(self.names), strength)

    @cached_property
    def by_feature(self) -> Float64:
        """Gives the taught weight of each feature, and of the constant: (features + 1,)."""
        return np.array([self.taught.get(name, 0.0) for name in (*self.names, CONSTANT)])

    @cached_property
    def habits(self) -> list[Float32]:
        """Gives each side's (words, HABITS) taught weights."""
        found = [np.zeros((len(words), len(HABITS)), np.float32) for words in self.model.words]
        for side, vocabulary in enumerate(self.model.vocabularies):
            columns = {f"{SIDES[side]}.{habit}": n for n, habit in enumerate(HABITS)}
            for key, weight in self.taught.items():
                name, _, word = key.partition("\t")
                if name in columns and word in vocabulary.index:
                    found[side][vocabulary.index[word], columns[name]] = weight
        return found

    def pair_weights(self, source: Int32, target: Int32) -> Float64:
        """Looks up the taught weights of some word pairs, by their ids."""
        return values_at(*self._pairs, source.astype(np.int64) << 32 | target)

    @cached_property
    def _pairs(self) -> tuple[Int64, Float64]:
        (source, target), known = (vocabulary.index for vocabulary in self.model.vocabularies), {}
        for key, weight in self.taught.items():
            name, *words = key.split("\t")
            if name == PAIR and len(words) == 2 and words[0] in source and words[1] in target:
                known[source[words[0]] << 32 | target[words[1]]] = weight
        return np.array(sorted(known), np.int64), np.array([known[key] for key in sorted(known)])
