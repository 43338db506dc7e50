from math import exp, log

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMessageBox, QPushButton

from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.steps import Progress, drain
from explorer.project.aligner import Aligner
from explorer.project.alignment import encoder
from explorer.project.alignment.links import LINK_SETTINGS, LINKS, LinkSettings
from explorer.project.alignment.model import ALIGNMENT, ALIGNMENT_SETTINGS, CORRECTIONS
from explorer.project.alignment.teaching import (
    ENCODER,
    SIMILARITIES,
    TAUGHT_ALIGNMENT,
    TEACHING,
    USES_ENCODER,
)
from explorer.project.state import Project
from tests.engine.alignment.conventions import particle_pairs
from tests.tiny_encoder import write_tiny_encoder
from tests.ui.driver import choose_files, click, dialog, number, settle

PAIRS, RIGHT = particle_pairs()


@pytest.fixture(scope="module")
def project(corpus_of):
    return drain(Project(corpus_of(*PAIRS)).build(LINKS))


@pytest.fixture
def taught(user):
    user.session.edit(CORRECTIONS, RIGHT[:15], "Correct")
    settle(user.session)
    return drain(user.session.project.build(LINKS))


def tick(box):
    click(box, QPoint(8, box.height() // 2))


def test_corrections_say_what_they_changed_and_why(user, project, taught):
    before, after = project[LINKS].links, taught[LINKS].links
    changed = {n: len({*before[n]} ^ {*after[n]}) for n in range(15, len(PAIRS)) if before[n] != after[n]}
    expected = f"{sum(changed.values())} links changed, in {len(changed)} other pairs."
    assert user["Changed links"].text() == expected
    click(user["Show"])
    assert sorted(user.listed()) == list(changed)
    pair = user.session.place.pair
    assert user.marks()["Link"] == after[pair]
    assert user.marks()["Just learnt"] == sorted({*after[pair]} - {*before[pair]})

    # A link's sum adds up to the probability that chose it.
    user.point_at(cell := user.marks()["Just learnt"][0])
    shown = user.matrix.matrix.values
    probability = taught[TAUGHT_ALIGNMENT].matrix(user.session.place.pair, shown.shape)[cell]
    table = {name: float(value) for name, value in user.sum_of("Link probabilities")}
    assert shown[cell] == probability == pytest.approx(table["Second pass"], abs=2e-3)
    lengths = []
    for _ in range(2):
        *terms, total = (number(value) for _, value in user.sum_of("What each feature added"))
        assert (
            sum(terms)
            == pytest.approx(total)
            == pytest.approx(log(probability / (1 - probability)), abs=0.02)
        )
        assert 1 / (1 + exp(-terms[0])) == pytest.approx(0.03 + 0.94 * table["Combined"], abs=0.003)
        lengths.append(len(terms))
        tick(user["All"])
    assert lengths[0] == 6 < lengths[1]


def test_the_estimated_error_falls_and_the_list_offers_what_is_left(user, taught):
    user.turn_to("Learning")
    sizes, errors = user["Estimated error by corrections"].series[0].points
    assert (sizes[0], sizes[-1]) == (0, 15) and errors[-1] < errors[0] / 2
    click(user["Most useful pairs to correct"])
    first = user.listed()[0]
    assert min(user.listed()) >= 15 and user.session.place.pair == first
    click(user["Confirm"])
    assert first not in user.listed()
    click(user["Retrain with corrections"])
    assert len(user.get(ALIGNMENT).corrections) == 16


def test_what_was_taught_is_exported_and_outlasts_rejecting_a_pair(user, project, taught, tmp_path):
    line = user.export("Export Link Probabilities…", tmp_path / "p.txt").splitlines()[-1]
    rows = taught[TAUGHT_ALIGNMENT].candidates[len(PAIRS) - 1]
    assert line.endswith("{}-{}:{:.4f}".format(*rows[-1], taught[TAUGHT_ALIGNMENT].probabilities[-1]))
    user.command("Export Model…")
    choose_files(tmp_path / "m.model")
    settle(user.session)
    assert dict(drain(Aligner.load(tmp_path / "m.model")).taught) == taught[TEACHING].aligner.taught != {}
    user.open_row(40)
    click(user["Reject"])
    user.open_row(41)
    assert user.marks()["Link"] == taught[LINKS].links[41] and user.get(ALIGNMENT) is project[ALIGNMENT]


def test_the_papers_method_says_how_to_switch_teaching_on(user_of, corpus_of):
    inputs = {ALIGNMENT_SETTINGS: AlignmentSettings.textbook(), LINK_SETTINGS: LinkSettings("union")}
    user = user_of(drain(Project(corpus_of(*PAIRS), inputs).build(ALIGNMENT)))
    user.point_at((0, 1))
    user.press(Qt.Key.Key_P)
    assert "learn nothing" in user["Changed links"].text()
    click(user["Learn"])
    user.turn_to("Learning")
    assert user["Learn from my corrections"].isChecked() and user.get(ALIGNMENT).settings.teaching
    user.session.undo_stack.undo()
    assert not user["Learn from my corrections"].isChecked() and user.get(LINK_SETTINGS).kind == "union"


def test_the_encoder_is_downloaded_only_after_a_yes(user, tmp_path, monkeypatch):
    folder, downloads = write_tiny_encoder(tmp_path / "encoder"), []

    def download(name):
        downloads.append(name)
        yield Progress("Downloading", 1)

    def size(name):
        yield from ()
        return 12_000_000

    monkeypatch.setattr(encoder, "is_downloaded", lambda name: bool(downloads))
    monkeypatch.setattr(encoder, "encoder_size", size)
    monkeypatch.setattr(encoder, "download_encoder", download)
    user.session.set(ENCODER, str(folder))
    user.turn_to("Learning")
    for answer in ("Cancel", "Download"):
        assert not (downloads or user["Use a multilingual encoder"].isChecked() or user.get(USES_ENCODER))
        tick(user["Use a multilingual encoder"])
        box = dialog(QMessageBox)
        assert "12.0 MB" in box.text()
        click(next(each for each in box.findChildren(QPushButton) if answer in each.text()))
    assert user["Use a multilingual encoder"].isChecked() and downloads == [str(folder)]
    assert user.view.state.scene.decision.second.similarities is user.get(SIMILARITIES)
    tick(user["Use a multilingual encoder"])
    assert not user.get(USES_ENCODER) and user.view.state.scene.decision.second.similarities is None


def test_without_the_extra_the_switch_says_how_to_install_it(user, monkeypatch):
    monkeypatch.setattr(encoder, "is_installed", lambda: False)
    user.turn_to("Learning")
    tick(user["Use a multilingual encoder"])
    box = dialog(QMessageBox)
    assert 'pip install ".[encoder]"' in box.text() and not user["Use a multilingual encoder"].isChecked()
    box.close()
