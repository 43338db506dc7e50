"""The left pane: the pairs, searched, filtered and sorted, and the commands that keep or reject them."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from explorer.engine.arrays import Int64
from explorer.project.alignment.model import ALIGNMENT, EXCLUDED
from explorer.project.alignment.teaching import USES_ENCODER
from explorer.project.cleaning.checks import (
    CHECKS,
    CHECKS_AS_READ,
    EDITS,
    KEPT,
    Decision,
    rejected_by_user,
    with_repeats,
)
from explorer.ui.alignment.listing import ALL_PAIRS, FILTERS, IN_ORDER, LOWEST_SCORE, ORDERS, SUSPECT, Listed
from explorer.ui.alignment.state import AlignmentState, decide
from explorer.ui.alignment.suspect import PairEditor, suspect_remark
from explorer.ui.widgets.basics import column, row
from explorer.ui.widgets.controls import Choice, show_value
from explorer.ui.widgets.dialogs import action
from explorer.ui.widgets.more import MoreButton
from explorer.ui.widgets.pair_list import Listing


class PairBrowser(QWidget):
    def __init__(self, state: AlignmentState, write_back: QAction, listed: Callable[[], object]) -> None:
        """`listed` is called whenever the user chooses a list."""
        super().__init__()
        self._state, self._session, self._pairs, self._listed = state, state.session, state.pairs, listed
        self._choices = 0  # Each of the user's lists afresh, by the links of that moment.
        self._checked: object = None  # the basis for which the checks were last asked for
        self._arranged: tuple[object, ...] = ()
        choice = partial(Choice, on_choice=self._choose, letters=1)
        self._filter = choice("Filter", "Lists only the pairs of one kind.")
        self._order = choice("Order", "Sorts the pairs.")
        self._kinds = choice("Kind of fault", "Lists only the pairs that have this fault.")
        explanation = "Says what is wrong with each pair, and writes the corpus back without the bad ones."
        pairs, clean = state.pairs, MoreButton("Clean", explanation, *self._commands(), write_back)
        choices, foot = row((self._filter, 7), (self._order, 8), gap=4), row((pairs.count, 1), clean)
        above = pairs.search, pairs.translations, choices, self._kinds
        self.setLayout(column(*above, (pairs.table, 1), foot, gap=6))
        pairs.translations.hide()

    @property
    def is_checking(self) -> bool:
        return bool(self._filter.value == SUSPECT)

    def show_list(self, kind: str = ALL_PAIRS, order: str = IN_ORDER) -> None:
        """Lists these pairs and goes to the first, with the keys in the list."""
        self._filter.choose(kind)
        self._order.choose(order)
        show_value(self._pairs.search, "")
        self._pairs.table.setFocus()
        self._rearrange()

    def reset(self) -> None:
        self._checked = None
        self._pairs.reset()
        self._filter.choose(ALL_PAIRS)
        self._order.choose(IN_ORDER)
        self._kinds.choose(None)

    def refresh(self, is_chosen: bool = False) -> None:
        project, taught, pairs = self._state.project, self._state.taught, self._pairs
        for choice, rules in ((self._filter, FILTERS), (self._order, ORDERS)):
            choice.offer(name for name in rules if all(project.get(s) is not None for s in rules[name].needs))
        checks = self._session.project.get(CHECKS_AS_READ) if self.is_checking else None
        if checks:
            kinds = {kind: f"{kind.capitalize()} ({len(found):,})" for kind, found in checks.by_kind.items()}
            self._kinds.offer({None: "All but duplicates"} | kinds)
        self._kinds.setVisible(bool(checks))
        self._reject_above.setEnabled(self._order.value == (IN_ORDER if self.is_checking else LOWEST_SCORE))
        pairs.struck = frozenset(rejected_by_user(project))
        pairs.retyped = {edit.pair: (edit.source, edit.target) for edit in project[EDITS]}
        pairs.remark = partial(suspect_remark, project) if self.is_checking else None
        pairs.table.change_columns(pairs.table.columns)

        self._arranged = self._filter.value, self._order.value, self._kinds.value
        chosen, order, fault = FILTERS[self._filter.value], ORDERS[self._order.value], self._kinds.value

        def arrange(found: Int64) -> Listing:
            listed = Listed(project, taught, fault, found)
            return order.apply(Listed(project, taught, fault, listed.only(chosen.apply(listed))))

        followed = [chosen.follows(taught), order.follows(taught)]
        key = [chosen, order, *map(project.get, (ALIGNMENT, *chosen.needs, *order.needs)), *followed]
        key += [taught.project[USES_ENCODER], checks, fault, self._choices]
        if checks and not len(pairs.table.ids):  # They were awaited.
            pairs.go_to_first_when_listed()
        # A list that follows the teaching stays as it is until the teaching's result is there.
        if is_chosen or None not in followed:
            pairs.list_pairs(arrange, partial(taught.links, project), key)
        # Once only, so that cancelling or failing does not start them again.
        if self.is_checking and self._checked != (basis_of_checks := self._session.project.basis(CHECKS)):
            self._checked = basis_of_checks
            self._session.build(CHECKS)

    def _choose(self) -> None:
        """Choosing the same again keeps the user's place in the list."""
        if self._arranged != (self._filter.value, self._order.value, self._kinds.value):
            self._rearrange()

    def _rearrange(self) -> None:
        self._choices, self._checked = self._choices + 1, None
        self._pairs.go_to_first_when_listed()
        self.refresh(is_chosen=True)
        self._listed()

    def _commands(self) -> list[QAction]:
        """Gives the list its keys and its context menu, and returns all the commands for cleaning."""
        session, table, command = self._session, self._pairs.table, partial(action, self)
        self.on_card = [
            command("Keep", partial(self._decide, Decision.KEPT), "K"),
            command("Reject", partial(self._decide, Decision.REJECTED), "R", "Del"),
            command("Edit…", lambda: PairEditor(self, session, self._chosen()).open(), "E", "F2"),
        ]
        above = partial(self._decide_listed, Decision.REJECTED, down_to_current=True)
        self._reject_above = command("Reject This Pair and All Above It", above)
        in_list = [
            *self.on_card,
            command("Leave Undecided", lambda: decide(session, self._chosen(), Decision.NONE), "U"),
            self._reject_above,
            command("Keep All Listed", partial(self._decide_listed, Decision.KEPT)),
            command("Reject All Listed", partial(self._decide_listed, Decision.REJECTED)),
        ]
        give_commands(table, in_list)
        undecide = command("Leave All Undecided", lambda: decide(session, self._decided(), Decision.NONE))
        return [command("Check the Pairs", partial(self.show_list, SUSPECT)), *in_list, undecide]

    def _pairs_of(self, rows: Iterable[int]) -> list[int]:
        """Gives the pairs that some rows stand for. A suspect's row stands for its repeats too."""
        project = self._session.project
        return [pair for row in rows for pair in (with_repeats(project, row) if self.is_checking else [row])]

    def _chosen(self) -> list[int]:
        return self._pairs_of([self._session.place.pair])

    def _decided(self) -> set[int]:
        return {*self._session.project[KEPT], *self._session.project[EXCLUDED]}

    def _decide(self, decision: Decision) -> None:
        pair = self._session.place.pair
        decide(self._session, self._chosen(), decision)
        if self._pairs.table.current == pair:
            self._pairs.step(1)

    def _decide_listed(self, decision: Decision, down_to_current: bool = False) -> None:
        """Decides on the listed pairs, where the user has not decided already."""
        self._pairs.catch_up()
        table, session = self._pairs.table, self._session
        rows = table.ids[: table.currentIndex().row() + 1] if down_to_current else table.ids
        decide(session, pairs := {*self._pairs_of(rows.tolist())} - self._decided(), decision)
        session.notice.emit(f"{decision.capitalize()} {len(pairs):,} more. Your earlier decisions stand")


def give_commands(widget: QWidget, commands: Iterable[QAction]) -> None:
    """Puts commands in a widget's context menu. Their keys work while it has the focus."""
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    for each in commands:
        each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        widget.addAction(each)
