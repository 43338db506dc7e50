"""The first pairs of a corpus, and the tokens of one of them."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser, QWidget

from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.languages import corpus_names, is_right_to_left
from explorer.ui import theme
from explorer.ui.widgets.basics import column, explain, label, row
from explorer.ui.widgets.table import Column, Table

_MOST_TOKENS = 150


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._corpus: Corpus | None = None
        self._table = Table("Preview")
        self._table.chosen.connect(self._show_tokens)
        self._heading = label("Tokens", "heading")
        self._tokens = [_token_box("Source tokens"), _token_box("Target tokens")]
        self.setLayout(column((self._table, 1), self._heading, row(*self._tokens), gap=4))

    def show_corpus(self, corpus: Corpus | None) -> None:
        self._corpus, pair = corpus, self._table.current or 0
        if corpus is None:
            self._table.show_rows([], [])
            self._heading.setText("Tokens")
            for box in self._tokens:
                box.clear()
            return
        sides = zip(corpus_names(corpus), (corpus.source, corpus.target), strict=True)
        columns = [Column(name, side.lines.__getitem__, "The text as it was read.") for name, side in sides]
        number = Column("Pair", lambda n: n + 1, "The number of the pair.", "d", 4)
        self._table.show_rows([number, *columns], range(len(corpus)))
        pair = min(pair, len(corpus) - 1)
        self._table.choose(pair)
        self._show_tokens(pair)

    def _show_tokens(self, pair: int) -> None:
        assert self._corpus
        self._heading.setText(f"Tokens of pair {pair + 1}")
        for box, side in zip(self._tokens, (self._corpus.source, self._corpus.target), strict=True):
            box.setHtml(_as_tiles(side, pair))


def _token_box(name: str) -> QTextBrowser:
    box = QTextBrowser()
    box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    box.setFixedHeight(4 * box.fontMetrics().height())
    return explain(box, name, "The pieces that the chosen sentence is cut into. Links join these.")


def _as_tiles(side: Side, pair: int) -> str:
    ids = side.tokens[pair]
    tokens = [token[:60] for token in side.tokens.vocabulary.decode(ids[:_MOST_TOKENS])]
    tile = f'<span style="background-color: {theme.colors().selection}">&nbsp;{{}}&nbsp;</span>'
    direction = "rtl" if is_right_to_left(side.language, side.lines[pair]) else "ltr"
    tiles = " ".join(tile.format(escape(token)) for token in tokens) + " …" * (len(ids) > _MOST_TOKENS)
    return f'<p dir="{direction}" style="line-height: 125%">{tiles}</p>'
