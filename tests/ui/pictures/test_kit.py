import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QApplication

from explorer.ui import theme
from explorer.ui.pictures.canvas import Canvas
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.plot import Plot, Series
from explorer.ui.pictures.text import Text, write
from explorer.ui.pictures.words import Row, Span, changes, compared, marked, plain, spaced
from explorer.ui.widgets.basics import button, column, label, panel
from explorer.ui.widgets.table import Column, Table
from tests.ui.driver import click
from tests.ui.legibility import controls, illegible, written_on

SENTENCES = [
    "the <b>committee</b> & its 😀 members will meet again on Tuesday to talk about the harbour",
    "הוועדה תתכנס שוב ביום שלישי 15 כדי לדבר על הנמל החדש ועל הגשר הישן",
    "委员会 将 在 星期二 再次 开会 讨论 新 港口 和 旧 桥 的 问题",
    "คณะกรรมการ จะ ประชุม อีก ครั้ง ใน วัน อังคาร เพื่อ พูด เรื่อง ท่าเรือ",
]


@pytest.fixture
def shown(qtbot):
    def show(widget, width, height):
        qtbot.addWidget(widget)
        widget.setFixedSize(width, height)
        widget.show()
        QApplication.processEvents()
        return widget

    return show


@pytest.mark.parametrize("sentence", SENTENCES)
def test_wrapped_words_are_clicked_where_they_are_drawn(shown, sentence):
    words, board, clicked = sentence.split(), shown(Chalkboard(), 220, 260), []
    board.show_words(spaced(Span(word, key=n) for n, word in enumerate(words)))
    board.chosen.connect(clicked.append)
    for n in range(len(words)):
        click(board, board.centre_of(n))
    assert clicked == list(range(len(words))) and not illegible(board)
    first, second, last = (board.centre_of(n) for n in (0, 1, len(words) - 1))
    assert last.y() > first.y() and (second.y() > first.y() or (second.x() < first.x()) == ("ה" in sentence))
    assert sorted("".join(each.text for each in written_on(board)).replace(" ", "")) == sorted("".join(words))


def test_text_is_cut_only_past_its_most_lines():
    whole, cut = (Text(SENTENCES[0], theme.font(), 120, most_lines=most) for most in (99, 2))
    assert plain(whole.spans) == SENTENCES[0] and whole.width <= 121
    assert plain(cut.spans).endswith("…") and cut.height == 2 * Text("a", theme.font()).height


def test_the_checker_finds_each_kind_of_fault(shown):
    class Careless(Canvas):
        def draw(self, painter):
            for corner, text in (((5, 20), "under"), ((9, 22), "over"), ((180, 50), "outside")):
                painter.drawText(QPointF(*corner), text)
            write(painter, QRectF(0, 60, 60, 16), "far too long for this")
            painter.scale(0.5, 0.5)
            painter.drawText(QPointF(10, 190), "tiny")

    faults = " ".join(illegible(shown(Careless("Careless"), 200, 100)))
    assert all(each in faults for each in ("cut: 'outside'", "overlap: 'under'", "shortened", "type: 'tiny'"))
    pane = shown(panel(column(label(SENTENCES[0]), button("Open…", "", print))), 150, 80)
    assert {fault[:11] for fault in illegible(pane)} == {"QLabel: cut"} and controls(pane) == ["Open…"]


def test_a_sum_a_plot_and_a_long_list_are_legible_in_a_narrow_pane(shown):
    board, plot, table = Chalkboard("Sum", 1), Plot("Plot", "Iteration", "Perplexity"), Table("Pairs")
    rows = [
        Row((SENTENCES[0], "+1.25"), "a note", 0.5, key=0),
        Row(("Less", "−0.25"), bar=-0.1, color="loss"),
    ]
    board.show_sum([Row(("Heading",)), *rows, Row(("Sum", "1.00"), is_total=True)], ("Term", "Log odds"))
    plot.show_series(Series([900, 40, 12, 11], name="one"), Series([800, 50, 13, 12], name="other"), now=2)
    table.show_rows(
        [
            Column("Pair", str, lines=lambda n: [marked(SENTENCES[n % 4], [(4, 9)]), str(n)]),
            Column("n", int, "", "d", 1),
        ],
        range(10**5),
    )
    pane = shown(panel(column(board, (plot, 1), (table, 1))), 260, 700)
    table.choose(90_000)
    assert not illegible(pane) and "90000" in [each.text for each in written_on(table.viewport())]
    assert table.rowHeight(90_000) > 3 * table.fontMetrics().height()


@pytest.mark.parametrize("left", [0, 3, 2000, 60_000])
def test_a_list_that_shrinks_lays_out_only_the_rows_in_sight(shown, left):
    table, asked = shown(Table("Pairs"), 260, 400), set()
    columns = [Column.of_text("Pair", lambda n: asked.add(n) or SENTENCES[0])]
    table.show_rows(columns, range(10**5))
    table.choose(90_000)
    asked.clear()
    table.show_rows(columns, range(left))
    QApplication.processEvents()
    assert min(left, 3) <= len(asked) < 50 and not illegible(table)


@given(*[st.text("ab 港口", max_size=12)] * 2)
def test_a_comparison_holds_both_texts_whole(before, after):
    assert (
        plain(compared(before, after, "before")) == before
        and plain(compared(before, after, "after")) == after
    )


def test_only_the_words_that_differ_are_marked():
    spans = compared("the old red house", "the new red house too")
    assert [s.text for s in spans if s.struck] == ["old"] and [s.text for s in spans if s.bold] == [
        "new",
        " too",
    ]
    before, after = "we must go to the port , which must be shut", "we have to go to the port , which is shut"
    assert [(a, b) for a, b in changes(before, after) if a != b] == [("must", "have to"), ("must be", "is")]


def test_numbers():
    values = 1234567, 274.34, 1.117, 0.004072, 8.7e-17, -0.5, float("-inf")
    assert [*map(number, values)] == ["1,234,567", "274", "1.12", "0.00407", "8.70e−17", "−0.500", "−∞"]
    assert (number(-0.001, 2), number(0.5, 1, signed=True), number(2 / 3, fractions=True)) == (
        "0.00",
        "+0.5",
        "2/3",
    )
