"""The Decoder view looks at one system and method, on five pages. Looking chooses neither for the project."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QAction, QShortcut
from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.story import first_sentence
from explorer.engine.steps import Steps
from explorer.engine.tuning.metrics import Metric
from explorer.formats.moses.arpa import read_arpa
from explorer.project.lessons.lookup_examples import examples_project
from explorer.project.state import Input, Stage
from explorer.project.translation import SYSTEM, SYSTEMS, TRANSLATORS, decoder_of
from explorer.project.translation.language_model import LM_TEXT, READY_MODEL, read_lm_text
from explorer.project.tuning import DEVELOPMENT, HELD_OUT
from explorer.project.tuning.evaluation import scorer_for
from explorer.ui.computed import Computed
from explorer.ui.decoder.counts import CountsPage
from explorer.ui.decoder.sentences import SentencesPage
from explorer.ui.decoder.stacks import StacksPage
from explorer.ui.decoder.state import DecoderState
from explorer.ui.decoder.story import StoryPage
from explorer.ui.decoder.systems import SystemsPage
from explorer.ui.dictionaries import open_dictionaries
from explorer.ui.pages import View
from explorer.ui.session import Session
from explorer.ui.widgets.basics import column, label, panel
from explorer.ui.widgets.controls import Choice, check_box
from explorer.ui.widgets.dialogs import action, ask_to_open
from explorer.ui.widgets.method import Measure, MethodChooser

_QUICK = 200  # sentences
_NO_SET = "Load a development set in the Tuning view, to see each refinement's effect on BLEU."


class DecoderView(View):
    name = "Decoder"
    icon = "translate"
    purpose = "Translate a sentence, and follow it from a word-for-word gloss through each mutation."
    watches = (DEVELOPMENT, HELD_OUT)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = state = DecoderState(session, self.follow)
        self._first: Computed[str] = Computed(session, "Choosing an example", self.follow)
        about = "Where words' and phrases' translations come from."
        self._system = Choice("System", about, state.look_at_system, {n: s.title for n, s in SYSTEMS.items()})
        self._boxes: dict[str, QCheckBox] = {}  # the switches of the method itself
        self._grid = QGridLayout()
        heading = label("Leave out a part of the method, to see what it is for", "heading")
        parts = panel(column(heading, self._grid))
        self._method = MethodChooser(session, "Use for the project", settings=parts)
        self._method.looked.connect(self._look)
        self._method.used.connect(lambda: state.use())

        sentences = SentencesPage(state)
        story = StoryPage(state, sentences.reference_of)
        self._systems = SystemsPage(state)
        pages = story, CountsPage(state), StacksPage(state), self._systems, sentences
        dictionaries = action(self, "Dictionaries…", partial(open_dictionaries, self, session))
        title = "The Paper's Examples of Look-up…"
        more = dictionaries, action(self, title, lambda: session.open_lesson(examples_project()))
        for page in pages:
            page.tools, page.more = [self._system, self._method], list(more)
        for keys, by in (("PgUp", -1), ("PgDown", 1)):  # They work wherever the focus is, while it shows.
            QShortcut(keys, story, partial(sentences.walk, by))
        self.file_actions = [sentences.open_action, sentences.save_action]
        self.model_actions = [self._language_model_menu()]
        self.arrange(*pages)

    def stages(self) -> list[Stage[Any]]:
        return [TRANSLATORS[self.state.system]]

    def builds_unasked(self, stage: Stage[Any]) -> bool:
        return stage.derived or (self.page is self._systems and stage not in self.session.project.products)

    def reset(self) -> None:
        self.state.reset()

    def follow(self) -> None:
        session, state, project = self.session, self.state, self.session.project
        if self.isVisible():
            self._system.choose(state.system)
            self._method.setEnabled(state.is_built)
        if self.isVisible() and state.is_built:
            self._show_method(state.decoder)
            unseen = project[DEVELOPMENT] or project[HELD_OUT] or project.corpus
            choose = None if session.place.sentence else partial(first_sentence, state.decoder, unseen)
            if example := self._first.ask(choose):
                session.go(sentence=example)
        super().follow()

    def _show_method(self, decoder: Decoder) -> None:
        project, system = self.session.project, self.state.system
        ours, own = frozenset(each.name for each in decoder.refinements), decoder_of(project, system).off
        measure: Measure | str = _NO_SET
        if test := project[HELD_OUT] or project[DEVELOPMENT]:
            plain = replace(decoder, off=decoder.off | ours)
            data = f"{len(test):,} {'held-out' if project[HELD_OUT] else 'development'} sentences"
            is_quick = len(test) <= _QUICK
            measure = Measure("BLEU", data, partial(_bleu, plain, test), (plain, test), is_quick=is_quick)
        differs = system != project[SYSTEM] or decoder.off - ours != own - ours
        self._method.show_method(decoder.translator.paper, decoder.refinements, ours - own, measure, differs)
        if self._method.on != ours - decoder.off:  # Each system keeps the switches that it was seen with.
            self._method.look(ours - decoder.off)

        parts = [each for each in decoder.switches if each.name not in ours]
        if list(self._boxes) != [each.name for each in parts]:
            while self._boxes:
                (box := self._boxes.popitem()[1]).hide()
                box.deleteLater()
            for n, part in enumerate(parts):
                box = check_box(part.title, part.explanation, partial(self._toggle, part.name))
                box.setAccessibleName(f"Switch: {part.title}")
                self._grid.addWidget(self._boxes.setdefault(part.name, box), *divmod(n, 3))
        for name, box in self._boxes.items():
            box.setChecked(name not in decoder.off)

    def _look(self) -> None:
        decoder = self.state.decoder
        self.state.look_with((decoder.off | {each.name for each in decoder.refinements}) - self._method.on)

    def _toggle(self, name: str, _: bool = False) -> None:
        self.state.look_with(self.state.decoder.off ^ {name})

    def _language_model_menu(self) -> QAction:
        session, menu = self.session, QMenu("Language Model", self)

        def use(slot: Input[Any], description: str, value: object) -> None:
            session.edit(slot, value, description)
            self.build()

        def ask(title: str, slot: Input[Any], read: Callable[[list[Path]], Steps[Any]]) -> None:
            def start(paths: list[Path]) -> None:
                then = partial(use, slot, "Change the language model")
                session.jobs.start(menu, f"Reading {paths[0].name}", read(paths), then)

            ask_to_open(self, title, start, several=slot is LM_TEXT)

        def offer() -> None:
            text = session.project[LM_TEXT]
            less.setText(f"Remove the Added Text ({len(text.lines) if text else 0:,} lines)")
            less.setVisible(text is not None)
            own.setVisible(session.project[READY_MODEL] is not None)

        def add(text: str, act: Callable[..., object], *arguments: object) -> QAction:
            menu.addAction(made := action(self, text, partial(act, *arguments)))
            return made

        title = "Text in the target language, one sentence a line"
        add("Learn from More Text…", ask, title, LM_TEXT, lambda ps: read_lm_text(session.project.corpus, ps))
        title = "A language model in ARPA format"
        add("Use a Ready ARPA Model…", ask, title, READY_MODEL, lambda paths: read_arpa(paths[0]))
        less = add("", use, LM_TEXT, "Remove language-model text", None)
        own = add("Remove the Ready Model", use, READY_MODEL, "Remove the ready model", None)
        session.changed.connect(offer)
        offer()
        return menu.menuAction()


def _bleu(plain: Decoder, test: Corpus, on: frozenset[str]) -> Steps[float]:
    lines = yield from replace(plain, off=plain.off - on).translate(test.source.lines)
    return scorer_for(test, Metric.BLEU).corpus_score(lines)
