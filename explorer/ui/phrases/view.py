"""The view browses a phrase table, looks phrases up, and shows how a model makes its table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.engine.phrases.table import PhraseTable
from explorer.project.alignment.links import LINKS
from explorer.project.cleaning.terms import TERMS, TICKED_TERMS
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.phrases import (
    CONFIDENT_LINKS,
    CONSTRAINTS,
    HEURISTIC_TABLE,
    IMPORTED_TABLE,
    JOINT_MODEL,
    JOINT_SETTINGS,
    LINK_SOURCES,
    load_phrase_table,
)
from explorer.project.state import Stage, Status
from explorer.project.tuning import DEVELOPMENT, HELD_OUT
from explorer.ui.pages import View
from explorer.ui.phrases.choices import Choices
from explorer.ui.phrases.compare_page import ComparePage
from explorer.ui.phrases.constraints_page import ConstraintsPage
from explorer.ui.phrases.find_page import FindPage
from explorer.ui.phrases.models import IMPORTED
from explorer.ui.phrases.table_page import TablePage
from explorer.ui.phrases.terms_page import TermsPage
from explorer.ui.phrases.tiling_page import TilingPage
from explorer.ui.session import Session
from explorer.ui.widgets.dialogs import action, ask_to_open
from explorer.ui.widgets.settings import Field, edit_settings

_PRIOR = "Each count is (1 − weight) × EM's count + weight × the pair's links ÷ its shorter length."
_JOINT_FIELDS = (
    Field("iterations", "Iterations", "How many times EM tiles the corpus and counts the concepts.", (1, 20)),
    Field("prior", "Weight of the prior", _PRIOR, (0, 0.95)),
    Field("lexical_weights", "Score word by word", "Adds lexical weights, along a pair's confident links."),
)


class PhrasesView(View):
    name = "Phrases"
    icon = "vector-rectangle"
    purpose = "Which runs of words translate each other, and why a pair is in or out of the table."
    watches = (
        *(JOINT_MODEL, HEURISTIC_TABLE, IMPORTED_TABLE, LINK_SOURCES, CONSTRAINTS, JOINT_SETTINGS),
        *(TERMS, TICKED_TERMS, DICTIONARIES, DEVELOPMENT, HELD_OUT),
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.choices = choices = Choices(session)
        self._table = table = TablePage(choices)
        self.file_actions = [action(self, "Import Phrase Table…", self._import), table.export_action]
        self.model_actions = [action(self, "Joint Model Settings…", self._edit_joint)]
        tilings = TilingPage(choices, table.open_pair)
        session.moved.connect(table.notice_place)  # before the view follows, since it may turn the page
        table.revealed.connect(lambda: self.turn_to(table))
        pages = FindPage(session), ConstraintsPage(choices), tilings, ComparePage(choices), TermsPage(session)
        self.arrange(table, *pages)
        choices.changed.connect(self.follow)
        self.changed.connect(choices.redraw)

    def stages(self) -> Sequence[Stage[Any]]:
        return LINKS, CONFIDENT_LINKS

    def builds_unasked(self, stage: Stage[Any]) -> bool:
        return stage.derived or self.session.project.status(stage) is Status.NOT_BUILT

    def reset(self) -> None:
        self.choices.reset()

    def refresh(self) -> None:
        self.choices.refresh()

    def _edit_joint(self) -> None:
        edit_settings(self, self.session, JOINT_SETTINGS, "Joint model settings", _JOINT_FIELDS)

    def _import(self) -> None:
        def read(paths: list[Path]) -> None:
            steps = load_phrase_table(paths[0], self.session.project.corpus)
            self.session.jobs.start(IMPORTED_TABLE, "Reading the phrase table", steps, keep)

        def keep(table: PhraseTable) -> None:
            self.session.edit(IMPORTED_TABLE, table, "Import a phrase table")
            self.session.notice.emit(f"Imported {len(table):,} phrase pairs")
            self.session.go(view=self.name)
            self._table.reveal(IMPORTED)

        ask_to_open(self, "Import a Moses phrase table", read)
