"""The `transfer` command."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import print_bytes, with_progress
from explorer.cli.corpus_arguments import Columns, Encoding, Languages
from explorer.cli.encoder_options import EncoderModel, UseEncoder, chosen_encoder
from explorer.formats.corpus.findings import ReadOptions
from explorer.formats.corpus.rewriting import write_packed
from explorer.formats.writing import check_outputs
from explorer.project.aligner import Aligner
from explorer.project.transfer import Transfer


def transfer(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE TARGET",
            help="Two line-aligned files with tags in the source, or two CoNLL files with BIO labels in "
            "the source. Or one file, such as XLIFF or TMX, whose targets lack their codes.",
        ),
    ],
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")] = None,
    load: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="Use a kept model or a project, without training.")
    ] = None,
    encoder: UseEncoder = False,
    encoder_model: EncoderModel = None,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
) -> None:
    """Carries the source's tags or labels over to its translation.

    The translation's text is not changed. What could not be placed is reported.
    """
    output = None if output == Path("-") else output
    check_outputs([output], [*paths, load])
    aligner = with_progress(Aligner.load(load)) if load else None
    chosen = chosen_encoder(encoder, encoder_model, aligner.encoder if aligner else "")
    _, data = with_progress(Transfer(aligner, chosen).of_files(paths, ReadOptions(langs, encoding, columns)))
    if output:
        write_packed(output, data)
    else:
        print_bytes(data)
