"""What tuning gains on test sets, and what each of its refinements buys.

    python -m tests.benchmarks.tuning [gains] [refinements] [lists]

Each system is trained once. The settings were chosen on other pairs, held out of the training text.
"""

import sys
from dataclasses import replace
from functools import cache
from statistics import mean

import numpy as np

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.steps import drain
from explorer.engine.switches import switched_on, with_only
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.pool import merge
from explorer.engine.tuning.refinements import refined_optimise
from explorer.engine.tuning.settings import CAUTIOUS, OCH, THOROUGH
from explorer.formats.text import read_lines
from explorer.project.dictionaries import DICTIONARIES, load_dictionary
from explorer.project.state import Project
from explorer.project.translation import SYSTEM, TRANSLATOR, WEIGHTS
from explorer.project.tuning import DEVELOPMENT, TUNING, TUNING_SETTINGS, tune_project
from explorer.project.tuning.imported_lists import import_lists
from tests.benchmarks.systems import Task, europarl, evaluate, long_europarl, tatoeba, timed
from tests.shared_data import DATA


def corpus_of(pairs, languages, tokenized):
    return drain(tokenize_corpus(*map(list, zip(*pairs, strict=True)), languages, tokenized))


def hansards():
    sides = (read_lines(DATA / "hansards" / f"train-100k.{each}.gz") for each in ("fr", "en"))
    pairs = list(zip(*sides, strict=True))
    late = list({fr: en for fr, en in pairs[70_000::7] if 4 <= len(fr.split()) <= 25}.items())
    train, dev, test = (
        corpus_of(each, ("fr", "en"), True) for each in (pairs[:10_000], late[:500], late[-1000:])
    )
    return Task(Project(train), dev, test)


def software(language):
    train, test = (
        [line.split("\t") for line in read_lines(DATA / "software" / f"en-{language}.{part}.tsv.gz")]
        for part in ("train", "test")
    )
    parts = [pair for n, pair in enumerate(train) if n % 20], train[::20], test
    train, dev, test = (corpus_of(each, ("en", language), False) for each in parts)
    return Task(Project(train), dev, test)


SYSTEMS = {
    "Tatoeba, 3,000": (lambda: tatoeba(3000), "phrases"),
    "Tatoeba, all": (tatoeba, "phrases"),
    "Europarl, 10,000": (lambda: europarl(10_000), "phrases"),
    "Long Europarl, 10,000": (lambda: long_europarl(10_000), "phrases"),
    "Hansards, 10,000": (hansards, "phrases"),
    "French messages": (lambda: software("fr"), "phrases"),
    "Thai messages": (lambda: software("th"), "phrases"),
    "IBM 1, Tatoeba, 1,000": (lambda: tatoeba(1000), "ibm1"),
    "IBM 2, Europarl, 10,000": (lambda: europarl(10_000), "ibm2"),
    "Look-up, Tatoeba": (lambda: tatoeba(10_000), "lookup"),
}
# The system, the pairs to tune on, and whether every weight starts at 1 in place of its default.
MIXES = [
    ("Tatoeba, 3,000", 100, False),
    ("Tatoeba, 3,000", 100, True),
    ("Tatoeba, all", 1000, False),
    ("Europarl, 10,000", 100, False),
    ("Europarl, 10,000", 513, False),
    ("Europarl, 10,000", 300, True),
    ("Long Europarl, 10,000", 300, False),
    ("Hansards, 10,000", 500, False),
    ("French messages", 200, False),
    ("Thai messages", 100, False),
    ("IBM 1, Tatoeba, 1,000", 1000, False),
    ("IBM 2, Europarl, 10,000", 513, False),
    ("Look-up, Tatoeba", 200, False),
]


@cache
def trained(name):
    load, system = SYSTEMS[name]
    task = load()
    project = task.project.with_input(SYSTEM, system)
    if system == "lookup":
        path = DATA / "dictionaries" / "en-fr-enwiktionary.dsl.dz"
        project = project.with_input(DICTIONARIES, (drain(load_dictionary(path, project.corpus)),))
    return task._replace(project=drain(project.build(TRANSLATOR)))


@cache
def untuned(name, pairs, is_level):
    """The project to tune, and its test BLEU."""
    project, dev, test = trained(name)
    if is_level:
        project = project.with_input(
            WEIGHTS, {project[SYSTEM]: dict.fromkeys(project[TRANSLATOR].names, 1.0)}
        )
    lines, languages = (
        (dev.source.lines[:pairs], dev.target.lines[:pairs]),
        (dev.source.language, dev.target.language),
    )
    dev = drain(tokenize_corpus(*lines, languages, dev.target.tokenizer.tokenized))
    return project.with_input(DEVELOPMENT, dev), evaluate(project, test)[0]


@cache
def tuned(mix, settings):
    """The gain in test BLEU, the CPU seconds of tuning, and the gain that tuning reports."""
    project, before = untuned(*mix)
    project, seconds = timed(tune_project(project.with_input(TUNING_SETTINGS, settings), seed=1))
    return evaluate(project, trained(mix[0]).test)[0] - before, seconds, project[TUNING].validation(project)


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def title_of(mix):
    return f"{mix[0]}{', from weights of 1' * mix[2]}; {mix[1]:,}"


def gains():
    show("System; pairs to tune on", "Untuned", "Gain", "Reported", "CPU s")
    for mix in MIXES:
        gain, seconds, found = tuned(mix, CAUTIOUS)
        reported = f"{found.gain:+.2f} ± {found.error:.2f}" if found and found.share else "none"
        show(title_of(mix), f"{untuned(*mix)[1]:.2f}", f"{gain:+.2f}", reported, f"{seconds:.1f}")


def refinements():
    mixes, ours = [MIXES[n] for n in (0, 1, 3, 5)], switched_on(CAUTIOUS)
    methods = {"Ours": CAUTIOUS} | {f"Without {n}": with_only(CAUTIOUS, ours - {n}) for n in sorted(ours)}
    show("Gain in test BLEU", *map(title_of, mixes), "CPU s")
    for name, settings in (methods | {"Och's, up to 8 rounds": replace(OCH, rounds=8)}).items():
        found = [tuned(mix, settings) for mix in mixes]
        show(name, *(f"{each[0]:+.2f}" for each in found), f"{sum(each[1] for each in found):.1f}")


def lists():
    """`mert` aims at its own list, so its refinements are judged there. They were chosen on Moses's."""
    tuning = drain(untuned("Europarl, 10,000", 200, False)[0].build(TUNING))[TUNING]
    folder = DATA / "moses" / "nbest-100x100"
    moses = drain(import_lists(folder / "nbest.txt.gz", [folder / "reference.lc.en"]))
    starts = [
        (tuning.run.pool, tuning.run.rounds[0].weights, 3),
        (drain(merge(None, moses.file.lists, moses.scorer(Metric.BLEU))), moses.file.weights, 5),
    ]

    def reached(pool, weights, seeds, on):
        settings = (replace(with_only(THOROUGH, on), seed=seed) for seed in range(seeds))
        ascents = (refined_optimise(pool, weights, np.zeros(len(weights), bool), each) for each in settings)
        return f"{mean(drain(each).end.score for each in ascents):.2f}"

    show("Mean BLEU in the lists", "Europarl, three seeds", "Moses's, five seeds")
    for on in ([], ["random_directions"], ["scaled_directions"], ["random_directions", "scaled_directions"]):
        show(" and ".join(on) or "axes only", *(reached(*start, on) for start in starts))


if __name__ == "__main__":
    drain(tune_project(untuned(*MIXES[1])[0]))  # Compiling the kernels is not what is timed.
    for part in (gains, refinements, lists):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
