"""Writes a corpus back without its bad pairs."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.check import Glossaries, Tokenized, count_by_kind, suspect_line
from explorer.cli.console import print_bytes, report, with_progress
from explorer.cli.corpus_arguments import Columns, CorpusPaths, Encoding, Header, Languages
from explorer.engine.checks.faults import CLEARLY_WRONG, KINDS, SUSPECT, kinds_named
from explorer.engine.errors import InputError
from explorer.engine.parallel import share_one_heap
from explorer.formats.writing import check_outputs
from explorer.project.cleaning.checks import CHECKS, checked_files, rejected_pairs
from explorer.project.cleaning.write_back import cleaned_files, output_paths, write_back
from explorer.project.importing import ImportOptions

_SHARED = "in the same unit as a bad pair"


def clean(
    paths: CorpusPaths,
    output: Annotated[
        list[Path],
        typer.Option(
            metavar="FILE",
            help="For the good pairs; - is standard output. For two files give it twice, "
            "or give NAME to get NAME.en and NAME.fr.",
        ),
    ],
    rejected: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="For the others, or else they are listed.")
    ] = None,
    threshold: Annotated[
        float,
        typer.Option(metavar="SCORE", min=0, max=1 - SUSPECT, help="Reject pairs that score this or less."),
    ] = round(1 - CLEARLY_WRONG, 6),
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help=f"Also reject every pair with this fault: {', '.join(KINDS)}."),
    ] = None,
    glossary: Glossaries = None,
    tokenized: Tokenized = None,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
) -> None:
    """Writes a corpus back without its bad pairs, in its own format.

    By default it rejects only what nobody would defend. A unit or a row stays whole.
    """
    kinds = kinds_named(also or ())
    names, printed = [path.name for path in paths], output == [Path("-")] and len(paths) == 1
    kept_paths = [] if printed else output_paths(names, output)
    rejected_paths = output_paths(names, rejected or [])
    if Path("-") in (*output * (not printed), *(rejected or ())):
        raise InputError("Only the good pairs of a corpus in one file can go to standard output (-).")
    check_outputs([*kept_paths, *rejected_paths], [*paths, *(glossary or ())])

    share_one_heap()
    options = ImportOptions(langs, encoding, columns, header, tokenized)
    project = with_progress(checked_files(paths, options, glossary or (), to_write=True))
    bad = set(rejected_pairs(project, 1 - threshold, kinds))
    removed = with_progress(write_back(project, bad, kept_paths, rejected_paths))
    if printed:
        cleaned = with_progress(cleaned_files(project, bad, with_rejected=False))
        removed = cleaned.removed
        print_bytes(cleaned.kept[0])

    checks, companions = project[CHECKS], {*removed} - bad
    for pair in () if rejected_paths else removed:
        suspect = checks.suspect(pair)
        report(suspect_line(suspect._replace(reasons=_SHARED) if pair in companions else suspect))
    total, places = len(project.corpus), " and ".join(map(str, kept_paths)) or "standard output"
    report(f"Kept {total - len(removed):,} of {total:,} pairs, in {places}.")
    shared = f"\n{len(companions):>8,}  {_SHARED}" * bool(companions)
    report(f"Rejected: {len(removed):,}.{count_by_kind(checks, bad.intersection(removed))}{shared}")
