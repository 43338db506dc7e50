"""A small system to tune, and n-best lists on disk."""

from dataclasses import replace
from functools import cache

from explorer.engine.steps import drain
from explorer.engine.tuning.settings import CAUTIOUS
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.resources import SAMPLE
from explorer.project.state import Project
from explorer.project.translation import TRANSLATOR, WEIGHTS
from explorer.project.tuning import TUNING_SETTINGS
from tests.engine.tuning.pools import made_up


def sample_part(name, pairs):
    return drain(import_corpus([SAMPLE / name], ImportOptions(tokenized=False, limit=pairs))).corpus


@cache
def trained():
    """Its weights drop too many words, so that tuning has something to find whatever the defaults are."""
    project = Project(sample_part("train.tsv", 300)).with_input(WEIGHTS, {"phrases": {"deletions": 3.0}})
    project = project.with_input(TUNING_SETTINGS, replace(CAUTIOUS, candidates=20, rounds=2))
    return drain(project.build(TRANSLATOR))


def write_part(folder, name, pairs):
    lines = (SAMPLE / name).read_text(encoding="utf-8").splitlines(keepends=True)
    (folder / name).write_text("".join(lines[: pairs + 1]), encoding="utf-8")
    return folder / name


def write_lists(folder, **options):
    """An n-best list that was made with all weights at 1, and its references."""
    lists, scorer = made_up(0, **options)
    rows = zip(lists.sentences, lists.texts, lists.features.round(4), strict=True)
    lines = (f"{n} ||| {text} ||| f= {' '.join(map(str, row))} ||| {row.sum()}\n" for n, text, row in rows)
    (folder / "nbest").write_text("".join(lines))
    (folder / "reference").write_text("\n".join(scorer.references[0]) + "\n")
    return folder / "nbest", folder / "reference"
