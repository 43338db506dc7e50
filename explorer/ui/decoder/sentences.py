"""The Sentences page translates a whole list, scores it, and shows what the last change did to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps, as_part
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.formats.text import read_lines
from explorer.project.translation.steering import TYPED
from explorer.project.tuning import DEVELOPMENT, HELD_OUT
from explorer.project.tuning.evaluation import scorer_for
from explorer.ui.decoder.state import DecoderState
from explorer.ui.importing.opening import open_set
from explorer.ui.pages import Page
from explorer.ui.pictures.numbers import counted
from explorer.ui.pictures.words import Span, Words, compared
from explorer.ui.widgets.basics import STRETCH, button, column, row
from explorer.ui.widgets.controls import Choice
from explorer.ui.widgets.dialogs import action, ask_to_open, export_lines
from explorer.ui.widgets.more import MoreButton
from explorer.ui.widgets.table import Column, Table

MOST_UNASKED_LINES = 5000  # A longer list is translated again only on request.
_ORDERS = "In order", "Lowest BLEU first", "Highest BLEU first", "Only those that changed"
_IN_ORDER, _WORST, _BEST, _CHANGED = _ORDERS
_EMPTY = "Sentences that you type are listed here. Files opens a whole text to translate."


@dataclass(frozen=True)
class Document:
    name: str
    lines: Sequence[str]
    references: Sequence[str] = ()
    corpus: Corpus | None = None  # if it came as sentence pairs

    @staticmethod
    def of(corpus: Corpus, name: str) -> "Document":
        return Document(name, corpus.source.lines, corpus.target.lines, corpus)


@dataclass(frozen=True, eq=False)
class Translations:
    decoder: Decoder
    document: Document
    texts: list[str]
    before: list[str]  # by the decoder before the last change; the same if there was none
    scores: Float64 | None  # (lines,) sentence BLEU, given references
    caption: str


def translations(
    decoder: Decoder, document: Document, replaced: Decoder | None, earlier: Translations | None
) -> Steps[Translations]:
    """Translates a list, and compares it with what `replaced` makes of it. `earlier` only spares work."""
    before = texts = yield from decoder.translate(document.lines)
    if earlier and (earlier.decoder, earlier.document) == (replaced, document):
        before = earlier.texts
    elif replaced:
        before = yield from as_part(replaced.translate(document.lines), "Translating as before", 0, 1)

    caption = f"{document.name}: {counted(len(texts), 'line')}."
    changed = sum(old != new for old, new in zip(before, texts, strict=True))
    change = f" The last change altered {changed:,} of them." * bool(replaced)
    if not document.references:
        return Translations(decoder, document, texts, before, None, caption + change)
    if document.corpus:  # as tuning and `evaluate` score it
        scorer = scorer_for(document.corpus, Metric.BLEU)
    else:
        target = decoder.translator.target
        scorer = Scorer(Metric.BLEU, [list(document.references)], target.tokenized, target.language)
    caption += f" BLEU is {scorer.corpus_score(texts):.2f} on all of them, ignoring case.{change}"
    caption += f" Before it, BLEU was {scorer.corpus_score(before):.2f}." if changed else ""
    return Translations(decoder, document, texts, before, scorer.sentence_scores(texts), caption)


class SentencesPage(Page[Translations]):
    name, title, activity = "sentences", "Sentences", "Translating"

    def __init__(self, state: DecoderState) -> None:
        super().__init__(state.session)
        self._state = state
        self._lists = Choice("List", "Your sentences, a set from the Tuning view, or a file.", self._choose)
        about = "Sorts lines by BLEU, or shows what changed."
        self._order = Choice("Order of lines", about, self._sort, _ORDERS)
        self._table = Table("Translated lines", self._choose_line, self._show_story)
        self._again = button("Translate", "Translates every line.", self._ask_again, primary=True)
        self._story = button("Show its story", "Follows the chosen line step by step.", self._show_story)
        self.open_action = action(self, "Translate a File…", lambda: self._ask("Translate a file", _read))
        self.save_action = action(self, "Export the Translations…", self._save)
        self._references = action(self, "Add References…", self._ask_references)
        pairs = action(self, "Translate and Score Sentence Pairs…", self._ask_pairs)
        actions = self.open_action, self._references, pairs, self.save_action
        files = MoreButton("Files", "Opens and exports text.", *actions)
        head = row(self._lists, self._order, self._again, STRETCH, self._story, files)
        self.setLayout(column(head, self.caption, (self._table, 1)))
        self.reset()
        self.clear()

    @property
    def documents(self) -> list[Document]:
        """Lists what there is to translate, the chosen one first."""
        project = self.session.project
        sets = ((project[DEVELOPMENT], "Development set"), (project[HELD_OUT], "Held-out set"))
        listed = [Document.of(corpus, name) for corpus, name in sets if corpus]
        listed[:0] = [self._file] if self._file else []
        listed.insert(0 if project[TYPED] else len(listed), Document("Your sentences", project[TYPED]))
        return sorted(listed, key=lambda each: each.name != self._chosen)

    def reference_of(self, sentence: str) -> str:
        holding = (each for each in self.documents if each.references and sentence in each.lines)
        return next((each.references[each.lines.index(sentence)] for each in holding), "")

    def walk(self, by: int) -> None:
        """Goes to a neighbouring line of the list that holds the sentence, in the order last shown."""
        sentence, scene = self.session.place.sentence, self.scene
        shown = [scene.document.lines[n] for n in self._table.ids] if scene else []
        lists = shown, *(each.lines for each in self.documents)
        if lines := next((each for each in lists if sentence in each), None):
            lines = [*dict.fromkeys(filter(str.strip, lines))]
            n = min(max(lines.index(sentence) + by, 0), len(lines) - 1)
            self._state.turn_to(lines[n])

    def reset(self) -> None:
        self._file: Document | None = None
        self._chosen = ""  # a list's name
        self._asked: tuple[Decoder, Document] | None = None
        self._order.setCurrentIndex(0)

    def scene_call(self) -> partial[Steps[Translations]]:
        decoder, document = self._state.decoder, self.documents[0]
        if not document.lines:
            raise InputError(_EMPTY)
        if len(document.lines) > MOST_UNASKED_LINES and self._asked != (decoder, document):
            raise InputError(f"{document.name}: {len(document.lines):,} lines, not translated yet.")
        return partial(translations, decoder, document, replaced=self._state.replaced, earlier=self.scene)

    def show_scene(self, scene: Translations) -> None:
        lines, references = scene.document.lines, scene.document.references
        texts, before = scene.texts, scene.before

        def shown(n: int) -> list[Words]:
            translation = [replace(span, color=span.color or "ink") for span in compared(before[n], texts[n])]
            reference: Words = [Span(references[n], "reference")] if references else ""
            return [[Span(lines[n], "muted")], translation, reference]

        columns = [
            Column("Line", lambda n: n + 1, "Its number in the list.", "d", 5, color=lambda n: "muted"),
            Column("Sentence", lambda n: lines[n], "Over its translation, and any reference.", lines=shown),
            Column("Translation", texts.__getitem__, is_shown=False),
        ]
        ids, order = np.arange(len(lines)), self._order.currentText()
        if references and (scores := scene.scores) is not None:
            columns.append(Column("Reference", references.__getitem__, is_shown=False))
            columns.append(Column("BLEU", scores.__getitem__, "Against the reference: 0 to 100.", ".0f", 4))
            ids = np.argsort(scores * {_WORST: 1, _BEST: -1}.get(order, 0), kind="stable")
        if before != texts:
            columns.append(Column("Before", before.__getitem__, is_shown=False))
        self._table.show_rows(columns, [n for n in ids if order != _CHANGED or before[n] != texts[n]])
        if order == _IN_ORDER and (sentence := self.session.place.sentence) in lines:
            self._table.choose(lines.index(sentence))

    def clear(self) -> None:
        self._table.clear()
        self.save_action.setEnabled(False)

    def redraw(self) -> None:
        chosen = self.documents[0]
        self._lists.offer(sorted(each.name for each in self.documents), chosen.name)
        self._again.setVisible(bool(self.problem and chosen.lines))
        self._story.setEnabled(self._table.current is not None)
        self._references.setEnabled(chosen is self._file)
        self.save_action.setEnabled(self.scene is not None and self.is_current)
        if self.computed.is_awaited:
            self.caption.setText(f"{chosen.name}: translating…")

    def _sort(self) -> None:
        if self.scene:
            self.show_scene(self.scene)

    def _choose(self, name: str) -> None:
        self._chosen = name
        self._ask_again()

    def _ask_again(self) -> None:
        self._asked = self._state.decoder, self.documents[0]
        self.computed.ask(None)
        self.follow()

    def _choose_line(self, line: int) -> None:
        if self.scene and (sentence := self.scene.document.lines[line]).strip():
            self._state.turn_to(sentence)

    def _show_story(self) -> None:
        self.session.go(page="story")

    def _open(self, document: Document) -> None:
        self._file, self._chosen = document, document.name
        self._asked = (self._state.decoder, document) if self._state.is_built else None
        self.session.go(view="Decoder", page=self.name)
        self._state.follow()

    def _ask(self, title: str, read: Callable[[Path], Document]) -> None:
        def start(paths: list[Path]) -> None:
            self.session.jobs.start(self, f"Reading {paths[0].name}", partial(read, paths[0]), self._open)

        ask_to_open(self, title, start)

    def _ask_references(self) -> None:
        self._ask("Add references", partial(_with_references, self.documents[0]))

    def _ask_pairs(self) -> None:
        title = "Translate and score sentence pairs"
        open_set(self, self.session, title, lambda corpus: self._open(Document.of(corpus, corpus.name)))

    def _save(self) -> None:
        if self.scene:
            export_lines(self, self.session, "Export the translations", "translations.txt", self.scene.texts)


def _read(path: Path) -> Document:
    if not any(map(str.strip, lines := read_lines(path))):
        raise InputError(f"{path}: there is no text in it.")
    return Document(path.name, lines)


def _with_references(document: Document, path: Path) -> Document:
    if len(references := read_lines(path)) != len(document.lines):
        counts = f"{len(references):,} lines, but {document.name} has {len(document.lines):,}"
        raise InputError(f"{path}: {counts}. Each line needs one reference.")
    return replace(document, references=references, corpus=None)
