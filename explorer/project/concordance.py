"""Looks a phrase up in a project, for the window, the `find` command and `explorer.find`."""

from dataclasses import dataclass
from itertools import islice

from explorer.engine.errors import InputError
from explorer.engine.phrases.concordance import Concordance, concordance_of
from explorer.engine.steps import Steps
from explorer.project.alignment.links import LINKS
from explorer.project.state import Project


@dataclass(frozen=True)
class Found:
    translation: str  # as it is usually typed
    count: int
    examples: list[tuple[str, str]]  # source and target sentences


def look_up(project: Project, typed: str, side: int | None = None) -> Steps[Concordance]:
    """Makes the concordance of a word or phrase from the project's links, which are built if need be."""
    project = yield from project.build(LINKS)
    return concordance_of(project.corpus, project[LINKS].links, typed, side)


def query_of(source: str | None, target: str | None) -> tuple[str, int]:
    """Gives the one text that was asked for, and its side."""
    typed = source or target
    if not isinstance(typed, str) or not typed.strip() or None not in (source, target):
        raise InputError("Give a word or phrase to find, of either the source or the target.")
    return typed, int(source is None)


def translations_in(concordance: Concordance, examples: int) -> list[Found]:
    """Lists the translations, each with some different sentence pairs."""
    found = []
    for each in concordance.translations:
        pairs = dict.fromkeys(map(concordance.corpus.lines, concordance.pairs[each.rows].tolist()))
        found.append(Found(each.text, len(each.rows), list(islice(pairs, examples))))
    return found
