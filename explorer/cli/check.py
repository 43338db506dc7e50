"""Lists the suspect pairs of a corpus."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.console import print_lines, printable, report, with_progress
from explorer.cli.corpus_arguments import Columns, CorpusPaths, Encoding, Header, Languages
from explorer.engine.checks.faults import KINDS, Checks, FaultKind, Suspect, kinds_named
from explorer.engine.parallel import share_one_heap
from explorer.formats.retyping import on_one_line
from explorer.project.cleaning.checks import CHECKS, checked_files
from explorer.project.importing import ImportOptions

Glossaries = Annotated[
    list[Path] | None,
    typer.Option("--glossary", metavar="FILE", help="Terms that the translations should use. Repeatable."),
]
Tokenized = Annotated[
    bool | None, typer.Option("--tokenized/--raw", help="Whether the text is tokens. By default, detected.")
]


def check(
    paths: CorpusPaths,
    kind: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help=f"List only this fault. Repeatable: {', '.join(KINDS)}."),
    ] = None,
    glossary: Glossaries = None,
    tokenized: Tokenized = None,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
) -> None:
    """Prints the suspect pairs, worst first, with the reasons. Repeats of a pair share its line.

    A line has the pair's number, its score (bad pairs score low), the reasons, the source and the target.
    """
    kinds = kinds_named(kind or ())
    share_one_heap()
    options = ImportOptions(langs, encoding, columns, header, tokenized)
    checks = with_progress(checked_files(paths, options, glossary or ()))[CHECKS]
    suspects = checks.suspects(kinds)
    repeats = sum(len(each.repeats) for each in suspects)
    total = f"{len(suspects):,} of {len(checks.corpus):,} pairs"
    total += f", and {repeats:,} repeats" if repeats else ""
    report(f"Suspect: {total}.{count_by_kind(checks, (each.number - 1 for each in suspects))}")
    if not kinds and (duplicates := checks.wrong(1, [FaultKind.DUPLICATE])):
        report(f"Pairs that repeat an earlier one: {len(duplicates):,}. --kind duplicate lists them.")
    print_lines(map(suspect_line, suspects))


def suspect_line(each: Suspect) -> str:
    return row_line([str(each.number), f"{each.score:.4f}", each.reasons, each.source, each.target])


def row_line(cells: Iterable[str]) -> str:
    """Joins cells with tabs. No control character is left, since even a pipe may end in a terminal."""
    return "\t".join(printable(on_one_line(cell)) for cell in cells)


def count_by_kind(checks: Checks, pairs: Iterable[int]) -> str:
    """Counts pairs by their gravest fault."""
    counts = Counter(checks.faults[pair][0].kind for pair in pairs)
    return "".join(f"\n{count:>8,}  {kind}" for kind, count in counts.most_common())
