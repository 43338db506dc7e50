"""The corpus's terms, the ones that the user has ticked, and the glossary that they make."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from explorer.engine.checks.terms.extraction import Rendition, Term, extract_terms
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.lookup.dictionary import Dictionary, Entry
from explorer.engine.steps import Steps
from explorer.formats.dictionaries.term_lists import term_list_lines
from explorer.formats.writing import write_lines
from explorer.project.alignment.links import LINKS
from explorer.project.dictionaries import DICTIONARIES, OWN_GLOSSARY, entries_of, with_glossary
from explorer.project.state import Input, Project, Stage

TermPair = tuple[str, str]


class ListedTerm(NamedTuple):
    """A line of `terms`."""

    source: str
    target: str
    pairs: int  # the different ones that have both, in any form
    score: float
    rivals: dict[str, int]  # other translations, with their counts
    example: tuple[str, str]


def _extract(project: Project) -> Steps[tuple[Term, ...]]:
    return extract_terms(project.corpus, project[LINKS].links)


TERMS: Stage[tuple[Term, ...]] = Stage(
    "terms", tuple[Term, ...], "terms", lambda _: [LINKS], _extract, derived=True
)
# By their text, so that a tick outlasts new links, and may be on a rival or on a wording of the user's own.
TICKED_TERMS: Input[tuple[TermPair, ...]] = Input("ticked_terms", tuple[TermPair, ...], ())


def listed_terms(project: Project, top: int) -> Steps[list[ListedTerm]]:
    """Lists the first of TERMS, without keeping the alignment or wording the rest."""
    listed = []
    links = (yield from project.build(LINKS))[LINKS].links
    for term in (yield from extract_terms(project.corpus, links, top)):
        rivals = {each.target: each.count for each in term.rivals}
        example = project.corpus.lines(term.best.examples[0].pair)
        listed.append(ListedTerm(term.source, term.best.target, term.best.count, term.score, rivals, example))
    return listed


def terms_to_show(project: Project) -> list[Term]:
    """Gives TERMS, and each ticked wording that they lack, with a count of 0. Such terms come first."""
    found, own = {term.source: term for term in project.get(TERMS) or ()}, dict[str, Term]()
    for source, target in project[TICKED_TERMS]:
        terms, wording = found if source in found else own, Rendition(target, 0, ())
        term = terms.setdefault(source, Term(source, wording, (), 0))
        if all(each.target != target for each in term.renditions):
            terms[source] = replace(term, rivals=(*term.rivals, wording))
    return [*own.values(), *found.values()]


def toggled(ticked: Sequence[TermPair], term: TermPair) -> tuple[TermPair, ...]:
    """Gives the value of TICKED_TERMS after a click."""
    return tuple(each for each in ticked if each != term) if term in ticked else (*ticked, term)


def write_terms(path: Path, terms: Sequence[TermPair], corpus: Corpus) -> Steps[None]:
    """Writes TBX, CSV or else TSV, as the suffix says."""
    return write_lines(path, term_list_lines(path, terms, corpus.languages))


def with_ticked_terms(project: Project) -> tuple[Dictionary, ...]:
    """Gives the value of DICTIONARIES with the ticked terms added to the user's own glossary."""
    entries = entries_of(project[DICTIONARIES], OWN_GLOSSARY)
    known = {(entry.headword, entry.translation) for entry in entries}
    entries += [Entry(*term) for term in project[TICKED_TERMS] if term not in known]
    return with_glossary(project[DICTIONARIES], project.corpus.languages, entries)
