"""Lists the terms of a corpus."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.check import Tokenized, row_line
from explorer.cli.console import print_lines, report, with_progress
from explorer.cli.corpus_arguments import Columns, CorpusPaths, Encoding, Header, Languages, Sample, reported
from explorer.engine.checks.terms.extraction import MOST_TERMS
from explorer.engine.parallel import share_one_heap
from explorer.formats.dictionaries.term_lists import check_term_list
from explorer.formats.writing import check_outputs
from explorer.project.cleaning.terms import ListedTerm, listed_terms, write_terms
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.state import Project


def terms(
    paths: CorpusPaths,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a glossary instead: .tsv, .csv or .tbx.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_TERMS, help="The most terms.")] = 1000,
    details: Annotated[
        bool, typer.Option("--details", help="Also print the rival translations, and an example's two sides.")
    ] = False,
    tokenized: Tokenized = None,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
    sample: Sample = None,
) -> None:
    """Prints term pairs, best first.

    A line has the source, the target, the number of pairs that have both, and a score.
    """
    output = None if output == Path("-") else output
    check_outputs([output], paths)
    share_one_heap()
    options = ImportOptions(langs, encoding, columns, header, tokenized, limit=sample, at_random=True)
    corpus = reported(import_corpus(paths, options)).corpus
    if output:
        check_term_list(output, corpus.languages)
    found = with_progress(listed_terms(Project(corpus), top))
    if not found:
        spared = f" Nothing was written to {output}." * bool(output)
        report(f"No terms were found. One must occur in two different pairs, translated alike.{spared}")
    elif output:
        with_progress(write_terms(output, [(term.source, term.target) for term in found], corpus))
        report(f"Terms written to {output}: {len(found):,}.")
    else:
        print_lines(row_line(_cells(term)[: None if details else 4]) for term in found)


def _cells(term: ListedTerm) -> list[str]:
    rivals = "; ".join(f"{target} ({count})" for target, count in term.rivals.items())
    return [term.source, term.target, str(term.pairs), f"{term.score:.3f}", rivals, *term.example]
