"""Correcting links: how many actions it takes, and that each goes to the pair that was meant."""

from collections import deque

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.engine.steps import drain
from explorer.project.alignment.model import ALIGNMENT, CORRECTIONS
from explorer.project.state import Project
from tests.engine.alignment.conventions import particle_pairs
from tests.engine.alignment.reference import HOUSES
from tests.ui.driver import choose, click, settle

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier
PAIRS, RIGHT = particle_pairs(40)


@pytest.fixture(scope="module")
def project(corpus_of):
    return drain(Project(corpus_of(*PAIRS)).build(ALIGNMENT))


def wrong_cells(links, right):
    return sorted({*right.sure} - {*links.sure} | {*links.sure} - {*right.sure, *right.possible})


def by_mouse(user, board, wrong):
    """Picks each source word once, and clicks its wrong partners."""
    words = [word for i, j in wrong for word in ((0, i), (1, j))]
    words = [word for n, word in enumerate(words) if word[0] or word not in words[:n]]
    for word in words:
        click(board, board.centre_of(word))
    return len(words)


def by_keys(user, board, wrong):
    """Takes the fewest keys to each wrong cell in turn."""
    scene, count = user.view.page.scene, 0

    def moves(cell):
        later, earlier = (
            [c for c in scene.doubtful if not cell or test(c, cell)] for test in (tuple.__gt__, tuple.__lt__)
        )
        yield from [((Key.Key_D,), c) for c in later[:1]] + [((Key.Key_D, SHIFT), c) for c in earlier[-1:]]
        for step, down, across in ((1, Key.Key_Down, Key.Key_Right), (-1, Key.Key_Up, Key.Key_Left)):
            i = (cell[0] + step) % len(scene.source.words) if cell else min(step, 0) % len(scene.source.words)
            yield (down,), next(iter(board.pair.partners((0, i))), (i, scene.likeliest_partner(i)))
            if cell:
                yield (across,), (cell[0], (cell[1] + step) % len(scene.target.words))

    for cell in wrong:
        paths, queue = {board.selected: []}, deque([board.selected])
        while cell not in paths:
            for key, there in moves(here := queue.popleft()):
                if there not in paths:
                    paths[there] = [*paths[here], key]
                    queue.append(there)
        for key in (*paths[cell], (Key.Key_Space,)):
            QTest.keyClick(board, *key)
            count += 1
    return count


def correct(user, rights, how):
    """Corrects and confirms some pairs, and counts the actions and the links that were changed."""
    user.open_page("Correct")
    board, actions, decisions = user["Sentences to correct"], 0, 0
    for right in rights:
        user.session.go(pair=right.pair)
        settle(user.session)
        wrong = wrong_cells(board.pair.links, right)
        actions, decisions = actions + how(user, board, wrong) + 1, decisions + len(wrong)
        QTest.keyClick(board, Key.Key_Return)
        assert user.session.place.pair == right.pair + 1
    assert [wrong_cells(*both) for both in zip(user.get(CORRECTIONS), rights, strict=True)] == [[]] * len(
        rights
    )
    return actions, decisions


@pytest.mark.parametrize("how", [by_mouse, by_keys])
def test_a_user_reaches_the_right_links(user, project, how):
    links = project[ALIGNMENT].links()
    faulty = [each for each in RIGHT[:-1] if links[each.pair] != list(each.sure)][:3]
    actions, decisions = correct(user, faulty, how)
    assert decisions >= 3 and (how is by_keys or actions <= 3 * decisions)


def test_added_and_removed_links_are_plain_to_see(user):
    user.open_page("Correct")
    board = user["Sentences to correct"]
    (i, j), others = board.pair.links.sure[0], range(len(board.pair.sentences[1].words))
    new = next(k for k in others if (i, k) not in board.pair.links.sure)
    assert by_mouse(user, board, [(i, j), (i, new)]) == 3
    settle(user.session)
    under = [mark.text for mark in board.sketch.marks if getattr(mark, "key", None) == (0, i)]
    assert board.pair.sentences[1].words[j] not in under
    added = [mark.text for mark in board.sketch.marks if getattr(mark, "fill", "") == "gain"]
    assert added == [f"+ {board.pair.sentences[1].words[new]}"]


def test_a_second_click_lets_a_word_go_so_that_the_other_side_can_be_picked(user):
    user.open_page("Correct")
    board = user["Sentences to correct"]
    for word in ((0, 0), (0, 0), (1, 1)):
        click(board, board.centre_of(word))
    assert user.get(CORRECTIONS) == () and board.selected[1] == 1
    click(board, board.centre_of((0, 0)))
    assert (0, 1) in user.get(CORRECTIONS)[0].sure
    user.pairs.setFocus()  # The picture's arrows are its own, and the list keeps its.
    QTest.keyClick(user.pairs, Key.Key_Down)
    assert user.session.place.pair == 1


@pytest.mark.parametrize(
    ("page", "name"), [("Links", "Alignment matrix"), ("Correct", "Sentences to correct")]
)
def test_keys_typed_ahead_land_on_the_pairs_meant(user, slow_jobs, tmp_path, page, name):
    user.open_page(page)
    picture = user[name]
    picture.setFocus()
    slow_jobs(0.02)
    for _ in range(4):
        for key in (Key.Key_PageDown, Key.Key_Right, Key.Key_Right, Key.Key_P):
            QTest.keyClick(picture, key)
    slow_jobs(0)
    lines = user.export("Export Corrections as Reference Links…", tmp_path / "gold.links").splitlines()
    assert [line.count("?") for line in lines[:6]] == [0, 1, 1, 1, 1, 0] and not any(lines[5:])
    assert all(each.possible[0][0] == 0 for each in user.get(CORRECTIONS))


def test_keys_wait_for_the_list_that_turns_to_another_pair(user, slow_jobs):
    slow_jobs(0.02)
    choose(user["Order"], "Longest")
    user.matrix.setFocus()
    QTest.keyClick(user.matrix, Key.Key_Return)
    assert [each.pair for each in user.get(CORRECTIONS)] == user.listed()[:1] != [0]


@pytest.mark.parametrize(
    ("page", "name"), [("Links", "Linked sentences"), ("Correct", "Sentences to correct")]
)
def test_selecting_words_shows_where_they_land(user_of, corpus_of, page, name):
    user, said = user_of(drain(Project(corpus_of(*HOUSES)).build(ALIGNMENT))), []
    user.session.notice.connect(said.append)
    user.open_page(page)
    user.open_row(1)
    board = user[name]

    def framed():
        return sorted(each.key for each in board.sketch.marks if getattr(each, "framed", False))

    user.drag(board, board.centre_of((0, 2)), board.centre_of((0, 1)))
    assert (framed(), said[-1]) == ([(1, 1), (1, 2)], "“blue house” lands on “maison bleue”")
    assert not user.get(CORRECTIONS)
    user.open_row(0)
    assert not framed()
    user.drag(board, board.centre_of((1, 0)), board.centre_of((1, 1)))
    assert framed() == [(0, 0), (0, 1)]
