"""Small systems, and their scores worked out from the definitions."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, permutations, product
from math import log

import numpy as np

from explorer.engine.corpus.casing import Casing
from explorer.engine.corpus.text import Text
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.features import CONTEXT_JUMPS, ORIENTATIONS, PHRASE_TARGET, UNLINKED
from explorer.engine.decoding.processing import Option, Options, Origin
from explorer.engine.decoding.translator import Translator
from explorer.engine.language_model.kneser_ney import estimate
from explorer.engine.language_model.word_classes import learn_classes
from explorer.engine.steps import drain


@dataclass
class Listed:
    """A source of (source words, target words, features). Either side may be empty."""

    entries: list
    features: tuple = (PHRASE_TARGET, UNLINKED)

    def options(self, analysis, known):
        units = [unit.text for unit in analysis.units]
        return Options.of(
            Option(start, start + len(source), tuple(target), features, Origin("phrase", entry=n))
            for n, (source, target, features) in enumerate(self.entries)
            for start in range(len(units) if source else 1)
            if units[start : start + len(source)] == source
        )


def translator_of(source, text, order=3):
    tokenizer, model = Tokenizer(tokenized=True), drain(estimate(Text.of(text), order))
    return Translator(tokenizer, tokenizer, (source,), model, Casing({}, {}, False))


@cache
def random_decoder(seed, length, more_features=()):
    """A system with any weights, negative ones too, and a sentence for it."""
    random = np.random.default_rng(seed)

    def words(letters, least, most):
        return random.choice(list(letters), random.integers(least, most + 1)).tolist()

    features = (PHRASE_TARGET, UNLINKED, *ORIENTATIONS, CONTEXT_JUMPS, *more_features)
    pairs = [(words("abc", 1, 3), words("vwxyz", 1, 2)) for _ in range(18)]
    pairs += [(["a"], []), (["b"], []), ([], ["v"]), ([], ["w", "x"])]
    entries = [(*pair, {f.name: -3 * random.random() for f in features}) for pair in pairs]
    text = [words("vwxyz", 1, 6) for _ in range(15)]
    translator = translator_of(Listed(entries, features), text, random.integers(1, 5))
    if seed % 3:
        classes = drain(learn_classes(Text.of(text)))
        translator = replace(translator, language_model=replace(translator.language_model, classes=classes))
        vars(translator)["_classes"] = classes  # as if the source were a phrase table
    weights = {name: random.normal(0.4, 0.6) for name in translator.names}
    return Decoder(translator, weights), " ".join(words("aabbccq", length, length))


def features_by_definition(translator, lattice, path):
    """Of a path without its edges."""
    totals = dict.fromkeys(translator.names, 0.0)
    segments = [lattice.segment(option) for option in path]
    words = [word for segment in segments for word in segment.words]
    totals["language_model"], totals["words"] = translator.language_model.score(words) * log(10), len(words)
    if "word_classes" in totals:
        model = translator.language_model
        classes = [0, 0, *model.classes.of_words[model.encode(words)], 0]
        totals["word_classes"] = model.classes.gains[classes[:-2], classes[1:-1], classes[2:]].sum(
            dtype=float
        )
    for option in segments:
        totals[
            "insertions" if option.start == option.end else "phrases" if option.words else "deletions"
        ] += 1
        for name in totals.keys() & {"phrase_source", "phrase_target", "unlinked", "unknown"}:
            totals[name] += option.features.get(name, 0)

    size = len(lattice.analysis.units)
    sourced = [(*lattice.spans[n], n) for n in path if lattice.spans[n, 0] < lattice.spans[n, 1]]
    for (start, end, first), (next_start, next_end, second) in pairwise(
        [(-1, 0, None), *sourced, (size, size + 1, None)]
    ):
        totals["distortion"] -= abs(next_start - end)
        kind = "monotone" if next_start == end else "swap" if next_end == start else "jump"
        if kind != "monotone" and second is not None and "context_jumps" in totals:
            totals["context_jumps"] += float(lattice.features[second, lattice.columns["context_jumps"]])
        for option, name in ((second, f"{kind}_previous"), (first, f"{kind}_next")):
            if option is not None:
                totals[name] += float(lattice.features[option, lattice.columns[name]])
    return np.array(list(totals.values()))


def all_paths(lattice):
    """Every segmentation, choice, order and way of inserting, without edges."""
    size, spans = len(lattice.analysis.units), lattice.spans.tolist()
    insertions = [n for n in range(2, len(spans)) if spans[n][0] == spans[n][1]]

    def tilings(start):
        if start == size:
            yield ()
        for n in range(2, len(spans)):
            if spans[n][0] == start < spans[n][1]:
                yield from ((n, *rest) for rest in tilings(spans[n][1]))

    paths = {order for tiling in tilings(0) for order in permutations(tiling)}
    for _ in range((size + 1) // 2):
        paths |= {(*p[:at], n, *p[at:]) for p in paths for at, n in product(range(len(p) + 1), insertions)}
    return paths


def short_sentence(seed):
    return random_decoder(seed, 2 + (seed == 0))


@cache
def features_of_all_paths(seed):
    """Of a `short_sentence`: (paths, features)."""
    decoder, line = short_sentence(seed)
    lattice = decoder.translator.lattice(line)
    return np.array([features_by_definition(decoder.translator, lattice, p) for p in all_paths(lattice)])


@cache
def french():
    """A system small enough to foresee."""
    table = {
        "the": {"le": 0.6, "la": 0.4},
        "red": {"rouge": 1},
        "car": {"voiture": 0.9, "wagon": 0.1},
        "cat": {"chat": 1},
        "parliament": {"parlement": 1},
        "wants": {"veut": 1},
        "to": {"à": 1},
        "try": {"essayer": 1},
        "hot": {"chaud": 1},
        "dog": {"chien": 1},
        "hot dog": {"saucisse": 0.5},
    }
    entries = [
        (s.split(), [t], {"phrase_target": log(p)}) for s, row in table.items() for t, p in row.items()
    ]
    entries += [(["to"], [], {"unlinked": -0.5}), ([], ["le"], {"unlinked": -1})]
    text = [
        "la voiture rouge",
        "le parlement veut essayer",
        "le chat veut la saucisse",
        "le chien veut essayer",
    ]
    translator = translator_of(Listed(entries), [line.split() for line in text * 5])
    return Decoder(translator, {"deletions": -0.5, "insertions": 0, "words": 0, "distortion": 0.1})
