"""The `find` command."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import print_lines, report, with_progress
from explorer.cli.corpus_arguments import Columns, Encoding, Header, Languages, Sample, reported
from explorer.engine.errors import InputError
from explorer.formats.retyping import on_one_line
from explorer.project.concordance import look_up, query_of, translations_in
from explorer.project.file import open_project
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.state import Project


def find(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="CORPUS", help="A corpus, in any form that align reads.")
    ] = None,
    source: Annotated[str | None, typer.Option(metavar="TEXT", help="A source word or phrase.")] = None,
    target: Annotated[str | None, typer.Option(metavar="TEXT", help="A target word or phrase.")] = None,
    examples: Annotated[
        int, typer.Option(metavar="N", min=0, help="Print up to N sentence pairs under each translation.")
    ] = 0,
    path: Annotated[
        Path | None, typer.Option("--project", metavar="FILE", help="A project, in the place of a corpus.")
    ] = None,
    tokenized: Annotated[
        bool | None,
        typer.Option("--tokenized/--raw", help="Whether the text is tokens. By default, detected."),
    ] = None,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
    sample: Sample = None,
) -> None:
    """Prints the translations of a word or phrase, commonest first.

    A line has the translation as it is usually typed, a tab, and its count.
    """
    typed, side = query_of(source, target)
    if bool(paths) == bool(path):
        raise InputError("Give either a corpus or --project.")
    if path:
        project = with_progress(open_project(path))
    else:
        options = ImportOptions(langs, encoding, columns, header, tokenized, sample, at_random=True)
        project = Project(reported(import_corpus(paths or [], options)).corpus)
    concordance = with_progress(look_up(project, typed, side))
    found = translations_in(concordance, examples)
    if not len(concordance):
        report(f"“{typed}” does not occur in the {('source', 'target')[side]}.")
    elif unlinked := len(concordance) - sum(each.count for each in found):
        report(f"Occurrences that are linked to no word: {unlinked:,} of {len(concordance):,}.")
    lines: list[tuple[str, ...]] = []
    for each in found:
        lines += [(each.translation, str(each.count)), *(("", *pair) for pair in each.examples)]
    print_lines("\t".join(map(on_one_line, cells)) for cells in lines)
