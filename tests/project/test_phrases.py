import numpy as np

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.lookup.dictionary import Dictionary, Entry
from explorer.engine.phrases.confident import LinkSource, LinkSources
from explorer.engine.steps import drain
from explorer.formats.moses.phrase_table import phrase_table_lines
from explorer.project.alignment.model import CORRECTIONS, EXCLUDED
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.file import open_project, save_project
from explorer.project.phrases import (
    CONFIDENT_LINKS,
    HEURISTIC_TABLE,
    IMPORTED_TABLE,
    JOINT_MODEL,
    LINK_SOURCES,
    untiled_report,
)
from explorer.project.state import Project, Status
from explorer.project.translation import SYSTEM, TRANSLATOR

PAIRS = (("das Haus", "the house"), ("das Buch", "the book"), ("ein Buch", "a book"), ("ein Hund", "a dog"))


def test_corrections_and_exclusions_reach_both_tables(corpus_of):
    project = drain(Project(corpus_of(*PAIRS)).build(HEURISTIC_TABLE, JOINT_MODEL))
    project = project.with_input(CORRECTIONS, (Correction(0, ((0, 1), (1, 0)), ()),)).with_input(
        EXCLUDED, (3,)
    )
    assert project.status(HEURISTIC_TABLE) is project.status(JOINT_MODEL) is Status.OUT_OF_DATE
    project = drain(project.build(HEURISTIC_TABLE, JOINT_MODEL))
    for table in (project[HEURISTIC_TABLE], project[JOINT_MODEL].table):
        assert table.find(["haus"], ["the"]) is not None
        assert not table.entries_of(["hund"])


def test_a_dictionary_gives_links_in_either_direction(corpus_of):
    project = Project(corpus_of(*PAIRS)).with_input(LINK_SOURCES, LinkSources(intersection=False))
    forward = Dictionary.of("one", "glossary", ("", ""), [Entry("Haus", "house")])
    backward = Dictionary.of("other", "glossary", ("", ""), [Entry("dog", "Hund")]).turned()
    confident = drain(project.with_input(DICTIONARIES, (forward, backward)).build(CONFIDENT_LINKS))[
        CONFIDENT_LINKS
    ]
    link = {(1, 1): LinkSource.DICTIONARY}
    assert [confident.of_pair(pair) for pair in range(4)] == [link, {}, {}, link]


def test_the_tables_and_tilings_survive_saving(corpus_of, tmp_path):
    project = drain(Project(corpus_of(*PAIRS)).build(HEURISTIC_TABLE, JOINT_MODEL))
    project = project.with_input(IMPORTED_TABLE, project[HEURISTIC_TABLE])
    drain(save_project(project, tmp_path / "saved"))
    again = drain(open_project(tmp_path / "saved"))
    assert again.status(HEURISTIC_TABLE) is again.status(JOINT_MODEL) is Status.READY
    for table_of in (
        lambda p: p[HEURISTIC_TABLE],
        lambda p: p[IMPORTED_TABLE],
        lambda p: p[JOINT_MODEL].table,
    ):
        assert list(phrase_table_lines(table_of(again))) == list(phrase_table_lines(table_of(project)))
        kept, made = (table_of(each).pair_tallies for each in (again, project))
        assert np.array_equal(kept.rows[kept.numbers], made.rows[made.numbers])
    assert [t[1] for t in again[JOINT_MODEL].history] == [t[1] for t in project[JOINT_MODEL].history]


def test_the_pairs_reported_as_too_long_are_those_left_untiled(corpus_of):
    project = Project(corpus_of(("a " * 250, "x"), ("a", "x " * 251), ("a " * 251, "x"), *PAIRS))
    tilings = drain(project.build(JOINT_MODEL))[JOINT_MODEL].history[-1]
    assert [pair + 1 for pair in range(7) if not tilings[pair]] == [2, 3]
    assert untiled_report(project).endswith("longer than 250 tokens: 2 (pairs 2, 3).")
    assert untiled_report(project.with_input(EXCLUDED, (1, 2))) == ""


def test_both_tables_have_source_context(corpus_of):
    project = drain(Project(corpus_of(*PAIRS)).with_input(SYSTEM, "joint").build(HEURISTIC_TABLE, TRANSLATOR))
    assert project[HEURISTIC_TABLE].context and "context_choice" in project[TRANSLATOR].names
