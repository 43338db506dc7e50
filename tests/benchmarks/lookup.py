"""Look-up decoding beside word tables and phrases, on the Tatoeba test set.

    python -m tests.benchmarks.lookup [words] [lookup] [pud] [refinements] [phrases]

Every system has a language model of all the French training text, and is tuned on the development set with
the same settings and seed. Look-up's model is of that text in the form that its search uses.
"""

import sys
from dataclasses import replace

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.decoding.greedy_search import GreedySearch
from explorer.engine.decoding.processing import Processing
from explorer.engine.lookup.switches import BEYOND_THE_PAPER, PAPER, REFINEMENTS
from explorer.engine.steps import drain
from explorer.formats.text import read_lines
from explorer.project.dictionaries import DICTIONARIES, load_dictionary
from explorer.project.translation import SYSTEM, SYSTEMS, TRANSLATOR, decoder_of
from explorer.project.translation.language_model import CASING, LANGUAGE_MODEL
from explorer.project.translation.lookup import LOOKUP
from tests.benchmarks.systems import evaluate, measure, tatoeba
from tests.benchmarks.translation import each_left_out
from tests.shared_data import DATA

FILES = ("en-fr-enwiktionary.dsl.dz", "fr-en-enwiktionary.txt.gz", "wikipedia-titles.en-fr.tsv.gz")
NO_SEARCH = frozenset(kind.name for kind in GreedySearch.switches)


class Without(Processing):
    """Keeps stages switched off while the weights are tuned."""

    def __init__(self, processing, off):
        self.processing, self.off = processing, off

    def before(self, tokens, off):
        return self.processing.before(tokens, off | self.off)

    def after(self, analysis, segments, off):
        return self.processing.after(analysis, segments, off | self.off)


def show(name, bleu, chrf, *_):
    print(f"| {name} | {bleu:.2f} | {chrf:.2f} |", flush=True)


def show_tuned(name, task, project):
    result = measure(task, project, seeds=(1,))
    show(name, result.bleu[0], result.chrf[0])


def trained_on(pairs, system, whole):
    """A system that learns its translations from the first pairs only."""
    project = (tatoeba(pairs) if pairs else whole).project.with_input(SYSTEM, system)
    for stage in (LANGUAGE_MODEL, CASING):
        project = project.with_built(project.built(stage, whole.project[stage]))
    return project


def words(task, dictionaries):
    for system in ("ibm1", "ibm2"):
        for pairs in (1000, 10_000, None):
            name = f"{SYSTEMS[system].title}, {pairs or len(task.project.corpus):,} pairs"
            show_tuned(name, task, trained_on(pairs, system, task))


def lookup(task, dictionaries):
    project = built(task, dictionaries)
    translator = project[TRANSLATOR]
    stages = [switch.name for switch in (*PAPER, *REFINEMENTS)]
    show("Look-up, bare gloss", *evaluate(project, task.test, NO_SEARCH | set(stages)))
    for done, name in enumerate(["mutations", *stages]):
        partial = replace(translator, processing=Without(translator.processing, frozenset(stages[done:])))
        for stage in (LOOKUP, TRANSLATOR):
            project = project.with_built(project.built(stage, partial))
        show_tuned(f"+ {name}", task, project)
    show("Look-up, in full but not tuned", *evaluate(project, task.test))
    show("Look-up, all processing but no mutations", *evaluate(project, task.test, NO_SEARCH))


def pud_test():
    """News and Wikipedia. The rules were developed on the first 500 sentences, so these are the others."""
    mark, sides = "# text = ", []
    for language in ("en", "fr"):
        lines = read_lines(DATA / "ud" / f"{language}_pud-ud-test.conllu.gz")
        sides.append([line.removeprefix(mark) for line in lines if line.startswith(mark)][500:])
    return drain(tokenize_corpus(*sides, ("en", "fr")))


def built(task, dictionaries):
    project = task.project.with_input(SYSTEM, "lookup").with_input(DICTIONARIES, dictionaries)
    return drain(project.build(TRANSLATOR))


def refinements(task, dictionaries):
    decoder = decoder_of(built(task, dictionaries))
    for name, test in (("Tatoeba", task.test), ("PUD", pud_test())):
        for without, *figures in each_left_out(decoder, test, [each.name for each in decoder.refinements]):
            print(f"| {name}, {without} | {' | '.join(figures)} |", flush=True)


def pud(task, dictionaries):
    project = built(task, dictionaries)
    for name, each in (("PUD", pud_test()), ("Tatoeba", task.test)):
        show(f"{name}, the paper's method, not tuned", *evaluate(project, each, BEYOND_THE_PAPER))
        show(f"{name}, with our refinements, not tuned", *evaluate(project, each))


def phrases(task, dictionaries):
    for pairs in (10_000, None):
        project, name = (
            trained_on(pairs, "phrases", task),
            f"Phrases, {pairs or len(task.project.corpus):,} pairs",
        )
        show_tuned(name, task, project)
        show_tuned(f"{name}, with the dictionaries", task, project.with_input(DICTIONARIES, dictionaries))


if __name__ == "__main__":
    task = tatoeba()
    task = task._replace(project=drain(task.project.build(LANGUAGE_MODEL, CASING)))
    dictionaries = tuple(
        drain(load_dictionary(DATA / "dictionaries" / name, task.project.corpus)) for name in FILES
    )
    print("| System | BLEU | chrF |\n| --- | --- | --- |")
    for part in (words, lookup, pud, refinements, phrases):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(task, dictionaries)
