import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QSpinBox

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.steps import drain
from explorer.project.aligner import Aligner
from explorer.project.alignment.links import LINK_SETTINGS, LINKS, LinkSettings
from explorer.project.alignment.model import (
    ALIGNMENT,
    ALIGNMENT_SETTINGS,
    COMPARED,
    CORRECTIONS,
    EXCLUDED,
    GOLD,
    LINKED_TERMS,
)
from explorer.project.file import open_project, save_project
from explorer.project.importing import import_corpus
from explorer.project.resources import SAMPLE
from explorer.project.state import Project
from explorer.ui.pictures.matrix import NULL
from tests.ui.driver import cells, choose_files, click, click_row, find, settle, type_into
from tests.ui.legibility import controls

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
PAIRS = [
    ("the house", "la maison"),
    ("the blue house", "la maison bleue"),
    ("the flower", "la fleur"),
    ("the blue flower", "la fleur bleue"),
    ("a house", "une maison"),
    ("a flower", "une fleur"),
] * 4 + [("the blue house", "une fleur"), ("", "rien"), ("<s> house", "<s> maison")]
MISTRANSLATED, EMPTY, MARKUP = 24, 25, 26


@pytest.fixture(scope="module")
def project(corpus_of):
    settings = {ALIGNMENT_SETTINGS: AlignmentSettings.textbook(iterations=5, null=False)}
    return drain(Project(corpus_of(*PAIRS, languages=("en", "fr")), settings).build(ALIGNMENT))


def test_a_pair_shows_its_links_and_why(user):
    assert len(controls(user.view)) <= 13
    user.open_row(1)
    assert user.marks() == {"Link": [(0, 0), (1, 2), (2, 1)]}
    user.point_at((1, 2))
    assert user.session.place.cell == user["Linked sentences"].selected == (1, 2)
    rows = dict(user.sum_of("Link probabilities"))
    assert (
        list(rows) == ["English → French", "French → English", "Combined"] and float(rows["Combined"]) > 0.5
    )
    assert user["Verdict"].text().startswith("Linked")
    click(user["Find the word"])
    assert user.listed() == [n for n, (english, _) in enumerate(PAIRS) if "blue" in english]
    click_row(user["Translations"], 1)
    assert user.listed() == [n for n in range(24) if n % 6 in (1, 3)]


def test_pointing_gives_a_cells_characters_and_the_sentences_select_in_the_matrix(user):
    user.open_row(1)
    QTest.mouseMove(user.matrix, user.matrix.centre_of((1, 2)))
    assert "English: characters 4–8<br>French: characters 10–15" in user.matrix.toolTip()
    curves = user["Linked sentences"]
    click(curves, curves.centre_of((1, 1)))
    assert user.matrix.selected == (2, 1)


def test_linked_terms_show_in_the_matrix(user):
    user.session.edit(LINKED_TERMS, (("house", "maison bleue"),), "Link the terms")
    user.open_row(1)
    user.point_at((2, 2))
    assert user.marks()["Link"] == [(0, 0), (2, 1), (2, 2)] and "glossary" in user["Verdict"].text()


def test_layers(user):
    for names in (["Column's likeliest", "Row's likeliest"], ["Link"]):
        for layer in ("Each Column's Likeliest Row", "Each Row's Likeliest Column", "the Links"):
            user.command(f"Show {layer}")
        assert user.marks() == {name: [(0, 0), (1, 1)] for name in names}


def test_search_gives_translations_and_pairs(user):
    type_into(user["Search pairs"], "Maison")
    assert user.listed() == [n for n, (_, french) in enumerate(PAIRS) if "maison" in french]
    assert cells(user["Translations"])[1][0] == "house"
    # Enter goes to the first match, even before it is listed.
    type_into(user["Search pairs"], "#7", enter=True)
    assert user.listed() == [6] and user.session.place.pair == 6


def test_correcting_by_keyboard_and_undoing(user):
    user.point_at((0, 1))
    user.press(Key.Key_P)
    user.press(Key.Key_Left)
    user.press(Key.Key_Space)
    assert user.get(CORRECTIONS) == (Correction(0, ((1, 1),), ((0, 1),)),)
    assert user.marks() == {
        "Your link": [(1, 1)],
        "Possible": [(0, 1)],
        "Removed": [(0, 0)],
        "No link": [(NULL, 0)],
    }
    user.session.undo_stack.undo()
    user.session.undo_stack.undo()
    assert user.marks() == {"Link": [(0, 0), (1, 1)]}
    user.press(Key.Key_PageDown)
    assert user.session.place.pair == 1


def test_correcting_by_mouse(user):
    user.drag(user.matrix, user.matrix.centre_of((0, 0)), user.matrix.centre_of((1, 0)))
    assert user.marks() == {
        "Your link": [(1, 1)],
        "Added": [(1, 0)],
        "Removed": [(0, 0)],
        "No link": [(0, NULL)],
    }
    QTest.mouseDClick(user.matrix, LEFT, pos=user.matrix.centre_of((1, NULL)))
    assert user.marks()["No link"] == [(0, NULL), (1, NULL), (NULL, 0), (NULL, 1)]
    curves = user["Linked sentences"]
    user.drag(curves, curves.centre_of((1, 1)), curves.centre_of((0, 0)))
    click(user["Possible"])
    assert user.get(CORRECTIONS) == (Correction(0, (), ((0, 1),)),)
    click(user["Discard"])
    assert user.get(CORRECTIONS) == ()
    click(user["Confirm"])
    assert user.get(CORRECTIONS) == (Correction(0, ((0, 0), (1, 1))),) and user.session.place.pair == 1


def test_corrections_survive_retraining_and_export_as_gold(user, tmp_path):
    user.open_row(2)
    user.point_at((0, 1))
    user.press(Key.Key_S)
    user.press(Key.Key_Down)
    user.press(Key.Key_P)
    user.session.edit(ALIGNMENT_SETTINGS, AlignmentSettings(model="ibm2"), "")
    user.session.build(LINKS)
    assert (
        user.get(LINKS).links[2]
        == sorted(user.marks()["Your link"] + user.marks().get("Added", []))
        == [(0, 0), (0, 1)]
    )
    assert (
        user.export("Export Corrections as Reference Links…", tmp_path / "g.links")
        == "\n\n0-0 0-1 1?1" + "\n" * 25
    )
    assert user.export("Export Links…", tmp_path / "all.links").split("\n")[2] == "0-0 0-1"
    click(
        find(
            user.import_links(
                "Import Reference (Gold) Links…", tmp_path / "h.links", (tmp_path / "g.links").read_text()
            ),
            "Import",
        )
    )
    assert user.get(GOLD).pairs.tolist() == [2]


def test_moving_a_link_changes_the_functions_probability(user_of, corpus_of):
    corpus = corpus_of(("das Haus", "the house"), ("das Buch", "the book"), ("ein Buch", "a book"))
    project = Project(corpus, {ALIGNMENT_SETTINGS: AlignmentSettings.textbook(iterations=2, null=False)})
    user = user_of(drain(project.build(ALIGNMENT)))
    user.open_page("Source → Target")
    user.matrix = user["Alignment matrix"]
    the, house = (7 / 11) / (7 / 11 + 3 / 7), (4 / 7) / (4 / 7 + 2 / 11)
    assert user["Probability of the alignment"].text() == f"{the * house:.3f}"
    user.drag(user.matrix, user.matrix.centre_of((1, 1)), user.matrix.centre_of((0, 1)))
    assert cells(user["Alignment function"]) == [["the", "1 → 1", "das"], ["house", "2 → 1", "das"]]
    assert user["Probability of the alignment"].text() == f"{the * (1 - house):.3f}"
    assert user.get(CORRECTIONS) == ()
    click(user["Back to the likeliest"])
    assert user["Probability of the alignment"].text() == f"{the * house:.3f}"


def test_gold_for_some_pairs_and_the_threshold(user, tmp_path):
    asked = user.import_links(
        "Import Reference (Gold) Links…", tmp_path / "g", "1-1 2-2\n1-1 2-3 3-2 3p3\n1-1 2-2 1-2\n"
    )
    assert find(asked, "Counts from").currentText() == "1" and "pairs 1 to 3" in find(asked, "Verdict").text()
    QTest.keyClick(asked.findChild(QSpinBox), Key.Key_Return)
    user.turn_to("Accuracy")
    assert [user[name].text() for name in ("Precision", "Recall", "AER")] == [
        "100.0%",
        "87.5%",
        f"{1 / 15:.1%}",
    ]
    assert user.marks()["Reference"] == [(0, 0), (1, 1)]
    QTest.keyClick(user["Threshold"], Key.Key_End)
    found = user.get(ALIGNMENT).links(threshold=0.99).select([0, 1, 2])
    assert user.get(LINK_SETTINGS).threshold == 0.99 and len(found.cells) < 7
    assert user["Recall"].text() == f"{len(found.cells) / 8:.1%}"
    user.pick("Link rule", "Either direction")
    assert user["Recall"].text() == "87.5%" and not user["Threshold"].isEnabled()


def test_links_out_of_range_cannot_be_imported(user, tmp_path):
    asked = user.import_links("Import Reference (Gold) Links…", tmp_path / "g", "0-0\n0-0 9-9\n")
    assert find(asked, "Verdict").text().startswith("g, line 2: a link is out of range")
    assert not find(asked, "Import").isEnabled()
    asked.reject()
    assert user.get(GOLD) is None


def test_comparing_sorts_by_disagreement(user, tmp_path):
    lines = user.export("Export Links…", tmp_path / "ours.links").split("\n")
    lines[7], lines[3] = "0-0 1-1 2-2", "0-0 1-2"
    click(
        find(user.import_links("Import Links to Compare…", tmp_path / "theirs", "\n".join(lines)), "Import")
    )
    assert [(row[0], row[-1]) for row in cells(user["Sentence pairs"])[:3]] == [
        ("8", "67%"),
        ("4", "20%"),
        ("1", "0%"),
    ]
    assert user.marks()["Compared"] == [(0, 0), (1, 1), (2, 2)]
    drain(save_project(user.session.project, tmp_path / "saved"))
    assert drain(open_project(tmp_path / "saved"))[COMPARED].links[3] == [(0, 0), (1, 2)]
    user.command("Remove the Compared Links")
    assert user.listed() == list(range(len(PAIRS)))
    user.command("Keep These Links to Compare")
    assert user.marks()["Compared"] == user.marks()["Link"]


def test_rejecting_by_score(user, tmp_path):
    user.session.edit(ALIGNMENT_SETTINGS, AlignmentSettings(), "")
    user.session.build(ALIGNMENT)
    user.pick("Order", "Lowest score")
    assert set(user.listed()[:2]) == {EMPTY, MISTRANSLATED}
    user.open_row(user.listed().index(MISTRANSLATED))
    user.pairs.setFocus()
    QTest.keyClick(user.pairs, Key.Key_Delete)
    assert user.get(EXCLUDED) == (MISTRANSLATED,)
    user.open_row(1)
    for name in ("Filter", "Order"):  # Choosing the same again keeps the pair.
        user.pick(name, user[name].currentText())
        assert user.pairs.currentIndex().row() == 1
    user.command("Reject This Pair and All Above It")
    assert user.get(EXCLUDED) == (MISTRANSLATED, EMPTY)

    user.session.build(ALIGNMENT)
    user.pick("Filter", "Rejected")
    user.open_row(user.listed().index(MISTRANSLATED))
    assert user["Pair facts"].text().endswith("Aligned as new text.")
    tokens = user.export("Export Tokens That Links Count…", tmp_path / "tokens.txt").splitlines()
    assert tokens[MISTRANSLATED] == "|||"


def test_exports(user, tmp_path):
    assert user.export("Export Tokens That Links Count…", tmp_path / "a.txt").startswith(
        "the house ||| la maison\n"
    )
    assert user.export("Export Link Probabilities…", tmp_path / "b.txt").startswith("0-0:0.9")
    assert user.export("Export Pair Scores…", tmp_path / "c.txt").count("\n") == len(PAIRS)
    assert user.export("Export Lexicon…", tmp_path / "d.tsv").startswith("the\tla\t")
    user.command("Export Model…")
    choose_files(tmp_path / "e.model")
    settle(user.session)
    assert drain(Aligner.load(tmp_path / "e.model")).model.settings == user.get(ALIGNMENT_SETTINGS)


def test_a_pair_that_was_left_out_says_why(user):
    user.pick("Filter", "Not aligned")
    assert user.listed() == [EMPTY]
    assert any(
        "one side is empty" in each.text() and each.isVisible() for each in user.view.findChildren(QLabel)
    )


def test_another_project_replaces_everything(user, corpus_of):
    user.open_row(MARKUP)
    user.point_at((1, 1))
    type_into(user["Search pairs"], "house")
    user.session.open(Project(corpus_of(("a", "b"))))
    user.session.build(ALIGNMENT)
    assert user.listed() == [0] and user.matrix.matrix.source.words == ["a"]


def test_the_sample_has_every_classic_case(user_of):
    corpus = drain(import_corpus([SAMPLE / "train.tsv"])).corpus
    user = user_of(drain(Project(corpus).build(ALIGNMENT)))
    for case in ("Reordering", "One-to-many", "Dropped words", "Inserted words"):
        user.pick("Filter", case)
        assert 10 < len(user.listed()) < len(corpus)
        assert case.lower() in user["Pair facts"].text().lower()


def test_looking_at_our_method_leaves_the_project_alone_until_it_is_used(user_of, project):
    project = project.with_input(LINK_SETTINGS, LinkSettings("union"))
    user = user_of(project)
    user.point_at((0, 0))
    click(user["Our method"])
    assert "Second pass" in dict(user.sum_of("Link probabilities"))
    assert user.session.project is project and not user.session.undo_stack.canUndo()
    click(user["Use for the links"])
    assert user.get(ALIGNMENT).settings.teaching


def test_one_pair_alone_says_what_would_help(user_of, corpus_of):
    corpus = corpus_of(("she sold us a horse today", "heute hat sie uns ein Pferd verkauft"))
    user = user_of(drain(Project(corpus).build(ALIGNMENT)))
    assert "add more pairs" in user["Caption"].text() and user.matrix.matrix.values.max() < 0.5
