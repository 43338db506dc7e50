"""The Tuning view lists its pages, and the commands that they share."""

from PySide6.QtWidgets import QComboBox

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
from explorer.ui.tuning.run_page import RunPage
from explorer.ui.tuning.state import TuningState
from explorer.ui.tuning.weights import WeightsPane
from explorer.ui.widgets.basics import explain
from explorer.ui.widgets.dialogs import action


class TuningView(View):
    name = "Tuning"
    icon = "tune-variant"
    purpose = "Finds the weights under which the decoder's translations score best against references."
    watches = (WEIGHTS, WEIGHT_SETS, METRIC, DEVELOPMENT, HELD_OUT, MORE_REFERENCES, IMPORTED)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = state = TuningState(session, self)
        sentences, weights, data = SentenceTable(state), WeightsPane(state), DataPage(state)
        pages = (
            LineSearchPage(state, sentences, weights),
            BleuPage(state, sentences, weights),
            RunPage(state, weights),
        )
        stride = explain(QComboBox(), "Step size", "How far one step of the transport bar goes.")
        stride.addItems(["Step by line search", "Step by pass through all the weights", "Step by round"])
        stride.currentIndexChanged.connect(state.set_stride)
        commands = {"Tune One Round": state.tune_one_round, "Set All Weights to 1": state.level_weights}
        shared = [action(self, text, command) for text, command in commands.items()]
        for page in pages:
            page.more += [*shared, stride]
        self.file_actions, self.model_actions = data.file_actions, [data.settings]
        self.arrange(*pages, ComparePage(state), data, BoardPage(session))
        state.changed.connect(self.follow)
        data.loaded.connect(lambda: self.turn_to(pages[0]))

    def status(self) -> Status:
        stage = self.state.stage
        if not stage or stage not in self.session.project.products:
            return Status.NOT_BUILT
        return self.session.project.status(stage)
