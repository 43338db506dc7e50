"""Browse the pairs, see each one's links, and correct them."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QSizePolicy

from explorer.engine.corpus.languages import corpus_names
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import (
    ALIGNMENT,
    ALIGNMENT_SETTINGS,
    COMPARED,
    CORRECTIONS,
    EXCLUDED,
    GOLD,
    LINKED_TERMS,
)
from explorer.project.alignment.teaching import SIMILARITIES, USES_ENCODER
from explorer.project.cleaning.checks import CHECKS, CHECKS_AS_READ, EDITS, KEPT
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.state import Stage
from explorer.ui.alignment.browser import PairBrowser
from explorer.ui.alignment.files import Files
from explorer.ui.alignment.function_page import FunctionPage, ReverseFunctionPage
from explorer.ui.alignment.listing import AGAINST_COMPARED
from explorer.ui.alignment.pages import CorrectingPage, LinksPage
from explorer.ui.alignment.state import AlignmentState
from explorer.ui.alignment.why.accuracy_panel import AccuracyPanel
from explorer.ui.alignment.why.link_panel import LinkPanel, PairPanel
from explorer.ui.alignment.why.teaching_panel import TeachingPanel
from explorer.ui.pages import View
from explorer.ui.pictures.directions import direction_names
from explorer.ui.session import Session
from explorer.ui.widgets.alignment_settings import edit_alignment_settings
from explorer.ui.widgets.basics import column, panel, scrolling
from explorer.ui.widgets.dialogs import action
from explorer.ui.widgets.more import Tabs


class AlignmentView(View):
    name = "Alignment"
    icon = "grid"
    purpose = "Shows which words translate which, and lets you correct the links."
    watches = (
        *(ALIGNMENT_SETTINGS, LINK_SETTINGS, CORRECTIONS, USES_ENCODER, SIMILARITIES, GOLD, COMPARED),
        *(EXCLUDED, KEPT, EDITS, CHECKS_AS_READ, CHECKS, DICTIONARIES, LINKED_TERMS),
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = state = AlignmentState(self, self._follow_links)
        files = Files(self, session, self._show_differences)
        self.file_actions, settings = files.file_actions, partial(edit_alignment_settings, self, session)
        self.model_actions = [action(self, "Alignment Settings…", settings)]
        self.browser = browser = PairBrowser(state, files.write_back, self._show_card)
        self._accuracy = AccuracyPanel(state, files.import_gold)
        link, teaching, pair = LinkPanel(state), TeachingPanel(state, browser), PairPanel(state)
        self._panels = link, teaching, pair
        # Each scrolls by itself, so that the pair's buttons stay in sight below it.
        parts = {"Why": link, "Learning": teaching, "Accuracy": self._accuracy}
        tabs = {title: scrolling(part) for title, part in parts.items()}
        self._why = Tabs("Why", "Explains a link, shows what was learnt, or measures the links.", tabs)
        self._why.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._why.setMinimumHeight(160)
        why = panel(column((self._why, 1), pair, teaching.news))
        links, correcting = LinksPage(state, browser, why), CorrectingPage(state, browser, why)
        links.more += [*files.comparing, *files.removing.values()]
        self.arrange(links, correcting, FunctionPage(state, browser), ReverseFunctionPage(state, browser))
        for page in self.pages.values():
            page.changed.connect(self._redraw)
        state.method.changed.connect(self._follow_links)

    def stages(self) -> list[Stage[Any]]:
        return [ALIGNMENT]

    def reset(self) -> None:
        self.state.teaching.taught = None
        self._why.bar.setCurrentIndex(0)
        self.browser.reset()

    def refresh(self) -> None:
        for number, name in enumerate(direction_names(*corpus_names(self.session.project.corpus)), 2):
            self.tabs.setTabText(number, name.replace("&", "&&"))
        self.state.method.refresh()
        self._accuracy.refresh()
        self.browser.refresh()

    def _follow_links(self) -> None:
        """Follows the teaching, or the method on show."""
        if self.has_content and self.isVisible():
            self._accuracy.refresh()
            self.browser.refresh()
            self.follow()

    def _show_differences(self) -> None:
        if self.isVisible():
            self.browser.show_list(order=AGAINST_COMPARED)

    def _show_card(self) -> None:
        self.turn_to(self.pages[LinksPage.name] if self.browser.is_checking else self.page)

    def _redraw(self) -> None:
        self.state.pairs.locate()
        for each in self._panels if self.has_content else ():
            each.redraw()
