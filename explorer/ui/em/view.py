"""Step through training, and watch the counts and the probabilities change."""

from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import ALIGNMENT_SETTINGS, EXCLUDED, GOLD, PINNED
from explorer.project.em import TYPED_STARTS
from explorer.project.lessons.sample import textbook_project
from explorer.ui.em.board.alignments import AlignmentsPage
from explorer.ui.em.board.blackboard import BlackboardPage
from explorer.ui.em.board.cases import CasesPage
from explorer.ui.em.board.choices import BoardChoices
from explorer.ui.em.board.starts import StartsPage
from explorer.ui.em.checking import CheckPage
from explorer.ui.em.training import PairPage, PlotsPage, Training
from explorer.ui.em.typed_corpus import TypedCorpusDialog
from explorer.ui.pages import View
from explorer.ui.session import Session
from explorer.ui.widgets.alignment_settings import edit_alignment_settings
from explorer.ui.widgets.dialogs import action


class EMView(View):
    name = "EM"
    icon = "sync"
    purpose = "Shows how the links are learned, half an iteration at a time."
    watches = ALIGNMENT_SETTINGS, EXCLUDED, GOLD, LINK_SETTINGS, PINNED, TYPED_STARTS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._training, self._board = Training(session, self), BoardChoices(session)
        self.pairs = self._training.pairs
        typing = action(self, "Type a Corpus…", lambda: TypedCorpusDialog(self, session).open())
        example = action(self, "Open the Textbook's Example", lambda: session.open_lesson(textbook_project()))
        settings = action(self, "Alignment Settings…", lambda: edit_alignment_settings(self, session))
        self.file_actions, self.model_actions = [typing], [settings]
        pages = (
            *(page(session, self._training) for page in (PairPage, PlotsPage)),
            *(page(session, self._board) for page in (BlackboardPage, AlignmentsPage, StartsPage)),
            CasesPage(session),
            CheckPage(session),
        )
        for page in pages:
            page.more += [example, typing]
        self.arrange(*pages)
        self._cell = session.place.pair, session.place.cell
        session.moved.connect(self._locate)

    def reset(self) -> None:
        self._training.reset()
        self._board.reset()
        self._cell = self.session.place.pair, self.session.place.cell

    def _locate(self) -> None:
        """Leaves the board when the user comes to see a cell of the corpus."""
        place = self.session.place
        is_new, self._cell = (place.pair, place.cell) != self._cell, (place.pair, place.cell)
        if is_new and place.cell and self.page.left is None:
            self.turn_to(self.pages[PairPage.name])
