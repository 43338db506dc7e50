"""The Tuning view lists its pages, and the commands that they share."""

from functools import partial

from explorer.project.state import Status
from explorer.project.translation import WEIGHTS
from explorer.project.tuning import DEVELOPMENT, HELD_OUT, METRIC, MORE_REFERENCES, WEIGHT_SETS
from explorer.project.tuning.imported_lists import IMPORTED
from explorer.ui.pages import View
from explorer.ui.session import Session
from explorer.ui.tuning.blackboard.page import BoardPage
from explorer.ui.tuning.bleu_page import BleuPage
from explorer.ui.tuning.candidates import SentenceTable
from explorer.ui.tuning.compare_page import ComparePage
from explorer.ui.tuning.data_page import DataPage
from explorer.ui.tuning.line_search.page import LineSearchPage
from explorer.ui.tuning.page import WeightsPane
from explorer.ui.tuning.run_page import RunPage
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.dialogs import action


class TuningView(View):
    name = "Tuning"
    icon = "tune-variant"
    purpose = "Finds the weights under which the decoder's translations score best against references."
    watches = (WEIGHTS, WEIGHT_SETS, METRIC, DEVELOPMENT, HELD_OUT, MORE_REFERENCES, IMPORTED)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = state = TuningState(session, self)
        panes = WeightsPane(state), SentenceTable(state)
        pages = LineSearchPage(state, *panes), BleuPage(state, *panes), RunPage(state, panes[0])
        data = DataPage(state, lambda: self.turn_to(pages[0]))
        one_round = action(self, "Tune One Round", partial(state.extend, "Tuning one round"))
        level = action(self, "Set All Weights to 1", state.level_weights)
        for page in pages:
            page.more += [one_round, level, state.stride]
        self.file_actions, self.model_actions = data.file_actions, [data.settings]
        self.arrange(*pages, ComparePage(state), data, BoardPage(session))
        state.changed.connect(self.follow)

    def status(self) -> Status:
        return self.session.project.status(self.state.stage) if self.state.stage else Status.NOT_BUILT
