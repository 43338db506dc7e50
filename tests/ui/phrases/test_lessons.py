from dataclasses import replace
from itertools import combinations, pairwise, product

import pytest
import sacrebleu
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.phrases.confident import LinkSource
from explorer.engine.phrases.joint.settings import UNREFINED, JointSettings
from explorer.engine.steps import drain
from explorer.engine.tuning.settings import TuningSettings
from explorer.project.alignment.model import CORRECTIONS
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.file import open_project, save_project
from explorer.project.phrases import (
    CONFIDENT_LINKS,
    HEURISTIC_TABLE,
    JOINT_MODEL,
    JOINT_SETTINGS,
)
from explorer.project.state import Project, Status
from explorer.project.translation import decoder_of
from explorer.project.tuning import DEVELOPMENT, HELD_OUT, TUNING_SETTINGS, tune_project
from explorer.project.tuning.phrase_trials import COMPARISONS
from explorer.ui.phrases.view import PhrasesView
from explorer.ui.pictures.words import plain as plain_text
from tests.tuning_data import sample_part
from tests.ui.driver import click, find, number, settle
from tests.ui.phrases.acts import enter, open_tab, rows, sums, text


@pytest.fixture
def window(open_views, sample):
    return open_views(sample, PhrasesView)


def step(window, name="Step forward"):
    click(find(window, name))
    settle(window.session)


def test_the_sample_opens_on_the_papers_model_and_looking_at_ours_does_not_choose_it(window, sample):
    assert find(window, "The paper's method").isChecked()
    assert text(window, "Number of pairs") == f"{len(sample[JOINT_MODEL].table):,} pairs"
    model = find(window, "Phrase pairs").model()
    assert all(" " in model.index(row, side).data() for row, side in product(range(20), (0, 1)))
    open_tab(window, "EM")
    tilings = []
    for _ in sample[JOINT_MODEL].history:
        tilings.append({(box.source, box.target) for box in find(window, "Tiling").matrix.boxes})
        assert window.view.is_current and window.view.slide().caption
        window.transport.timeline.step_forward()
        settle(window.session)
    assert tilings[0] != tilings[1] != tilings[2] != tilings[3]
    example = find(window, "Sentence pair").value()
    assert window.session.place.pair == 0 < example - 1
    enter(window, "Sentence pair", 1)
    open_tab(window, "Table")
    assert find(window, "Phrase boxes").matrix.source.words == sample.corpus.source.tokens.words(0)
    window.view.page.more[0].trigger()
    settle(window.session)
    assert find(window, "Sentence pair").value() == example

    papers, example = text(window, "Number of pairs"), find(window, "Sentence pair").value()
    step(window, "Our method")
    ours = text(window, "Number of pairs")
    assert ours != papers and find(window, "Sentence pair").value() == example
    assert window.session.project.inputs == sample.inputs and not window.session.project.out_of_date
    step(window, "Use for translation")
    assert window.session.project[JOINT_SETTINGS] == JointSettings()
    assert (
        window.session.project.status(JOINT_MODEL) is Status.READY and text(window, "Number of pairs") == ours
    )


def test_the_boxes_thin_out_as_counting_them_by_brute_force_says(window, sample):
    pair, bitext = find(window, "Sentence pair").value() - 1, sample.corpus.classes
    links, sides = window.session.project[CONFIDENT_LINKS].of_pair(pair), (bitext.source, bitext.target)
    lines = [[f" {'  '.join(side.words(n))} " for n in range(len(side))] for side in sides]

    def is_seen(side, span):
        phrase = f" {'  '.join(sides[side].words(pair)[n] for n in span)} "
        return len(span) == 1 or sum(line.count(phrase) for line in lines[side]) >= 2

    def kept_to(source):
        return lambda s, t: all((i in s) == (j in t) for (i, j), by in links.items() if source in by)

    spans = [[range(*ends) for ends in combinations(range(len(s.words(pair)) + 1), 2)] for s in sides]
    seen = [{span for span in some if is_seen(side, span)} for side, some in enumerate(spans)]
    rules = [
        lambda s, t: True,
        lambda s, t: max(len(s), len(t)) <= 6,
        lambda s, t: s in seen[0] and t in seen[1],
    ]
    rules += [kept_to(source) for source in list(LinkSource)[:3]]
    rules.append(lambda s, t: any(i in s and j in t for i, j in links))
    stages = [
        {b for b in product(*spans) if all(rule(*b) for rule in rules[: n + 1])} for n in range(len(rules))
    ]

    changes = [n for n, boxes in enumerate(stages) if not n or boxes != stages[n - 1]]
    open_tab(window, "Constraints")
    assert window.transport.timeline.stops[: len(changes)] == changes
    assert [int(count.replace(",", "")) for count in sums(window, "Boxes left").values()] == [
        *map(len, stages)
    ]
    assert len(changes) >= 5
    for boxes in (stages[n] for n in changes):
        assert {(box.source, box.target) for box in find(window, "Candidate boxes").matrix.cloud} == boxes
        window.transport.timeline.step_forward()


def written(cell):
    """Reads a cell that may have a tiling in miniature before its words."""
    return cell if isinstance(cell, str) else plain_text([*cell.all_marks(QPointF())][-1].text)


def test_a_share_is_the_sum_over_the_tilings_that_hold_the_concept(open_views, corpus_of):
    project = Project(corpus_of(*[("a b", "x y")] * 2)).with_input(JOINT_SETTINGS, UNREFINED)
    project = project.with_input(CORRECTIONS, tuple(Correction(n, ((0, 0), (1, 1)), ()) for n in range(2)))
    window = open_views(drain(project.build(HEURISTIC_TABLE, JOINT_MODEL)), PhrasesView)
    open_tab(window, "EM")
    QTest.keyClick(find(window, "Step"), Qt.Key.Key_Right)
    # Each of the three candidates starts with t = 1/3, so the whole has 1/3 against the halves' 1/9.
    settle(window.session)
    lines = [[written(row.cells[0]), row.cells[1]] for row in find(window, "Share of the concept").rows[1:]]
    assert lines == [
        ["Best tiling", "0.750"],
        ["Its share", "0.750"],
        ["Broken", "0.250"],
        ["Without it", "0.250"],
    ]
    assert rows(window, "Concepts") == [["a b ↔ x y", "0.33", "0.75"]]


def test_every_share_adds_up_and_is_the_count_that_training_used(window, sample):
    pair = find(window, "Sentence pair").value() - 1
    open_tab(window, "EM")
    for tilings in sample[JOINT_MODEL].history[1:]:
        step(window)
        for concept in tilings[pair]:
            matrix = find(window, "Tiling")
            click(matrix, matrix.centre_of((concept.box.source[0], concept.box.target[0])))
            settle(window.session)
            totals, part = [], 0
            for line in find(window, "Share of the concept").rows[1:]:
                if line.is_total:
                    assert float(line.cells[1]) == pytest.approx(part)
                    totals.append(part)
                part = 0 if line.is_total else part + float(line.cells[1])
            assert sum(totals) == pytest.approx(1) and totals[0] == pytest.approx(concept.share, abs=0.003)


def compared(window):
    return [list(map(plain_text, row.cells)) for row in find(window, "Comparison of the tables").rows]


def test_one_button_makes_the_papers_table_which_is_saved(open_views, sample, tmp_path):
    inputs = {slot: sample[slot] for slot in (JOINT_SETTINGS, DICTIONARIES)}
    inputs |= {DEVELOPMENT: sample_part("dev.tsv", 12), HELD_OUT: sample_part("test.tsv", 15)}
    sample = drain(Project(sample_part("train.tsv", 150), inputs).build(HEURISTIC_TABLE, JOINT_MODEL))
    window = open_views(sample, PhrasesView)
    open_tab(window, "Compare")
    step(window, "Make the table")
    table = compared(window)
    names = ["Joint", "+ lexical weights", "+ identical words", "+ dictionary", "Heuristic"]
    assert [row[0] for row in table] == names
    assert [row[1] for row in table[3:]] == [
        f"{len(sample[JOINT_MODEL].table):,}",
        f"{len(sample[HEURISTIC_TABLE]):,}",
    ]
    # The row is what tuning and translating by hand give, as sacrebleu scores it.
    plain, test = sample.with_input(DICTIONARIES, ()).with_input(HELD_OUT, None), sample[HELD_OUT]
    plain = plain.with_built(plain.built(HEURISTIC_TABLE, replace(plain[HEURISTIC_TABLE], context=None)))
    tuned = drain(tune_project(plain.with_input(TUNING_SETTINGS, TuningSettings(rounds=4, candidates=50))))
    lines = drain(decoder_of(tuned).translate(test.source.lines))
    assert table[4][3] == f"{sacrebleu.corpus_bleu(lines, [test.target.lines], lowercase=True).score:.2f}"
    for above, row in pairwise(table):
        assert number(row[4]) == pytest.approx(float(row[3]) - float(above[3]))
        assert row[6].startswith("Yes") == (float(row[6].split("= ")[1]) >= 0.05)
    assert window.session.project.inputs.keys() - sample.inputs.keys() == {COMPARISONS}

    step(window, "Our method")
    assert compared(window)[0][3] == "–"  # That table was of the other method.
    drain(save_project(window.session.project, tmp_path / "saved"))
    window = open_views(drain(open_project(tmp_path / "saved")), PhrasesView)
    open_tab(window, "Compare")
    assert compared(window) == table and "Out of date" not in text(window, "Caption")
    window.session.set(HELD_OUT, None)
    assert text(window, "Caption").startswith("Out of date")
