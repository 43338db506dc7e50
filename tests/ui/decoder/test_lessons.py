"""The paper's examples, the method chooser, the worked sums and the three systems side by side."""

from collections import Counter, defaultdict
from math import log

import pytest
from PySide6.QtCore import Qt

from explorer.engine.decoding.features import title_of
from explorer.engine.decoding.story import tell
from explorer.engine.steps import drain
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.file import open_project, save_project
from explorer.project.lessons.lookup_examples import EXAMPLES, examples_project
from explorer.project.place import PLACE, Place
from explorer.project.state import Project
from explorer.project.translation import SYSTEM, TRANSLATOR, decoder_of
from explorer.project.tuning import DEVELOPMENT, decoding
from explorer.ui.pictures.sketch import Chalk
from explorer.ui.pictures.words import plain
from tests.project.full_project import RELEASED
from tests.ui.driver import click, find
from tests.ui.legibility import illegible


@pytest.fixture(scope="module")
def lesson():
    return drain(drain(examples_project()).build(TRANSLATOR))


@pytest.fixture
def student(open_decoder, lesson):
    return open_decoder(lesson.with_input(PLACE, Place(sentence=EXAMPLES[0].sentence)))


def rows(user):
    return [row.cells for row in user.view.page.sums[-1].rows]


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def open_row(user, first):
    picture = user["Worked sum"]
    click(
        picture,
        picture.centre_of(next(row.key for row in user.view.page.sums[-1].rows if row.cells[0] == first)),
    )
    user.wait()


def example(user, sentence):
    user.pick("The paper's examples", next(each.title for each in EXAMPLES if each.sentence == sentence))
    return [step.text for step in user.state.scene.story.steps]


def test_the_examples_open_beside_any_project_and_leave_it_alone(user):
    lessons, project = [], user.session.project
    user.session.lesson_requested.connect(lessons.append)
    user.menu("More", "The Paper's Examples")
    assert [each[SYSTEM] for each in lessons] == ["lookup"] and user.session.project.inputs == project.inputs


def test_the_examples_have_the_papers_glosses_and_mutations(student):
    assert example(student, "parliament is") == ["parlement est", "le parlement est"]
    assert example(student, "the last election") == ["le élection durer", "le élection dernier"]
    steps = example(student, "the speaker wants to try")
    assert steps == ["le président veut à essayer", "le président veut essayer"]
    assert "example is Zhang and Bills'" in student["Remarks"].accessibleDescription()
    example(student, "the end of the debate on the election")
    assert "sentence, dictionary and scores are ours" in student["Remarks"].accessibleDescription()


def test_the_view_tuning_and_a_saved_project_decode_by_the_chosen_method(
    open_decoder, lesson, corpus_of, tmp_path
):
    one = corpus_of(
        ("the end of the election", "la fin de l'élection"), languages=("en", "fr"), tokenized=False
    )
    user, sentence = open_decoder(lesson.with_input(DEVELOPMENT, one)), "the end of the debate"
    user.type(sentence)
    for expected in ("le fin du débat", "la fin du débat"):
        project = user.session.project
        drain(save_project(project, tmp_path / "saved"))
        saved = decoder_of(drain(drain(open_project(tmp_path / "saved")).build(TRANSLATOR)))
        listed = drain(drain(decoding(project, [sentence]))(saved.vector, 1)).firsts
        assert [user.translation, *drain(saved.translate([sentence])), *listed] == [expected] * 3
        chooser = user.refine("Agreement")
        user.press("Use for the project")
    click(find(chooser, "Refinements"))
    assert "BLEU, better" in find(chooser.popup, "Effect of Agreement").text()
    chooser.popup.close()


def test_a_score_opens_to_the_ngrams_counts(student):
    example(student, "parliament is")
    student.tab("Counts")
    *features, whole = rows(student)
    assert sum(number(row[1]) * number(row[2]) for row in features) == pytest.approx(
        number(whole[3]), abs=0.01
    )
    open_row(student, "Language model")
    *ngrams, whole = rows(student)
    assert [row[:2] for row in ngrams[:3]] == [
        ("<s> le", "10"),
        ("<s> le parlement", "3"),
        ("<s> le parlement est", "2"),
    ]
    assert whole[-1] == features[0][1]
    parts = [number(part) for row in ngrams for part in (row[2], *row[3].split())]
    assert sum(parts) == pytest.approx(number(whole[-1]), abs=0.01)
    open_row(student, "<s> le parlement est")
    *_, lower, own, logarithm = rows(student)
    count, discount, total, backoff, p = map(number, own[1:])
    assert (count, total, backoff > 0, logarithm[-1]) == (2, 3, True, ngrams[2][-1])
    assert (count - discount) / total + backoff * number(lower[-1]) == pytest.approx(p, abs=0.005)
    student.key("Worked sum", Qt.Key.Key_Backspace)
    student.first_step()
    assert student.view.page.sums[-1].title == "Language model" and rows(student)[0][0] == "parlement"


def test_a_words_probability_opens_to_its_entries(student):
    example(student, "the speaker wants to try")
    student.word("président")
    student.press("Its counts")
    # Président is in the text 4 times, and haut-parleur never. Their entries count alike but for their order.
    president, loudspeaker, whole, logarithm = rows(student)
    weights = 4.5**0.2, number(loudspeaker[2]) * 0.5**0.2
    assert (president[1], loudspeaker[1]) == ("4", "0")
    assert number(whole[-2]) == pytest.approx(sum(weights), abs=0.01)
    assert number(logarithm[-1]) == pytest.approx(log(weights[0] / sum(weights)), abs=0.002)
    open_row(student, "président")
    assert rows(student)[0] == ("speaker (noun; m) → président", "The examples' dictionary", "1")


@pytest.mark.parametrize("system", ["Phrases", "IBM 1"])
@pytest.mark.parametrize("sentence", ["My sister wants a red car."])
def test_every_sum_of_a_trained_system_ends_in_the_number_that_opened_it(user, system):
    def check(worked):
        depths = [0]
        for row in worked.rows:
            if row.key:
                inner = row.key.opens()
                outer = row.cells[1 if worked is root else -1]
                assert number(inner.rows[-1].cells[-1]) == pytest.approx(number(outer), abs=0.002)
                depths.append(1 + check(inner))
        return max(depths)

    user.pick("System", system)
    user.tab("Counts")
    root = user.view.page.sums[-1]
    assert check(root) == 2
    for feature in root.rows[:-1]:
        *parts, whole = (number(row.cells[-1]) for row in feature.key.opens().rows)
        assert sum(parts) == pytest.approx(whole, abs=0.01)
    assert ("Word classes" in [row.cells[0] for row in root.rows]) == (system == "Phrases")
    assert all(
        check(row.key.opens()) == 1 for row in root.rows if row.cells[0].startswith(("Word t", "Phrase t"))
    )


def open_word_table(user, word, side):
    user.type(word)
    user.tab("Counts")
    open_row(user, title_of(("lexical_source", "lexical_target")[side]))
    open_row(user, rows(user)[0][0])
    return user.view.page.sums[-1]


@pytest.mark.parametrize("side", [0, 1])
def test_t_is_an_expected_count_over_the_given_words_total(open_decoder, corpus_of, side):
    pairs = [("the house", "la maison"), ("the flower", "la fleur"), ("house", "une maison"), ("a", "une")]
    project = Project(corpus_of(*pairs)).with_input(SYSTEM, "ibm1")
    worked = open_word_table(open_decoder(drain(project.build(TRANSLATOR))), "house", side)
    t = defaultdict(lambda: 1.0)
    for _ in range(5):
        counts, totals = Counter(), Counter()
        for pair in pairs:
            given = [None, *pair[1 - side].split()]
            for word in pair[side].split():
                for other in given:
                    share = t[word, other] / sum(t[word, each] for each in given)
                    counts[word, other] += share
                    totals[other] += share
        t = {key: count / totals[key[1]] for key, count in counts.items()}
    word, other = ("house", "maison")[side], ("house", "maison")[1 - side]
    *rivals, _, whole, quotient, _ = (row.cells for row in worked.rows)
    assert worked.title == f"t({word} | {other})" and rivals[0][0] == word
    for rival, count, p in rivals:
        assert (number(count), number(p)) == pytest.approx((counts[rival, other], t[rival, other]), rel=0.01)
    assert number(whole[1]) == pytest.approx(totals[other], rel=0.01)
    assert quotient == (f"{rivals[0][1]} ÷ {whole[1]}", "", rivals[0][2])


def test_a_word_table_of_format_1_says_that_it_lacks_its_counts(open_decoder):
    project = drain(open_project(RELEASED / "1.alignment")).with_input(SYSTEM, "ibm1")
    worked = open_word_table(open_decoder(drain(project.build(TRANSLATOR))), "house", 1)
    assert worked.headings == ("Word", "t") and "lacks EM's expected counts" in worked.caption


@pytest.mark.parametrize("sentence", ["zebu"])
def test_a_phrases_probability_is_its_share_of_the_counts(user):
    user.word("zébu")
    user.press("Its counts")
    count, discount, whole, p, _ = (number(row[1]) for row in rows(user))
    assert (count, whole) == (1, 1) and p == pytest.approx(1 - discount, abs=0.002)


def test_a_group_of_gains_opens_to_its_features(student):
    example(student, "the last election")
    bars = student["Gain by feature"]
    click(bars, bars.centre_of("Translation"))
    own = [number(row.cells[-1]) for row in bars.rows if "Dictionary" in row.cells[0]]
    assert own and sum(own) == pytest.approx(bars.bars["Translation"], abs=0.011)


def test_three_systems_stand_side_by_side_in_one_click(student):
    example(student, "the men walk")
    student.tab("Side by side")
    page = student.view.page
    assert list(page.scene) == ["Dictionary look-up", "IBM 1 words", "IBM 2 words"]
    texts = [story.translation for story in page.scene.values()]
    assert texts[0] == "les hommes marchent" and all("hommes" in text for text in texts)
    assert student.view.slide().picture is student["Systems side by side"] and not illegible(student.view)
    assert student.session.project[SYSTEM] == "lookup"
    student.first_step()
    assert "own gloss" in student["Caption"].text()
    drawn = [plain(mark.text) for mark in page.picture.sketch.marks if isinstance(mark, Chalk)]
    assert set(page.scene["Dictionary look-up"].steps[0].text.split()) <= set(drawn)
    assert not any(texts[0] in text for text in drawn)


def test_look_up_does_not_take_what_it_carries_for_unknown_words(student):
    student.type("the men walk <b>97</b> %s")
    assert student.translation == "les hommes marchent <b>97</b> %s" and not student.sees("Ask Wikipedia…")
    assert student.state.frame.step.scored.features["unknown"] == 0


def test_without_a_dictionary_look_up_says_so_beside_the_others(user):
    assert not user.session.project[DICTIONARIES]
    user.tab("Side by side")
    user.press("Compare IBM 2 words")
    user.press("Compare Dictionary look-up")
    assert list(user.view.page.scene) == ["Dictionary look-up", "IBM 1 words", "Phrases"]
    lookup, words, phrases = user.view.page.scene.values()
    assert "needs a dictionary" in lookup and words.translation
    assert (
        phrases.translation == tell(decoder_of(user.session.project), user.session.place.sentence).translation
    )
