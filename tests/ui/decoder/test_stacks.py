import pytest
from PySide6.QtCore import Qt

from explorer.engine.decoding.scoring import scored
from explorer.ui.pictures.sketch import Chalk
from explorer.ui.pictures.words import plain
from tests.ui.driver import click


@pytest.fixture(autouse=True)
def _less_work(monkeypatch):
    """The exact search of these sentences is refused anyway, and so that happens sooner."""
    monkeypatch.setattr("explorer.engine.decoding.stack.MOST_WORK", 15_000)


def drawn(user):
    return [plain(mark.text) for mark in user["Stacks"].sketch.marks if isinstance(mark, Chalk)]


def test_stacks_fill_step_by_step_and_change_nothing(user):
    inputs = user.session.project.inputs
    user.tab("Stack decoder")
    page = user.view.page
    stacks = page.scene.stacks[page.stack_size]
    assert page.timeline.labels[page.timeline.position] == "Stack 5: prune" and "wins" in page.caption.text()
    assert f"5 words\n{len(stacks[5]):,} made" in drawn(user)

    user.first_step()
    assert "1 word" in drawn(user) and not any("pruned" in text for text in drawn(user))
    n = next(n for n, stack in enumerate(stacks) if stack.recombined and stack.pruned)
    page.timeline.go(3 * n + 1)
    assert f"{len(stacks[n].recombined):,} recombined" in drawn(user)
    page.timeline.step_forward()
    assert f"{len(stacks[n].recombined):,} recombined\n{len(stacks[n].pruned):,} pruned" in drawn(user)
    assert page.scene.text(stacks[n].pruned[0]) in user.view.slide().caption
    assert user.session.project.inputs == inputs


@pytest.mark.parametrize("sentence", ["My sister wants a red car."])
def test_it_says_where_the_climb_stops_lower_and_what_each_search_costs(user):
    user.press("The paper's method")
    user.refine("Switch: Retranslate", "Switch: Merge", "Switch: Split")
    user.tab("Stack decoder")
    page, searches = user.view.page, user["Searches"]
    click(searches, searches.centre_of(30))
    page.timeline.go(99)
    winner, peak = (story.steps[-1].hypothesis for story in (page.scene.winners[30], page.scene.climb))
    lead = scored(winner, w := user.state.decoder.all_weights).score - scored(peak, w).score
    assert page.scene.lead(30) == pytest.approx(lead, abs=0.011) and lead > 0
    assert f"The climb stops {page.scene.lead(30):.2f} lower" in page.caption.text() and "Together" in drawn(
        user
    )
    assert f"stack decoder {sum(map(len, page.scene.stacks[30])):,}" in page.caption.text()
    user.key("Searches", Qt.Key.Key_Up)
    assert page.stack_size == 10


@pytest.mark.parametrize("sentence", ["the dog " * 21])
def test_a_long_sentence_is_refused_and_can_be_left(user):
    user.tab("Stack decoder")
    assert "up to 40 words, and this has 42" in user.view.page.caption.text() and not drawn(user)
    user.type("the dog")
    assert drawn(user)


@pytest.mark.parametrize("sentence", ["My sister wants a red car."])
def test_a_slide_of_a_mutation_lists_those_that_it_beat(user):
    user.step(position := user.state.position_of(1))
    step, marks = user.state.scene.frames[position].step, user.view.slide().picture.sketch.marks
    texts = {plain(mark.text) for mark in marks if isinstance(mark, Chalk)}
    assert {step.description, *(each.description for each in step.rejected[:3])} <= texts
