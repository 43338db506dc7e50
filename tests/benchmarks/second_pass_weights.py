"""Learns the networks that explorer/engine/alignment/second_pass/weights.json lacks, and adds them.

    python -m tests.benchmarks.second_pass_weights

Run tests.benchmarks.encoder_tuning first. The network for the tuned encoder learns each language from an
encoder that was tuned without it, as a user's languages are. German is never learnt from.
"""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from explorer.engine.alignment.links.corrections import Gold, as_corrections
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.second_pass.features import FEATURES
from explorer.engine.alignment.second_pass.network import CONSTANT, UNITS, WEIGHTS_FILE, SecondPass, mirror
from explorer.engine.alignment.second_pass.teaching import Examples
from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.alignment.training import train
from explorer.engine.arrays import offsets_of
from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.encoder.similarities import word_similarities
from explorer.engine.steps import drain
from explorer.formats.encoder_folder import read_tuning
from explorer.formats.links.reading import read_links
from explorer.formats.text import read_lines, stream_lines
from explorer.project.alignment.encoder import DEFAULT_ENCODER, MINILM, download_encoder, load_encoder
from tests.shared_data import DATA

LANGUAGES = {"ro": "Romanian", "ja": "Japanese", "cs": "Czech", "fr": "Hansards, 10,000"}
FIRST = 105  # Corrections are taken from these pairs, and the rest are scored.

# Without the encoder, and with it
PAIRS, PENALTIES, LIKELIHOODS = (FIRST, 248), (4.0, 8.0), (0.05, 0.2)
CONVENTIONS = 0, 1  # whether each language has weights of its own while learning, to take up its conventions
SHARPNESS, ITERATIONS = 2.0, 100
# These let the network tell one language from another, and learn each one's conventions in place of evidence.
UNUSED = ("link_rate", "long", "punctuation")


def tuning_without(language):
    return Path("build") / f"encoder-without-{language}.npz"


@dataclass
class GoldSet:
    """The gold pairs come first in the corpus, and the trial pairs next."""

    language: str
    until: int | None = 600  # the last pair to encode, and to report on
    more: int = 10_000  # pairs of the Hansards

    def __post_init__(self):
        is_hansards = self.language == "fr"
        folder = DATA / ("hansards" if is_hansards else f"gold/en-{self.language}")
        parts = ["gold", "trial"][: 1 + is_hansards]
        files = [drain(read_links(folder / f"{part}.links")) for part in parts]
        self.sure, self.possible = (
            Links.joined([getattr(f, kind) for f in files]) for kind in ("sure", "possible")
        )
        self.lines = [
            [line for part in parts for line in read_lines(folder / f"{part}.{code}")]
            + list(islice(stream_lines(folder / f"train-100k.{code}.gz"), self.more) if is_hansards else ())
            for code in ("en", self.language)
        ]
        self.corpus = drain(tokenize_corpus(*self.lines, tokenized=True))
        self.reported = np.arange(len(files[0]))[FIRST : self.until]
        self.trial = np.arange(len(files[0]), len(self.sure))

    def gold(self, pairs):
        return Gold(pairs, self.sure.select(pairs), self.possible.select(pairs))

    @cached_property
    def alignment(self):
        return drain(train(self.corpus.bitext, AlignmentSettings()))

    @cached_property
    def encoder(self):
        """Gives the default encoder, as it would be had it not been tuned on this language."""
        drain(download_encoder())
        if self.language not in LANGUAGES:
            return drain(load_encoder())
        encoder = drain(load_encoder(MINILM))
        return replace(encoder, tuned=encoder.transformer.changed(read_tuning(tuning_without(self.language))))

    @cached_property
    def similarities(self):
        """Only the gold pairs are encoded, since no pair's links depend on another's similarities."""
        lines = (each[: len(self.sure)][: self.until] for each in self.lines)
        return drain(word_similarities(self.encoder, drain(tokenize_corpus(*lines, tokenized=True))))

    def examples(self, encoded):
        second = SecondPass(self.alignment.model, {}, self.similarities if encoded else None, {"": ()})
        corrections = as_corrections(self.gold(np.r_[: PAIRS[encoded], self.trial]))
        return Examples.of(second, self.corpus.bitext, corrections, second.openings)


def networks_without(sets):
    """Learns networks by (language, whether with the encoder) from the other languages. German has ours."""
    examples = {(each, encoded): sets[each].examples(encoded) for each in LANGUAGES for encoded in (0, 1)}
    return {
        (language, encoded): learn([examples[other, encoded] for other in LANGUAGES if other != language])
        for language, encoded in examples
    }


def learn(example_sets):
    """Fits half a network, as `Network.mirrored` takes it, to several languages at once."""
    names = list(FEATURES)[: example_sets[0].features.shape[1]]
    used = [name for name in names if not name.endswith(UNUSED)]
    penalty, likelihood, conventions = (
        each["alike" in names] for each in (PENALTIES, LIKELIHOODS, CONVENTIONS)
    )
    cells = np.vstack([examples.features for examples in example_sets])
    x = np.vstack([cells[:, [names.index(name) for name in each]] for each in (used, map(mirror, used))])
    mean = x.mean(axis=0)
    x = np.column_stack((x - mean, np.ones(len(x), np.float32)))
    # Each language counts alike, but a point of AER counts for more where there are few to lose.
    shares = [2000 / each.sure.sum() * (0.3 / each.error_rate(each.log_odds)) ** 0.5 for each in example_sets]
    cuts, half = offsets_of([len(each.pairs) for each in example_sets])[1:-1], UNITS // 2
    centred = np.split(conventions * np.column_stack((cells - cells.mean(axis=0), x[: len(cells), -1])), cuts)
    sizes = [x.shape[1] * (1 + half), half, len(centred) * (len(names) + 1)]

    def parts(point):
        table, output, own = np.split(point, np.cumsum(sizes)[:-1])
        return table.reshape(-1, 1 + half), output, own.reshape(len(centred), -1)

    def loss(point):
        table, output, own = parts(point.astype(np.float32))
        fed = x @ table
        units = np.maximum(fed[:, 1:], 0)
        added = np.split((fed[:, 0] + units @ output).reshape(2, -1).sum(axis=0), cuts)
        value, slopes = penalty / 2 * point @ point, []
        for n, each in enumerate(example_sets):
            part, slope = each.loss(each.log_odds + added[n] + centred[n] @ own[n], likelihood, SHARPNESS)
            value += shares[n] * part
            slopes.append((shares[n] * slope).astype(np.float32))
        twice = np.concatenate(slopes * 2)
        back = np.column_stack((twice, (units > 0) * output * twice[:, None]))
        gradients = (x.T @ back).ravel(), twice @ units, *map(np.matmul, slopes, centred)
        return value, np.concatenate(gradients) + penalty * point

    start = np.pad(np.random.default_rng(0).normal(0, 0.2, sum(sizes[:2])), (0, sizes[2]))
    point = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x
    table, output, _ = parts(point)
    table[-1] -= mean @ table[:-1]
    rows = zip([*used, CONSTANT, "output"], [*table, output], strict=True)
    return {name: (row.round(3) + 0.0).tolist() for name, row in rows}


def write(networks):
    """Writes a line for each feature."""
    text = json.dumps(networks).replace('{"', '{\n"').replace(', "', ',\n"').replace("}", "\n}")
    WEIGHTS_FILE.write_text(f"{text}\n", encoding="utf-8")


def main():
    networks, sets = json.loads(WEIGHTS_FILE.read_bytes()), [GoldSet(language) for language in LANGUAGES]
    for name, encoded in (("no encoder", False), (DEFAULT_ENCODER, True)):
        if name not in networks:
            networks[name] = learn([each.examples(encoded) for each in sets])
    write(networks)


if __name__ == "__main__":
    main()
