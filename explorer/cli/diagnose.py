"""The `diagnose` command."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import print_lines, with_progress
from explorer.cli.corpus_arguments import Columns, CorpusPaths, Encoding, Header, Languages, reported
from explorer.project.em import check_table
from explorer.project.importing import ImportOptions, import_corpus


def diagnose(
    paths: CorpusPaths,
    table: Annotated[
        Path, typer.Option(metavar="FILE", help="Lines of source, target and t(target given source).")
    ],
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
) -> None:
    """Checks your own implementation of IBM 1 or 2, by its table t.

    Exits 0 if the table equals one of them. Otherwise exits 1, with the likely slip and one cell worked out.
    """
    options = ImportOptions(langs, encoding, columns, header, tokenized=True, keeps_escapes=True)
    found = with_progress(check_table(reported(import_corpus(paths, options)).corpus, table))
    widths = [max(map(len, column)) for column in zip(*found.working, strict=True)]
    working = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in found.working]
    print_lines([found.verdict, *found.details, *[""] * bool(working), *working])
    raise typer.Exit(int(not found.is_right))
