from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QTabBar, QToolTip

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.steps import drain
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.settings import OCH, THOROUGH
from explorer.project.file import open_project, save_project
from explorer.project.state import Project, Status
from explorer.project.translation import WEIGHTS, decoder_of
from explorer.project.tuning import (
    DEVELOPMENT,
    HELD_OUT,
    IMPORTED_SETTINGS,
    METRIC,
    TUNING,
    TUNING_SETTINGS,
    WEIGHT_SETS,
    score_of_method,
    tune_project,
)
from explorer.project.tuning.imported_lists import IMPORTED, IMPORTED_TUNING
from explorer.ui.lecture.recording import record, steps_of
from explorer.ui.tuning.line_search.page import with_gaps
from explorer.ui.tuning.view import TuningView
from explorer.ui.window.exports import write_figure
from tests.tuning_data import sample_part, trained, write_lists, write_part
from tests.ui.driver import (
    cells,
    choose_files,
    click,
    click_row,
    dialog,
    find,
    number,
    settle,
    type_into,
    wait_until,
)
from tests.ui.legibility import WORKSPACE, controls, illegible

LEFT = Qt.MouseButton.LeftButton


@cache
def listed():
    project = trained().with_input(DEVELOPMENT, sample_part("dev.tsv", 20))
    return drain(project.with_input(HELD_OUT, sample_part("test.tsv", 6)).build(TUNING))


@cache
def tuned():
    return drain(tune_project(listed()))


@pytest.fixture
def window(open_unpainted):
    return open_unpainted(listed(), TuningView)


def press(window, name):
    click(find(window, name))
    settle(window.session)


def command(window, text):
    view = window.views["Tuning"]
    next(a for a in view.findChildren(QAction) if a.text().startswith(text)).trigger()
    settle(window.session)


def choose_weight(window, title):
    table = find(window, "Weights")
    click_row(table, [row[0] for row in cells(table)].index(title))


def quick_och(project):
    return project.with_input(TUNING_SETTINGS, replace(OCH, rounds=1, candidates=20, restarts=0))


def open_tab(window, title):
    for bar in window.findChildren(QTabBar):
        for n in range(bar.count()):
            if bar.tabText(n) == title:
                click(bar, bar.tabRect(n).center())
    settle(window.session)


def weights(window):
    project = window.session.project
    tuning = project[TUNING if project[IMPORTED] is None else IMPORTED_TUNING]
    return tuning.named(tuning.weights(project))


def shown_score(window, name="Winners in the n-best lists"):
    return float(find(window, name).text())


def bleu(lines, corpus):
    score = sacrebleu.corpus_bleu(lines, [corpus.target.lines], lowercase=True).score
    return pytest.approx(score, abs=0.005)


def winners(window):
    return [row[0] for row in cells(find(window, "Development sentences"))]


def test_dragging_changes_the_winners_and_the_score_and_undoes_as_one(window):
    picture, before, first_weights = find(window, "Line search"), winners(window), weights(window)
    axes = picture.drawing.whole
    start = QPoint(round(axes.x(picture.shown.position)), round(axes.box.center().y()))
    QTest.mousePress(picture, LEFT, pos=start)
    for x in np.linspace(start.x(), axes.box.left(), 5):
        QTest.mouseMove(picture, QPoint(round(x), start.y()))
    QTest.mouseRelease(picture, LEFT, pos=QPoint(round(x), start.y()))

    project = window.session.project
    pool, vector = project[TUNING].run.pool, decoder_of(project).vector
    assert weights(window)["language_model"] == vector[0] == pytest.approx(axes.left, abs=0.02)
    scores = vector @ pool.features
    expected = [pool.texts[max(pool.candidates(n), key=scores.__getitem__)] for n in range(20)]
    assert winners(window) == expected != before
    assert shown_score(window) == bleu(expected, project[DEVELOPMENT])
    assert find(window, "After decoding").text() == "–"
    press(window, "Decode again")
    for name, corpus in (
        ("After decoding", project[DEVELOPMENT]),
        ("On the held-out set", project[HELD_OUT]),
    ):
        assert shown_score(window, name) == bleu(
            drain(decoder_of(project).translate(corpus.source.lines)), corpus
        )
    window.session.undo_stack.undo()
    assert weights(window) == first_weights


def test_a_short_drag_is_a_small_move_along_any_weight_and_a_number_moves_the_axis(window):
    picture, size = find(window, "Line search"), np.abs(list(weights(window).values())).mean()
    for title, _ in cells(find(window, "Weights"))[:12]:
        choose_weight(window, title)
        settle(window.session)
        axes = picture.drawing.whole
        assert 22 * (axes.right - axes.left) / axes.box.width() < 0.15 * max(
            size, abs(picture.shown.position)
        )

    choose_weight(window, "Distortion")
    type_into(find(window, "Chosen weight").lineEdit(), "-40", enter=True)
    settle(window.session)
    picture = find(window, "Line search")
    assert (
        picture.shown.line.title == "Distortion"
        and picture.shown.position == weights(window)["distortion"] == -40
    )
    assert picture.frame[0] < -40 < picture.frame[1]


def test_tuning_does_not_overwrite_a_weight_that_is_set_meanwhile(window, slow_jobs):
    slow_jobs(0.1)
    click(find(window, "Tune"))
    type_into(find(window, "Chosen weight").lineEdit(), "7", enter=True)
    settle(window.session)
    assert window.session.project[TUNING].run.is_tuned and weights(window)["language_model"] == 7


@given(
    st.lists(
        st.lists(st.sampled_from(["a", "bb", "c", "文", "字"]), max_size=14).map(" ".join),
        min_size=1,
        max_size=5,
    )
)
def test_the_common_text_and_each_candidates_part_make_up_the_candidate(texts):
    shared, fillings = with_gaps(texts)
    assert len(shared) <= 5
    assert ["".join(a + b for a, b in zip(shared, [*own, ""], strict=True)) for own in fillings] == texts


def test_what_candidates_share_is_set_apart():
    shared, fillings = with_gaps(
        ["we see the house today", "we saw the house today", "we see the home today"]
    )
    assert shared == ["we ", " the ", " today"] and fillings == [
        ["see", "house"],
        ["saw", "house"],
        ["see", "home"],
    ]


def test_a_step_names_its_winners_and_a_key_goes_to_the_weight_just_chosen(window, slow_jobs):
    picture, before = find(window, "Line search"), winners(window)
    QTest.keyClick(picture, Qt.Key.Key_Right)
    flips, after = cells(find(window, "Changed winners")), winners(window)
    assert flips and {f"{a} → {b}" for a, b in zip(before, after, strict=True) if a != b} <= {
        row[0] for row in flips
    }

    crossed, axes = picture.shown.edge, picture.drawing.whole
    click(picture, QPoint(round(axes.box.left()) + 2, round(axes.box.center().y())))
    assert picture.shown.edge < crossed and cells(find(window, "Changed winners")) != flips
    command(window, "Draw Every")
    press(window, "Go to best")
    assert shown_score(window) == round(picture.shown.line.surface.scores.max(), 2)

    open_tab(window, "Weights")
    before = weights(window)
    slow_jobs(0.1)
    choose_weight(window, "Word count")
    QTest.keyClick(find(window, "Line search"), Qt.Key.Key_Left)
    assert [name for name, weight in weights(window).items() if weight != before[name]] == ["words"]


def test_stepping_and_exporting_change_nothing_until_a_step_is_used_and_a_late_lock_holds(
    open_unpainted, tmp_path
):
    window = open_unpainted(tuned(), TuningView)
    session, transport, view = window.session, window.transport, window.views["Tuning"]
    assert (
        "The gain on sentences that the weights were not fitted to is +"
        in find(window, "Result of tuning").text()
    )
    transport.first.trigger()
    settle(session)
    assert shown_score(window, "After decoding") == round(tuned()[TUNING].run.rounds[0].score, 2)
    press(window, "Step forward")
    assert (
        transport.caption.text().endswith(f"{shown_score(window):.2f}")
        and "of the way" in view.slide().caption
    )
    record(view.session, tmp_path / "steps.pdf", steps_of(view, view.timeline.stops))
    view.hide()
    wait_until(lambda: not session.jobs.running)
    view.show()
    settle(session)
    assert session.project is tuned() and not session.undo_stack.count()
    transport.first.trigger()
    press(window, "Use these weights")
    assert list(weights(window).values()) == tuned()[TUNING].run.rounds[0].weights.tolist()
    session.undo_stack.undo()
    assert session.project[WEIGHTS] == tuned()[WEIGHTS]

    choose_weight(window, "Deleted words")
    press(window, "Lock")
    press(window, "Tune")
    assert weights(window)["deletions"] == tuned()[WEIGHTS]["phrases"]["deletions"] != 3


def test_looking_at_ochs_method_keeps_both_runs_and_the_weights(open_unpainted, monkeypatch):
    monkeypatch.setattr("explorer.engine.tuning.settings.OCH", quick := quick_och(tuned())[TUNING_SETTINGS])
    window = open_unpainted(tuned(), TuningView)
    ours = shown_score(window, "After decoding")
    press(window, "The paper's method")
    press(window, "Tune")
    project = window.session.project
    assert project.inputs == tuned().inputs and not project.out_of_date
    assert project[TUNING].by(is_plain=False).run is tuned()[TUNING].run
    assert shown_score(window, "After decoding") == round((last := project[TUNING].run.rounds[-1]).score, 2)
    press(window, "Our method")
    assert shown_score(window, "After decoding") == ours
    press(window, "The paper's method")
    press(window, "Use for the project")
    assert window.session.project[TUNING_SETTINGS] == quick
    assert list(weights(window).values()) == last.weights.tolist()


def figure_text(picture, folder):
    write_figure(picture, folder / "figure.svg")
    texts = ElementTree.parse(folder / "figure.svg").findall(".//{*}text")
    return " ".join("".join(each.text for each in texts).split())


def test_each_step_of_ochs_method_moves_one_weight(open_unpainted, tmp_path):
    window = open_unpainted(drain(tune_project(quick_och(listed()))), TuningView)
    view, transport = window.views["Tuning"], window.transport
    transport.first.trigger()
    settle(window.session)
    for _ in range(3):
        before, score = cells(find(window, "Weights")), shown_score(window)
        press(window, "Step forward")
        (moved,) = [
            new[0] for old, new in zip(before, cells(find(window, "Weights")), strict=True) if old != new
        ]
        assert f"along {moved}" in transport.caption.text() and shown_score(window) > score
    QTest.keyClick(view.state.stride, Qt.Key.Key_End)
    press(window, "Step forward")
    assert transport.caption.text().startswith("Round 1: BLEU") and "multiplied by" in view.slide().caption
    open_tab(window, "Run")
    assert all(each in figure_text(view.slide().picture, tmp_path) for each in ("decoded", "held out", moved))


def test_every_page_fits_a_long_sentence(open_views):
    short = listed()[DEVELOPMENT]
    sides = ([" ".join(side.lines[n : n + 5]) for n in range(8)] for side in (short.source, short.target))
    long = drain(tokenize_corpus(*sides, ("en", "fr")))
    window = open_views(drain(tune_project(listed().with_input(DEVELOPMENT, long))), TuningView)
    window.resize(*WORKSPACE)
    view = window.views["Tuning"]
    assert len(controls(view)) <= 12
    for title in ("Line search", "Candidates", "BLEU", "Run", "Compare", "Data", "Blackboard"):
        open_tab(window, title)
        assert not illegible(window), title


def test_a_method_is_scored_on_the_held_out_set_after_tuning():
    settings = replace(OCH, rounds=1, candidates=20, restarts=1)
    tuned = drain(tune_project(listed().with_input(TUNING_SETTINGS, settings)))
    lines = drain(decoder_of(tuned).translate(tuned[HELD_OUT].source.lines))
    assert drain(score_of_method(listed(), listed()[TUNING], settings)) == bleu(lines, tuned[HELD_OUT])


def test_bleu_is_worked_out_as_sacrebleu_does_and_lines_explain_themselves(window, tmp_path):
    click_row(find(window, "Development sentences"), 3)
    open_tab(window, "BLEU")
    texts, references = (
        figure_text(find(window, "BLEU worked out"), tmp_path),
        listed()[DEVELOPMENT].target.lines,
    )
    own = sacrebleu.sentence_bleu(winners(window)[3], [references[3]], lowercase=True)
    whole = sacrebleu.corpus_bleu(winners(window), [references], lowercase=True)
    for each in (own, whole):
        assert f"{each.score:.2f}" in texts and f"{each.bp:.4f}" in texts
        assert f"{each.sys_len} and {each.ref_len}" in texts
        for matched, total, precision in zip(each.counts, each.totals, each.precisions, strict=True):
            share = f" {'=' if matched else '→'} {precision / 100:.3f}" if total else ""
            assert f"{matched} / {total}{share}" in texts
    assert f"{whole.counts[1] - own.counts[1]} / {whole.totals[1] - own.totals[1]}" in texts

    open_tab(window, "Line search")
    click_row(find(window, "Development sentences"), 2)
    settle(window.session)
    picture, winner = find(window, "Line search"), winners(window)[2]
    axes = picture.drawing.lines
    on_envelope = QPoint(round(axes.x(picture.shown.position)), round(axes.y(0)))
    QTest.mouseMove(picture, on_envelope)
    assert "model score" in QToolTip.text() and "Language model" in QToolTip.text()
    click(picture, on_envelope)
    candidates = find(window, "Candidates")
    assert candidates.currentIndex().row() == 0 and cells(candidates)[0][0] == winner
    click_row(candidates, 9)
    leads = [number(row[2]) for row in cells(find(window, "Features of the candidate"))]
    assert sum(leads) == pytest.approx(
        number(cells(candidates)[9][1]) - number(cells(candidates)[0][1]), abs=0.06
    )
    write_figure(picture, tmp_path / "figure.svg")
    assert "Weight of “Language model”" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    press(window, "Show in Decoder")
    place = window.session.place
    assert (place.view, place.sentence) == ("Decoder", listed()[DEVELOPMENT].source.lines[2])
    assert cells(candidates)[9][0].endswith(place.candidate)


def test_a_run_its_locks_and_named_sets_survive_saving(window, open_unpainted, tmp_path):
    before, start = weights(window), shown_score(window, "After decoding")
    press(window, "Lock")
    press(window, "Tune")
    tuned = weights(window)
    assert tuned != before and tuned["language_model"] == before["language_model"]
    open_tab(window, "Run")
    rounds = cells(find(window, "Rounds"))
    assert shown_score(window, "After decoding") == max(float(row[2]) for row in rounds) > start
    open_tab(window, "Compare")
    for _ in range(2):
        type_into(find(window, "Name of the set"), "<b>mine", enter=True)
    drain(save_project(window.session.project, tmp_path / "p.alignment"))

    window = open_unpainted(drain(open_project(tmp_path / "p.alignment")), TuningView)
    open_tab(window, "Run")
    assert weights(window) == tuned and cells(find(window, "Rounds")) == rounds
    now = find(window, "On the held-out set").text()
    open_tab(window, "Compare")
    assert cells(find(window, "Weight sets")) == [["Default weights"], ["<b>mine"], ["<b>mine 2"]]
    verdict, held_out = find(window, "Caption").text(), listed()[HELD_OUT]
    default = decoder_of(listed().with_input(WEIGHTS, {}))
    lines = drain(default.translate(held_out.source.lines))
    untuned = sacrebleu.corpus_bleu(lines, [held_out.target.lines], lowercase=True).score
    assert f"“Default weights” {untuned:.2f}, “Present weights” {now}" in verdict
    click_row(find(window, "Weight sets"), 0)
    press(window, "Use")
    assert "They score the same" in find(window, "Caption").text()
    assert list(weights(window).values()) == default.vector.tolist()
    click_row(find(window, "Weight sets"), 2)
    press(window, "Delete")
    assert list(window.session.project[WEIGHT_SETS]["phrases"]) == ["<b>mine"]


def test_changing_the_metric_stops_the_tuning_that_is_under_way(window):
    click(find(window, "Tune"))
    window.session.edit(METRIC, Metric.TER, "")
    settle(window.session)
    assert window.session.project.status(TUNING) is Status.OUT_OF_DATE
    assert not find(window, "Tune").isEnabled() and window.session.project[WEIGHTS] == listed()[WEIGHTS]
    open_tab(window, "Data")
    QTest.keyClick(find(window, "Metric"), Qt.Key.Key_Up)
    settle(window.session)
    references = [listed()[DEVELOPMENT].target.lines]
    assert shown_score(window) == round(
        sacrebleu.CHRF(lowercase=True).corpus_score(winners(window), references).score, 2
    )


def test_another_metric_and_further_references_keep_the_run(open_unpainted, tmp_path):
    window = open_unpainted(tuned(), TuningView)
    before = window.session.project[TUNING].run
    open_tab(window, "Data")
    QTest.keyClick(find(window, "Metric"), Qt.Key.Key_Down)
    settle(window.session)
    (tmp_path / "more").write_text("\n".join(winners(window)), encoding="utf-8")
    next(a for a in window.views["Tuning"].file_actions if "References" in a.text()).trigger()
    choose_files(tmp_path / "more")
    settle(window.session)
    run = window.session.project[TUNING].run
    assert run.pool.metric is Metric.CHRF and run.pool.texts == before.pool.texts
    assert len(run.rounds) == len(before.rounds) > 1 and shown_score(window) == 100


def test_a_loaded_set_loses_its_training_pairs_and_a_held_out_set_keeps_the_run(open_unpainted, tmp_path):
    window = open_unpainted(trained(), TuningView)
    assert window.views["Tuning"].status() is Status.NOT_BUILT
    with (path := write_part(tmp_path, "dev.tsv", 12)).open("a", encoding="utf-8") as file:
        file.write("\t".join(trained().corpus.lines(0)) + "\n")
    click(find(window, "Load a development set…"))
    choose_files(path)
    box = dialog(QMessageBox)
    assert "left out 1 of 13 pairs, for being in the training corpus" in box.text()
    box.accept()
    settle(window.session)
    assert len(winners(window)) == 12
    command(window, "Tune One Round")
    next(a for a in window.views["Tuning"].file_actions if "Held-out" in a.text()).trigger()
    choose_files(write_part(tmp_path, "test.tsv", 5))
    settle(window.session)
    rounds = window.session.project[TUNING].run.rounds
    assert len(rounds) == 2 and all(round_.held_out > 0 for round_ in rounds)


@pytest.fixture
def importing(open_unpainted, corpus_of):
    window = open_unpainted(Project(corpus_of(("a", "b"))), TuningView)

    def import_(nbest, reference):
        open_tab(window, "Data")
        click(find(window, "Import an n-best list…"))
        choose_files(nbest)
        choose_files(reference)
        settle(window.session)
        return window

    return import_


def test_an_imported_list_is_tuned_with_no_trained_system(importing, tmp_path):
    window = importing(*write_lists(tmp_path))
    start = shown_score(window)
    assert list(weights(window).values()) == pytest.approx([1] * 4)
    press(window, "Tune")
    assert shown_score(window) > start and set(window.session.project.products) == {IMPORTED_TUNING}
    open_tab(window, "Run")
    write_figure(window.views["Tuning"].slide().picture, tmp_path / "run.svg")
    next(a for a in window.views["Tuning"].file_actions if a.text().startswith("Close")).trigger()
    assert find(window, "Import an n-best list…")


def test_each_refinement_is_measured_on_an_imported_list(importing, tmp_path):
    window = importing(*write_lists(tmp_path))
    window.session.edit(IMPORTED_SETTINGS, replace(THOROUGH, restarts=1, random_directions=2), "")
    press(window, "Refinements")
    press(window, "Measure")
    summary = find(window, "Scores of the methods").text()
    assert find(window, "Effect of Smoothed error").text()
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    press(window, "The paper's method")
    press(window, "Tune")
    assert f"Och 2003 {window.session.project[IMPORTED_TUNING].run.rounds[-1].score:.1f}" in summary


def test_two_lines_with_the_same_words_say_how_they_differ(importing, tmp_path):
    (tmp_path / "nbest").write_text("0 ||| a b c d ||| lm: -1 tm: -4\n0 ||| a b c d ||| lm: -3 tm: -1")
    (tmp_path / "reference").write_text("a b c d")
    window = importing(tmp_path / "nbest", tmp_path / "reference")
    assert "B has the words of A, but lm −1, not −3; tm −4, not −1" in figure_text(
        find(window, "The sentence and its winners"), tmp_path
    )


def test_a_flat_plot_says_why(importing, tmp_path):
    (tmp_path / "reference").write_text("a b c d")
    for reason, lines in {
        "only one candidate": ["0 ||| a ||| f: 1"],
        "lines are parallel": ["0 ||| a ||| f: 1 0", "0 ||| b ||| f: 1 1"],
        "Flat at zero": ["0 ||| a ||| f: 1", "0 ||| a b ||| f: 2"],
        "just as good": ["0 ||| a b c x ||| f: 1", "0 ||| a b c y ||| f: 2"],
    }.items():
        (tmp_path / "nbest").write_text("\n".join(lines))
        window = importing(tmp_path / "nbest", tmp_path / "reference")
        assert reason in figure_text(find(window, "Line search"), tmp_path)
        press(window, "Tune")
        open_tab(window, "Run")
        assert "Steps" in figure_text(window.views["Tuning"].slide().picture, tmp_path)
