"""Edits train, and writing back neither loses the user's rows nor shares their files."""

import io
import os
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

import explorer
from explorer.engine.alignment.links.corrections import Correction, as_corrections, as_gold
from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.corpus.inline_codes import without_codes
from explorer.engine.errors import InputError
from explorer.engine.steps import Remark, drain
from explorer.project.alignment.model import ALIGNMENT, CORRECTIONS, EXCLUDED, GOLD
from explorer.project.cleaning.checks import Decision, edited_lines, with_decision, with_edit
from explorer.project.cleaning.edits import edited_pairs, with_edits_applied
from explorer.project.cleaning.original import ORIGINAL, missing_files, with_files
from explorer.project.cleaning.write_back import write_back
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.file import open_project, save_project
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.state import Project
from tests.formats.corpus.made_files import xlsx
from tests.project.full_project import RELEASED

THINGS = {"cat": "chat", "dog": "chien", "key": "clavier", "box": "carton", "pen": "stylo"}
PAIRS = [
    (f"{a} {b}", f"{c} {d}")
    for a, c in (("the", "le"), ("a", "un"), ("my", "mon"))
    for b, d in THINGS.items()
]
ROWS = ["en\tfr\n", *(f"{a}\t{b}\n" for a, b in PAIRS)]


@pytest.fixture(autouse=True)
def shelf(monkeypatch, tmp_path):
    monkeypatch.setattr(
        "explorer.project.cleaning.original.user_data_path", lambda *_, **__: tmp_path / "shelf"
    )
    return tmp_path / "shelf"


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "memory.tsv").write_text("".join(ROWS))
    return path


def opened(path):
    found = drain(import_corpus([path], ImportOptions(keeps_original=True)))
    return Project(found.corpus).with_input(ORIGINAL, found.original)


def reopened(project, folder):
    drain(save_project(project, folder / "saved.alignment"))
    return drain(open_project(folder / "saved.alignment"))


def respelt(project):
    for pair, (source, target) in enumerate(PAIRS):
        project = with_edit(project, pair, source, target.replace("clavier", "bouton"))
    return project


def test_applied_edits_give_the_corpus_that_reading_them_would(table):
    pending = with_decision(with_edit(respelt(opened(table)), 0, "no", "non !"), [0, 1], Decision.REJECTED)
    project = with_edits_applied(pending)
    fresh = drain(
        tokenize_corpus(*edited_lines(pending), ("en", "fr"), project.corpus.source.tokenizer.tokenized)
    )
    for ours, read in ((project.corpus.source, fresh.source), (project.corpus.target, fresh.target)):
        assert (ours.lines, ours.tokens.vocabulary.words) == (read.lines, read.tokens.vocabulary.words)
        assert np.array_equal(ours.tokens.ids, read.tokens.ids)
    assert (project[EXCLUDED], edited_pairs(project)) == ((0, 1), [0, 2, 7, 12])


def test_the_users_links_follow_their_words(table):
    given = (Correction(0, ((0, 0), (1, 1))), Correction(1, ((0, 0),), ((1, 1),)))
    project = opened(table).with_input(CORRECTIONS, given).with_input(GOLD, as_gold(given))
    project = with_edits_applied(
        with_edit(with_edit(project, 0, "see the cat", "le matou"), 1, "dog", "le chien")
    )
    wanted = (Correction(0, ((1, 0), (2, 1))), Correction(1, (), ((0, 1),)))
    assert project[CORRECTIONS] == as_corrections(project[GOLD]) == wanted


def test_training_again_learns_the_mended_spelling_and_still_writes_back(table, tmp_path, cli):
    reopened(respelt(opened(table)), tmp_path)
    for _ in range(2):
        assert cli("train", table, "--project", tmp_path / "saved.alignment").code == 0
    assert cli("translate", "--project", tmp_path / "saved.alignment", stdin="my key\n").out == "mon bouton\n"
    drain(write_back(drain(open_project(tmp_path / "saved.alignment")), [], [tmp_path / "clean.tsv"]))
    assert (tmp_path / "clean.tsv").read_text() == "".join(ROWS).replace("clavier", "bouton")


@pytest.mark.parametrize("rejected", [[], [2, 7, 12]])
def test_whatever_trains_a_saved_project_again_learns_its_edits(table, tmp_path, cli, rejected):
    trained = drain(with_decision(opened(table), rejected, Decision.REJECTED).build(ALIGNMENT))
    drain(save_project(respelt(trained), path := tmp_path / "saved.alignment"))
    assert explorer.open(path).translate("my key") == "mon bouton"
    assert "bouton" in cli("export", "lexicon", "--project", path).out
    assert drain(open_project(path, as_saved=True)).corpus.target.lines[2] == "le clavier"


def test_a_project_names_no_folder_of_its_dictionaries(table):
    system = explorer.train(table, dictionaries=[table], glossaries=[table])
    assert [each.name for each in system.project[DICTIONARIES]] == ["memory.tsv", "memory.tsv (2)"]


@pytest.mark.parametrize("name", ["memory.tsv", "clean.tsv"])
def test_a_row_added_since_opening_is_kept(table, tmp_path, name):
    project = reopened(with_edit(opened(table), 1, "the dog", "le toutou"), tmp_path)
    table.write_text("".join([ROWS[0], "a hat\tun chapeau\n", *ROWS[1:]]))
    drain(write_back(project, [0], [tmp_path / name], [tmp_path / "rejected.tsv"]))
    kept = [ROWS[0], "a hat\tun chapeau\n", "the dog\tle toutou\n", *ROWS[3:]]
    assert [(tmp_path / each).read_text() for each in (name, "rejected.tsv")] == [
        "".join(kept),
        "".join(ROWS[:2]),
    ]


def test_writing_over_the_original_again_and_again_loses_no_row(table, tmp_path):
    project, rejected = opened(table), tmp_path / "rejected.tsv"
    drain(write_back(project, [0, 1], [table], [rejected]))
    drain(write_back(project, [1], [table], [rejected]))
    assert table.read_text() == "".join(ROWS[:2] + ROWS[3:])
    table.write_text(table.read_text() + "a hat\tun chapeau\n")
    drain(write_back(project, [1, 2], [table], [rejected]), (records := []).append)
    assert table.read_text() == "".join([*ROWS[:2], *ROWS[4:], "a hat\tun chapeau\n"])
    assert rejected.read_text() == "".join([ROWS[0], *ROWS[2:4]])
    assert (
        "no longer has 1 of the pairs" in next(each for each in records if isinstance(each, Remark)).message
    )


def test_a_saved_project_holds_only_what_was_read(tmp_path, shelf):
    (path := tmp_path / "book.xlsx").write_bytes(xlsx(Pairs=[("en", "fr"), *PAIRS], Pay=[["salaries"]]))
    project = reopened(opened(path), tmp_path)
    (file,) = project[ORIGINAL].files
    assert (file.data, file.path, missing_files(project)) == (None, "", [])
    with zipfile.ZipFile(tmp_path / "saved.alignment") as archive:
        assert (
            sum(each.file_size for each in archive.infolist() if each.filename != "index.json")
            < path.stat().st_size
        )

    shutil.rmtree(shelf)  # as on someone else's computer
    assert missing_files(project) == ["book.xlsx"]
    with pytest.raises(InputError, match="not on this computer"):
        drain(write_back(project, [0], [tmp_path / "clean.xlsx"]))
    drain(write_back(with_files(project, [path]), [0], [tmp_path / "clean.xlsx"]))
    book = openpyxl.load_workbook(io.BytesIO((tmp_path / "clean.xlsx").read_bytes()))
    assert list(book["Pairs"].values)[1:] == PAIRS[1:] and book["Pay"]["A1"].value == "salaries"


def test_a_project_of_format_2_writes_back_before_and_after_it_is_saved(tmp_path):
    project = drain(open_project(RELEASED / "2.alignment"))
    for each in (project, again := reopened(project, tmp_path)):
        drain(write_back(each, [0], [tmp_path / "clean.tsv"]))
        lines = (tmp_path / "clean.tsv").read_text().splitlines()
        assert lines == [f"{a}\t{b}" for a, b in zip(*edited_lines(project), strict=True)][1:]
    assert again[ORIGINAL].files[0].data is None


def test_codes_are_stripped_only_from_pairs_that_were_read_without_them(tmp_path, monkeypatch):
    unit = '<tu><tuv lang="en"><seg>{}</seg></tuv><tuv lang="fr"><seg><hi>{}</hi></seg></tuv></tu>'.format
    (path := tmp_path / "m.tmx").write_text(f"<tmx>{''.join(unit(*pair) for pair in PAIRS)}</tmx>")
    project, stripped = opened(path), []
    monkeypatch.setattr(
        "explorer.project.cleaning.write_back.without_codes",
        lambda line: stripped.append(line) or without_codes(line),
    )
    as_in_format_2 = replace(project, corpus=project.corpus.retyped({1: PAIRS[1]}))
    for each, count in ((project, 0), (as_in_format_2, 4)):
        assert drain(write_back(each, [1], [tmp_path / "clean.tmx"])) == [1]
        assert (tmp_path / "clean.tmx").read_text() == path.read_text().replace(unit(*PAIRS[1]), "")
        assert len(stripped) == count


def test_projects_share_one_private_copy_that_outlives_their_names_and_the_original(table, tmp_path, shelf):
    for name in ("a", "b"):
        drain(save_project(opened(table), tmp_path / name))
    assert [each.read_bytes() for each in shelf.glob("originals/*") if not each.suffix] == [
        table.read_bytes()
    ]
    assert os.name == "nt" or not (shelf / "originals").stat().st_mode & 0o077
    (tmp_path / "a").unlink()
    moved = (tmp_path / "b").rename(tmp_path / "moved")
    table.write_text("en\tfr\na hat\tun chapeau\n")
    reopened(opened(table), tmp_path)  # It looks like a later version, and must not displace the first.
    table.unlink()
    drain(write_back(drain(open_project(moved)), [], [tmp_path / "clean.tsv"]))
    assert (tmp_path / "clean.tsv").read_text() == "".join(ROWS)


def test_a_suffix_that_names_another_format_gets_that_format(table, tmp_path):
    drain(write_back(opened(table), [0], [tmp_path / "clean.xlsx"]))
    assert list(openpyxl.load_workbook(tmp_path / "clean.xlsx").active.values)[1:] == PAIRS[1:]
