"""The `figure` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import print_lines, with_progress
from explorer.cli.project_argument import ProjectPath
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.formats.svg_figure import figure_lines
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import EXCLUDED, LINKED_TERMS, why_left_out
from explorer.project.alignment.teaching import TEACHING
from explorer.project.storage.assembly import open_for


def figure(
    pair: Annotated[int, typer.Argument(help="The pair's number, from 1.")], path: ProjectPath
) -> None:
    """Prints a pair's alignment matrix as SVG."""
    print_lines(with_progress(_lines(path, pair - 1)))


def _lines(path: Path, row: int) -> Steps[Iterator[str]]:
    project = yield from open_for(TEACHING, path, lines=False)
    corpus, settings = project.corpus, project[LINK_SETTINGS]
    if not 0 <= row < len(corpus):
        raise InputError(f"{path}: has no pair {row + 1}: its pairs are numbered from 1 to {len(corpus):,}.")
    project = yield from project.build(TEACHING)
    if reason := why_left_out(project, row):
        raise InputError(reason)
    relinked = yield from project[TEACHING].relinked([row])
    aligned = yield from relinked.with_terms(project[LINKED_TERMS], [row])
    links = [] if row in project[EXCLUDED] else aligned.links(settings.kind, settings.threshold)[row]
    source, target = corpus.source.tokens.words(row), corpus.target.tokens.words(row)
    return figure_lines(source, target, links, aligned.alignment.matrix(row, (len(source), len(target))))
