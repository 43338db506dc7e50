"""The CORPUS argument and its options, which several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import report, with_progress
from explorer.engine.steps import Steps
from explorer.project.importing import Imported

CorpusPaths = Annotated[
    list[Path],
    typer.Argument(
        metavar="CORPUS",
        help="Two line-aligned files (source, target), or one that holds both sides: "
        "||| text, TSV, CSV, Markdown, xlsx, ods, JSON Lines, Parquet, TMX, XLIFF, PO, or a zip or tar. "
        "Any may be compressed, and - is standard input.",
    ),
]
Languages = Annotated[
    tuple[str, str] | None,
    typer.Option("--langs", metavar="SRC TGT", help="Language codes. By default, what the files say."),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The text's encoding. By default, detected."),
]
Columns = Annotated[
    tuple[str, str] | None,
    typer.Option("--columns", metavar="SRC TGT", help="The two columns, by heading or by number from 1."),
]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether a table begins with headings. By default, detected."),
]
Sample = Annotated[
    int | None,
    typer.Option("--sample", metavar="N", min=1, help="Use only N pairs, taken at random, in their order."),
]


def reported(steps: Steps[Imported]) -> Imported:
    imported = with_progress(steps)
    for line in imported.report:
        report(line)
    return imported
