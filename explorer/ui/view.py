"""What the five views have in common."""

from typing import Any, ClassVar

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from explorer.project.state import Slot, Stage, Status
from explorer.ui.session import Session
from explorer.ui.timeline import Timeline


class View(QWidget):
    """The window calls `refresh` and `locate` only while the view is shown and its stages have products."""

    name: ClassVar[str]
    icon: ClassVar[str]
    purpose: ClassVar[str]  # one sentence
    stages: tuple[Stage[Any], ...] = ()  # what it cannot show anything without
    watches: ClassVar[tuple[Slot, ...]] = ()  # what else it shows

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.timeline: Timeline | None = None
        self.file_actions: list[QAction] = []  # imports and exports, for the File menu
        self.model_actions: list[QAction] = []  # settings and the like, for the Model menu

    def reset(self) -> None:
        """Another project has opened: let go of everything about the last one, rows of tables included."""

    def refresh(self) -> None:
        """A stage, a watched slot or the theme has changed. `locate` follows."""

    def locate(self) -> None:
        """Show `session.place`."""

    def status(self) -> Status:
        project = self.session.project
        statuses = {project.status(stage) for stage in project.to_build(*self.stages) if not stage.derived}
        return next((s for s in (Status.OUT_OF_DATE, Status.NOT_BUILT) if s in statuses), Status.READY)
