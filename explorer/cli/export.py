"""The `export` command."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from explorer.cli.console import print_lines, with_progress
from explorer.cli.project_argument import ProjectPath
from explorer.engine.steps import Steps
from explorer.formats.alignment_exports import lexicon_lines, offset_lines
from explorer.formats.links.pharaoh import format_links
from explorer.formats.moses.arpa import arpa_lines
from explorer.formats.moses.nbest import weight_lines
from explorer.formats.moses.phrase_table import phrase_table_blocks
from explorer.project.alignment.links import LINKS
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.state import Stage
from explorer.project.storage.assembly import open_for
from explorer.project.translation import SYSTEM, SYSTEMS, TRANSLATOR, table_of, weights_of


class What(StrEnum):
    LINKS = "links"
    OFFSETS = "offsets"
    LEXICON = "lexicon"
    PHRASES = "phrases"
    LM = "lm"
    WEIGHTS = "weights"


_STAGES: dict[What, Stage[Any]] = {What.LINKS: LINKS, What.OFFSETS: LINKS, What.LEXICON: ALIGNMENT}


def export(what: Annotated[What, typer.Argument(help="What to print.")], path: ProjectPath) -> None:
    """Prints a project's links, tables or weights.

    Phrases are in Moses's format, and the language model (lm) is ARPA.
    """
    print_lines(with_progress(_lines(what, path)))


def _lines(what: What, path: Path) -> Steps[Iterable[str]]:
    """Whatever is missing or out of date is built first."""
    project = yield from open_for(_STAGES.get(what, TRANSLATOR), path, lines=what is What.OFFSETS)
    system = project[SYSTEM]
    if what is What.LINKS:
        return format_links((yield from project.build(LINKS))[LINKS].links)
    if what is What.OFFSETS:
        return offset_lines(project.corpus, (yield from project.build(LINKS))[LINKS].links)
    if what is What.LEXICON:
        return lexicon_lines((yield from SYSTEMS[system].word_model(project)))
    if what is not What.PHRASES or SYSTEMS[system].table:  # Otherwise it is about to be refused.
        project = yield from project.build(TRANSLATOR)
    if what is What.PHRASES:
        return phrase_table_blocks(table_of(project, system))
    if what is What.LM:
        return arpa_lines(project[TRANSLATOR].language_model)
    return weight_lines(weights_of(project))
