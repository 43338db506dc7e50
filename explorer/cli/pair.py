"""Pairs the sentences of two documents."""

from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

import typer

from explorer.cli.console import print_lines, report, with_progress
from explorer.cli.corpus_arguments import Encoding, Languages
from explorer.cli.encoder_options import EncoderModel, UseEncoder
from explorer.engine.corpus.languages import language_name
from explorer.formats.corpus.writing import check_suffix
from explorer.formats.documents.folders import documents_in
from explorer.formats.writing import check_outputs, write_lines
from explorer.project.pairing import REFINEMENTS, Decisions, PairingOptions, pair_files


def pair(
    source: Annotated[
        Path, typer.Argument(help="Text, Markdown, HTML, DOCX, PDF, EPUB, subtitles, or a folder.")
    ],
    target: Annotated[Path, typer.Argument(help="Its translation.")],
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write the pairs here, as .tmx, .tsv, .csv, .xlsx, .xlf, .po or .jsonl."
        ),
    ] = None,
    beads: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write which sentences go together, counted from 0.")
    ] = None,
    sentences: Annotated[
        bool, typer.Option("--sentences", help="Each line is one sentence already.")
    ] = False,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Pair documents even if they do not seem to be translations.")
    ] = False,
    keep_all: Annotated[
        bool, typer.Option("--keep-all", help="Also keep the pairs that have nothing to translate.")
    ] = False,
    method: Annotated[
        Literal["refined", "gale-church"],
        typer.Option(help="Ours, or the paper's, which goes by lengths alone."),
    ] = "refined",
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"Switch off a refinement: {', '.join(REFINEMENTS)}."),
    ] = None,
    languages: Languages = None,
    encoding: Encoding = None,
    encoder: UseEncoder = False,
    encoder_model: EncoderModel = None,
) -> None:
    """Pairs the sentences of a document and its translation.

    The pairs are printed as TSV. What has no partner, or nothing to translate, is left out and counted.
    """
    check_outputs([output, beads], chain(*documents_in(source, target)[0]))
    if output:
        check_suffix(output)
    options, model = PairingOptions(languages, encoding, sentences), encoder_model or encoder
    decisions = Decisions(anyway=anyway, keeps_all=keep_all)
    paired = with_progress(pair_files((source, target), options, method, without or (), model, decisions))
    for line in paired.report():
        report(line)
    if output:
        if not languages:
            names = " and ".join(language_name(code) or "unknown" for code in paired.languages)
            report(f"Languages: {names}. If that is not right, name them with --langs.")
        with_progress(paired.write(output))
    if beads:
        with_progress(write_lines(beads, paired.bead_lines()))
    if not output:
        print_lines(f"{each.source}\t{each.target}" for each in paired.pairs())
