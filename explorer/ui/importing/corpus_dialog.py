"""Shows what will be read from a user's files, with every guess open to change."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.languages import base_language, corpus_names, known_languages, language_name
from explorer.formats.corpus.findings import Findings
from explorer.formats.documents.folders import with_guesses
from explorer.formats.documents.reading import are_documents
from explorer.project.importing import PREVIEW_COUNT, Imported, ImportOptions, import_corpus, preview_corpus
from explorer.project.memory import TooLarge
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.numbers import counted
from explorer.ui.pictures.words import Span
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, button, column, enable, explain, label, readout, row, show
from explorer.ui.widgets.controls import Choice, check_box, spin_box
from explorer.ui.widgets.dialogs import ask_to_open
from explorer.ui.widgets.table import Column, Table

_MOST_TOKENS = 150
_USUAL_SET = 1000  # pairs
_TAKING = {"all": "All pairs", "first": "The first", "random": "At random"}
_TEXT = {False: "Raw: split off punctuation", True: "Tokenised: split at spaces"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "cp1252": "Western (Windows-1252)",
    "iso8859-15": "Western (ISO 8859-15)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "iso2022-jp": "Japanese (ISO 2022)",
    "cp949": "Korean (EUC-KR)",
}


class CorpusDialog(JobDialog):
    """For a new project's corpus, or else for a set, whose languages and tokenising are settled."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        paths: list[Path],
        options: ImportOptions,
        then: Callable[[Imported], object],
        pair: Callable[[list[Path], ImportOptions], object] | None = None,
    ) -> None:
        """`pair` takes over two files whose lines do not match. A set has none."""
        super().__init__(parent, session, title)
        self._paths, self._options, self._then, self._pair = paths, options, then, pair
        self._is_set, self._findings = pair is None, Findings(options)
        self._preview, self._amounts = _Preview(), _Amounts(can_set_aside=not self._is_set)
        self._summary = readout("Files", "What is being read, and as what.", "muted")
        self._add = button("Add the other file…", "Chooses the other language's file.", self._choose_file)
        why = "For a document and its translation whose lines do not match one for one."
        self._offer = button("Pair their sentences…", why, self._hand_over, primary=True)
        show(False, self._add, self._offer)
        open_ = button("Open", "Reads the whole corpus as it is previewed.", self._import, primary=True)
        files = row((self._summary, 1), self._add, self._offer)
        self.lay_out(open_, files, self._controls(), (self._preview, 1), self._amounts)
        self.resize(900, 620)
        self.finished.connect(lambda: session.jobs.cancel(self._preview))
        self._change()

    def fail(self, error: Exception) -> None:
        super().fail(error)
        if isinstance(error, TooLarge):
            self._amounts.offer_sample(error.pairs)
            self.show_problem(f"{error.cause} Press Open to take a sample of {error.pairs:,} pairs instead.")
        elif self._pair and len(self._paths) == 2:
            self._offer.show()

    def _controls(self) -> QGridLayout:
        where = "The file, column or language that holds the {} sentences."
        self._columns = [
            Choice(f"{side} column", where.format(side.lower()), partial(self._choose_column, n), letters=12)
            for n, side in enumerate(("Source", "Target"))
        ]
        why = "Chooses the rules for tokenising and grammar, and labels the pictures."
        self._languages = LanguageChoice(why, lambda: self._set_sides(self._languages.codes))
        why = "How the file's bytes stand for letters. Change it if accents look wrong."
        self._encoding = Choice("Encoding", why, lambda name: self._change(encoding=name), letters=12)
        why = "Tokenised text keeps its own tokens, so that link indices agree with other tools'."
        self._text = Choice("Tokenising", why, lambda is_so: self._change(tokenized=is_so), letters=12)
        why = "The first row names the columns."
        self._header = check_box("Header row", why, lambda on: self._change(header=on))
        why = "Makes the source the target, and the target the source."
        self._swap = button("Swap sides", why, lambda: self._set_sides(self._languages.codes[::-1], -1))
        enable(not self._is_set, *self._languages.boxes, self._text)
        grid = QGridLayout()
        others = (self._swap, "Encoding", self._encoding), (self._header, "Text", self._text)
        for n, (side, (switch, name, box)) in enumerate(zip(("Source", "Target"), others, strict=True)):
            parts = label(side), self._columns[n], self._languages.boxes[n], switch, label(name), box
            for place, (part, stretch) in enumerate(zip(parts, (0, 4, 3, 0, 0, 5), strict=True)):
                grid.addWidget(part, n, place)
                grid.setColumnStretch(place, stretch)
            self._columns[n].setPlaceholderText("Choose…")
        return grid

    def _choose_file(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self._paths = self._paths + paths
            if self._pair and are_documents(self._paths):
                self._hand_over()
            else:
                self._change(columns=None, header=None)

        ask_to_open(self, "The other language's file", chosen)

    def _hand_over(self) -> None:
        assert self._pair
        self.accept()
        self._pair([self._paths[n] for n in self._findings.chosen or (0, 1)], self._options)

    def _choose_column(self, side: int, number: int) -> None:
        other, languages = self._columns[1 - side], list(self._languages.codes)
        if number == other.value and self._findings.chosen:  # The sides change places.
            other.choose(self._findings.chosen[side])
            self._set_sides(languages[::-1])
        elif other.value is not None:
            languages[side] = self._findings.columns[number].language or languages[side]
            self._set_sides(languages)

    def _set_sides(self, languages: Sequence[str], order: int = 1) -> None:
        """Reads the chosen columns in these languages. An `order` of −1 swaps the columns."""
        numbers = [box.value for box in self._columns[::order]]
        columns = None if None in numbers else tuple(str(number + 1) for number in numbers)
        self._change(columns=columns, languages=self._options.languages if self._is_set else tuple(languages))

    def _change(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        findings, jobs = Findings(self._options), self.session.jobs

        def done(found: tuple[Corpus, int]) -> None:
            self._show(findings, *found)
            if not (self._options.languages or any(findings.languages) or self._is_set) and len(found[0]):
                guess = partial(with_guesses, ("", ""), [side.lines for side in found[0].sides])
                jobs.start(self._preview, "Telling the languages", guess, take_guess)

        def take_guess(codes: tuple[str, str] | None) -> None:
            if codes:  # Tokenising depends on them: French has l' eau, and English has Tom 's.
                self._set_sides(codes)

        def failed(error: Exception) -> None:
            self._show(findings, None, 0)
            self.fail(error)

        self.show_problem("")
        steps = preview_corpus(self._paths, self._options, findings)
        jobs.start(self._preview, "Reading the first pairs", steps, done, on_error=failed)

    def _show(self, findings: Findings, corpus: Corpus | None, count: int) -> None:
        self._findings, self._amounts.found, options = findings, count, self._options
        self._preview.show_corpus(corpus)
        pairs = "at least " * (count == PREVIEW_COUNT) + counted(count, "pair") if corpus else ""
        names = " and ".join(path.name for path in self._paths)
        self._summary.setText("  ·  ".join(filter(None, (names, findings.format, pairs))))
        self._add.setVisible(len(self._paths) == 1 and not corpus and not findings.columns)

        columns = {n: f"{n + 1}: {column.name[:60]}" for n, column in enumerate(findings.columns[:100])}
        for box, chosen in zip(self._columns, findings.chosen or (None, None), strict=True):
            box.offer(columns, chosen)
        self._languages.show(findings.languages)
        self._swap.setEnabled(bool(findings.chosen))
        self._header.setEnabled(findings.has_header is not None)
        self._header.setChecked(bool(findings.has_header))
        found = "" if options.encoding else ", ".join(dict.fromkeys(findings.encodings.values()))
        automatic = f"Automatic ({found.upper()})" if found else "Automatic"
        self._encoding.offer({None: automatic} | _ENCODINGS, options.encoding)
        self._text.offer(_TEXT, corpus.source.tokenizer.tokenized if corpus else bool(options.tokenized))

    def _import(self) -> None:
        self.run(import_corpus(self._paths, self._amounts.applied_to(self._options)), self._then, closes=True)


class LanguageChoice:
    """A list of languages for each side."""

    def __init__(self, explanation: str, on_choice: Callable[[], object]) -> None:
        names = "Source language", "Target language"
        self.boxes = [Choice(name, explanation, on_choice, letters=12) for name in names]

    @property
    def codes(self) -> tuple[str, str]:
        return self.boxes[0].value or "", self.boxes[1].value or ""

    def show(self, codes: Sequence[str]) -> None:
        known = {"": "Unknown language", **known_languages()}
        for box, code in zip(self.boxes, codes, strict=True):
            name = f"{language_name(code)} ({code})" if base_language(code) in known else code
            box.offer(known if code in known else {code: name, **known}, code)


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._corpus: Corpus | None = None
        self._table, self._heading = Table("Preview", self._show_tokens), label("Tokens", "heading")
        about = "The pieces that the chosen sentence is cut into. Links join these."
        self._tokens = [explain(Chalkboard(n, 1), n, about) for n in ("Source tokens", "Target tokens")]
        boxes = [board.scroller() for board in self._tokens]
        for box in boxes:
            box.setFixedHeight(4 * self.fontMetrics().height())
        self.setLayout(column((self._table, 1), self._heading, row(*boxes), gap=4))

    def show_corpus(self, corpus: Corpus | None) -> None:
        self._corpus, pair = corpus, self._table.current or 0
        if corpus is None:
            self._heading.setText("Tokens")
            self._table.clear()
            for board in self._tokens:
                board.clear()
            return
        sides = zip(corpus_names(corpus), corpus.sides, strict=True)
        columns = [Column(name, side.lines.__getitem__, "The text as it was read.") for name, side in sides]
        number = Column("Pair", lambda n: n + 1, "The number of the pair.", "d", 4)
        self._table.show_rows([number, *columns], range(len(corpus)))
        self._table.choose(pair := min(pair, len(corpus) - 1))
        self._show_tokens(pair)

    def _show_tokens(self, pair: int) -> None:
        assert self._corpus
        self._heading.setText(f"Tokens of pair {pair + 1}")
        for box, side in zip(self._tokens, self._corpus.sides, strict=True):
            tokens = side.tokens.words(pair)
            spans = (Span(each[:60], fill="selection") for each in tokens[:_MOST_TOKENS])
            tiles = [part for span in spans for part in (span, "  ")]
            box.show_words([*tiles, "…" * (len(tokens) > _MOST_TOKENS)])


class _Amounts(QWidget):
    """How many pairs to take, and how many of them to set aside."""

    def __init__(self, can_set_aside: bool) -> None:
        super().__init__()
        self.found = 0  # The corpus has at least so many.
        count = partial(spin_box, limits=(0, 99_999_999), showGroupSeparator=True)
        why = "Whether to use the whole corpus or a part of it."
        self._taking = Choice("Take", why, lambda how: enable(how != "all", self._limit), _TAKING)
        self._limit = count("Pairs to take", "How many pairs to take.", limits=(1, 99_999_999))
        self._limit.setValue(10_000)
        why = (
            "Keeps random pairs out of training, so that this one corpus also serves for tuning and testing."
        )
        self._tuning = count("Pairs for tuning", "The weights are tuned on these.")
        self._testing = count("Pairs for testing", "These give a score that tuning has not seen.")
        switch = check_box("Set aside", why, self._set_aside)
        aside = switch, self._tuning, label("for tuning and"), self._testing, label("for testing")
        self.setLayout(row(label("Take"), self._taking, self._limit, STRETCH, *aside))
        show(can_set_aside, *aside)
        enable(False, self._limit, self._tuning, self._testing)

    def applied_to(self, options: ImportOptions) -> ImportOptions:
        if self._taking.value != "all":
            options = replace(options, limit=self._limit.value(), at_random=self._taking.value == "random")
        return replace(options, development=self._tuning.value(), held_out=self._testing.value())

    def offer_sample(self, pairs: int) -> None:
        self._taking.choose("random")
        self._limit.setValue(pairs)
        self._limit.setEnabled(True)

    def _set_aside(self, on: bool) -> None:
        pairs = self.found if self._taking.value == "all" else min(self.found, self._limit.value())
        for count in (self._tuning, self._testing):
            count.setValue(max(1, min(_USUAL_SET, pairs // 10)) if on else 0)
            count.setEnabled(on)
