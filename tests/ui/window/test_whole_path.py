"""The product from end to end, through the real widgets."""

from PySide6.QtCore import QPoint

from explorer.project.alignment.model import CORRECTIONS
from explorer.project.resources import SAMPLE
from explorer.project.translation import WEIGHTS
from explorer.project.tuning import TUNING
from tests.ui.driver import cells, choose_files, click, click_row, wait_until


def sample_pairs(name, count):
    return [line.split("\t") for line in (SAMPLE / name).read_text("utf-8").splitlines()[1 : count + 1]]


def write_sides(folder, name, pairs):
    paths = folder / f"{name}.en", folder / f"{name}.fr"
    for path, lines in zip(paths, zip(*pairs, strict=True), strict=True):
        path.write_text("\n".join(lines) + "\n", "utf-8")
    return paths


def winners(user):
    return [row[0] for row in cells(user["Development sentences"])]


def drag_the_weight(user):
    picture = user["Line search"]
    axes, position = picture.drawing.whole, picture.shown.position
    y = round(axes.box.center().y())
    user.drag(picture, QPoint(round(axes.x(position)), y), QPoint(round(axes.box.left()), y))


def test_from_a_corpus_to_a_tuned_translation_and_back_from_its_file(launch, tmp_path):
    user = launch()
    user.keys("Ctrl+N")
    choose_files(*write_sides(tmp_path, "train", sample_pairs("train.tsv", 700)))
    user.wait()
    assert "Le ministre ne connaît pas la réponse" in str(cells(user["Preview"])[1])
    user.press("Open")
    assert len(user.project.corpus) == 700

    user.type("Search pairs", "children like chocolate")
    wait_until(lambda: len(user["Sentence pairs"].ids) < 10)
    click_row(user["Sentence pairs"], 0)
    user.wait()
    matrix = user["Alignment matrix"].matrix
    assert (
        matrix.source.words[0] == "Children" and matrix.target.words[matrix.values[0].argmax()] == "enfants"
    )

    user.visit("EM")
    first = user["EM matrix"].matrix.values[0, 1]
    for _ in range(4):
        user.keys("F8")
    assert user["EM matrix"].matrix.values[0, 1] > 2 * first
    for _ in range(4):
        user.keys("F7")
    assert user["EM matrix"].matrix.values[0, 1] == first

    user.visit("Phrases")
    user.type("Narrow the list", "the government")
    wait_until(lambda: cells(user["Phrase pairs"])[0][:2] == ["the government", "le gouvernement"])
    click_row(user["Phrase pairs"], 0)
    user.wait()
    boxes = user["Phrase boxes"].matrix
    assert [boxes.target.words[j].lower() for j in boxes.boxes[0].target] == ["le", "gouvernement"]

    user.visit("Decoder")
    user.press("Build")
    user.type("Sentence to translate", "The minister wants the budget.")
    assert user["Translation"].text() == "Le ministre veut le budget."
    frames = user.window.workspace.view.state.scene.frames
    assert frames[0].title == "Gloss" and any(each.is_mutation for each in frames)

    user.visit("Tuning")
    user.press("Load a development set…")
    choose_files(*write_sides(tmp_path, "dev", sample_pairs("dev.tsv", 150)))
    user.wait()
    user.tab("Line search")
    untuned = float(user["After decoding"].text())
    user.press("Tune")
    assert float(user["After decoding"].text()) > untuned
    tuned = winners(user)
    drag_the_weight(user)
    moved = winners(user)
    assert moved != tuned

    user.keys("Ctrl+S")
    choose_files(tmp_path / "work.alignment")
    user.wait()
    assert not user.window.isWindowModified()
    saved, place = user.project, user.session.place
    assert user.window.close()
    for source in tmp_path.glob("train.*"):
        source.unlink()

    user = launch()
    user.drop(tmp_path / "work.alignment")
    assert (user.session.place, user.project[WEIGHTS]) == (place, saved[WEIGHTS])
    assert winners(user) == moved
    assert len(user.project[TUNING].run.rounds) == len(saved[TUNING].run.rounds) > 1
    assert {tab.status.value for tab in user.window.workspace.tabs.values()} == {"ready"}


def test_the_trail_from_a_word_to_a_corrected_link_and_a_changed_translation(launch, tmp_path):
    user = launch()
    # Its words occur nowhere else, so the model can only guess at their order, and guesses wrong.
    user.drop(
        *write_sides(tmp_path, "train", [*sample_pairs("train.tsv", 400), ("mauve yurt", "tente violette")])
    )
    user.press("Open")
    user.visit("Decoder")
    user.press("Build")
    user.type("Sentence to translate", "yurt")
    assert user["Translation"].text().lower() == "violette"

    picture = user["Sentence and translation"]
    click(
        picture,
        picture.centre_of(next(key for key, c in picture.keyed.items() if c.text.lower() == "violette")),
    )
    user.wait()
    user.press("Show in Phrases")
    user.tab("Sentences")
    assert user.session.place.phrase == ("yurt", "violette") and len(user["Occurrences"].ids) == 1
    user.press("Show in Alignment")
    assert (user.session.place.pair, user["Alignment matrix"].selected) == (400, (1, 1))
    user.press("Show in EM")
    assert user["EM matrix"].selected == (1, 1)
    user.keys("Alt+Left")

    matrix = user["Alignment matrix"]
    for wrong, right in (((1, 1), (1, 0)), ((0, 0), (0, 1))):
        user.drag(matrix, matrix.centre_of(wrong), matrix.centre_of(right))
    assert user.project[CORRECTIONS][0].sure == ((0, 1), (1, 0))
    user.keys("Alt+Left")
    user.keys("Alt+Left")
    assert user.session.place.view == "Decoder"
    user.press("Rebuild")
    assert user["Translation"].text().lower() == "tente"
    user.keys("Alt+Right")
    assert user.session.place.view == "Phrases"
