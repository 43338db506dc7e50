"""Why the selected cell is a link or is not, and the buttons that overrule the model."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QWidget

from explorer.engine.alignment.links.corrections import Certainty, Correction
from explorer.engine.alignment.links.links import Cell
from explorer.engine.alignment.links.terms import is_markup
from explorer.engine.alignment.second_pass.network import DOUBT
from explorer.engine.alignment.second_pass.reasons import CellVerdict
from explorer.project.alignment.model import ALIGNMENT, EXCLUDED
from explorer.project.cleaning.checks import Decision, decision_on
from explorer.ui.alignment.listing import SCORE
from explorer.ui.alignment.scene import CASE_NAMES, AlignmentScene, correction_of
from explorer.ui.alignment.state import AlignmentState, decide
from explorer.ui.alignment.why.accuracy_panel import LINK_RULES
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.directions import between, direction_names
from explorer.ui.pictures.matrix import NULL
from explorer.ui.pictures.numbers import counted, number
from explorer.ui.pictures.words import Row
from explorer.ui.widgets.basics import STRETCH, button, column, explain, label, panel, readout, row
from explorer.ui.widgets.controls import check_box

KEYS = {"N": Certainty.NONE, "P": Certainty.POSSIBLE, "S": Certainty.SURE}
_WEIGHTIEST, _MOST_DOUBTS = 4, 40
_HINT = "Click a word to see why it is linked, or is not. Drag along some words to see where they land."
_SUM = (
    "The second pass starts from the log-odds of the combined probability, which it keeps within "
    f"{DOUBT} of 0 and 1. Each feature adds to them."
)


class LinkPanel(QWidget):
    def __init__(self, state: AlignmentState) -> None:
        super().__init__()
        self._state = state
        self._title = label(role="title", wrap=True)
        self._doubts = explain(Chalkboard(largest=1), "Doubtful links", "In a picture, D goes to the next.")
        self._doubts.chosen.connect(state.choose)
        self._hint = panel(column(label(_HINT, "muted", wrap=True), self._doubts))
        self._verdict = readout("Verdict", "Why these words are linked, or are not.")
        self._certainties = QButtonGroup(self)
        for n, (key, certainty) in enumerate(KEYS.items()):
            choose = partial(state.set_certainty, certainty)
            choice = button(certainty.value, f"Corrects this link. In the picture, press {key}.", choose)
            choice.setCheckable(True)
            self._certainties.addButton(choice, n)
        self._choices = panel(row(*self._certainties.buttons(), gap=4))
        about = "The probability of the link, given both sentences. Combined is √(forward × reverse)."
        self._probabilities = explain(Chalkboard(largest=1), "Link probabilities", about)
        self._sum = explain(Chalkboard(largest=1), "What each feature added", _SUM)
        self._all = check_box("All", "Lists every feature, and what you taught it.", self.redraw)
        heading = row(label("What each feature added", "heading"), STRETCH, self._all)
        self._reasons = panel(column(heading, self._sum, gap=2))
        find = button("Find the word", "Lists its translations, and the pairs that have it.", self._find)
        em = button("Show in EM", "Shows how training found this link.", lambda: state.session.go(view="EM"))
        parts = self._verdict, self._choices, self._probabilities, self._reasons, row(find, em, gap=4)
        self._details = panel(column(*parts))
        self.setLayout(column(self._title, self._hint, self._details, STRETCH))

    def redraw(self) -> None:
        scene, cell, project = self._state.scene, self._state.cell, self._state.session.project
        self._hint.setVisible(cell is None)
        self._details.setVisible(cell is not None)
        if not (scene and cell):
            self._title.setText("Which word is which?")
            self._doubts.show_sum(_doubts(scene) if scene and scene.doubtful else [])
            return
        links = scene.current_links(project)
        self._title.setText(between((scene.source.word(cell[0]), scene.target.word(cell[1])), "↔"))
        self._verdict.setText(_verdict(scene, cell, links, correction_of(project, scene.pair) is not None))
        self._choices.setVisible(NULL not in cell)
        self._certainties.button([*KEYS.values()].index(links.certainty(cell))).setChecked(True)
        decided = scene.decision.verdict(cell) if scene.has_second_pass and NULL not in cell else None
        found = _probabilities(scene, cell) | ({"Second pass": decided.probability} if decided else {})
        self._probabilities.show_sum([Row((name, number(p, 3)), bar=p) for name, p in found.items()])
        self._reasons.setVisible(bool(decided and decided.considered))
        if decided:
            self._sum.show_sum(_sum(decided, None if self._all.isChecked() else _WEIGHTIEST))

    def _find(self) -> None:
        if (scene := self._state.scene) and (cell := self._state.cell):
            word = scene.target.word(cell[1]) if cell[0] == NULL else scene.source.word(cell[0])
            self._state.pairs.search.setText(word)


def _doubts(scene: AlignmentScene) -> list[Row]:
    rows = [Row(["The model is unsure of"])]
    for i, j in scene.doubtful[:_MOST_DOUBTS]:
        words, p = between((scene.source.word(i), scene.target.word(j)), "↔"), scene.probabilities.item(i, j)
        rows.append(Row((words, number(p, 2)), bar=p, key=(i, j)))
    return rows


def _probabilities(scene: AlignmentScene, cell: Cell) -> dict[str, float]:
    found, (i, j) = scene.posteriors, cell
    names = [*direction_names(scene.source.language, scene.target.language), "Combined"]
    if NULL in cell:
        return {names[j == NULL]: float(found.null[0][j] if i == NULL else found.null[1][i])}
    return {name: float(p[cell]) for name, p in zip(names, (*found.links, found.combined), strict=True)}


def _sum(verdict: CellVerdict, most: int | None) -> list[Row]:
    """Writes the second pass's sum, with the weightiest features or, without a `most`, all of them."""
    signed = partial(number, decimals=2, signed=True)
    start, total = verdict.start, verdict.start + sum(each.added for each in verdict.reasons)
    terms = []
    for each in verdict.reasons[: most if len(verdict.reasons) > (most or 0) + 1 else None]:
        in_part = most is None and round(each.taught, 2) and each.taught != each.added
        if added := round(each.added, 2):
            terms.append((each.text + f" (you taught {signed(each.taught)})" * bool(in_part), added))
    # The remainder takes up the rounding too, so that the column adds up as it is written.
    rest = round(round(total, 2) - round(start, 2) - sum(added for _, added in terms), 2)
    if (others := len(verdict.reasons) - len(terms)) or rest:
        terms.append((counted(others, "other feature") if others else "Rounding", rest))
    return [
        Row(("Log-odds at the start", signed(start))),
        *(Row((text, signed(added)), color="gain" if added > 0 else "loss") for text, added in terms),
        Row((f"Log-odds of {verdict.probability:.3f}", signed(total)), is_total=True),
    ]


def _verdict(scene: AlignmentScene, cell: Cell, links: Correction, corrected: bool) -> str:
    if NULL in cell:
        side = int(cell[0] == NULL)
        if any(link[side] == cell[side] for link in (*links.sure, *links.possible)):
            return "The word has a link. Press Space to leave it with none."
        return f"The word has no link: it was {'inserted' if side else 'dropped'} in translation."
    linked, settings = cell in scene.links, scene.settings
    if corrected:
        verdict = f"You corrected this pair. The model {'links' if linked else 'does not link'} these words."
    elif is_markup(scene.source.words[cell[0]]) != is_markup(scene.target.words[cell[1]]):
        verdict = "Not linked: a tag translates no word."
    elif cell in scene.overruled:
        verdict = f"{'Linked' if linked else 'Not linked'}, because of a term in your glossary."
    elif settings.kind == "posterior" and scene.has_second_pass and not scene.decision.considered[cell]:
        verdict = "Not linked: too little speaks for it for the second pass to weigh it."
    elif settings.kind == "posterior":
        verdict = "Linked: it reaches the threshold." if linked else "Not linked: below the threshold."
    else:
        votes = ("neither direction has", "one direction has", "both directions have")
        having = votes[(cell in scene.forward) + (cell in scene.reverse)]
        verdict = f"{'Linked' if linked else 'Not linked'}: {having} it. {LINK_RULES[settings.kind][1]}"
    if scene.sure_gold or scene.possible_gold:
        gold = "a sure" if cell in scene.sure_gold else "a possible" if cell in scene.possible_gold else "no"
        verdict += f" The reference has {gold} link."
    return verdict


class PairPanel(QWidget):
    def __init__(self, state: AlignmentState) -> None:
        super().__init__()
        self._state, self._session = state, state.session
        self._heading = label(role="heading")
        self._facts = readout("Pair facts", SCORE)
        why = "Keeps these links as your own, and goes to the next pair (Enter)."
        confirm = button("Confirm", why, state.confirm)
        about = "Goes back to the model's links for this pair."
        self._discard = button("Discard", about, state.discard_correction)
        why = "A rejected pair trains nothing, and is not in the clean corpus. In the list, press R."
        self._reject = button("Reject", why, self._toggle_rejected)
        buttons = row(confirm, self._discard, self._reject, gap=4)
        self.setLayout(column(self._heading, self._facts, buttons, gap=6))

    def redraw(self) -> None:
        project, scene = self._session.project, self._state.scene
        self.setVisible(scene is not None)
        if scene is None:
            return
        corrected, excluded = correction_of(project, scene.pair) is not None, scene.pair in project[EXCLUDED]
        decision = decision_on(project, scene.pair)
        decided = f", {decision}" * (decision is not Decision.NONE)
        self._heading.setText(f"Pair {scene.pair + 1:,}{', corrected' * corrected}{decided}")
        cases = ", ".join(name for case, name in CASE_NAMES.items() if case in scene.cases).capitalize()
        plain = "Word for word" if scene.links else "No links"
        if scene.source.words == scene.target.words:
            plain = "Both sides are the same"
        unseen = " Aligned as new text." * (excluded and not project[ALIGNMENT].trained[scene.pair])
        self._facts.setText(f"Score {scene.score:.2f}. {cases or plain}.{unseen}")
        self._discard.setVisible(corrected)
        self._reject.setText("Restore" if decision is Decision.REJECTED else "Reject")

    def _toggle_rejected(self) -> None:
        session, pair = self._session, self._session.place.pair
        is_rejected = decision_on(session.project, pair) is Decision.REJECTED
        decide(session, [pair], Decision.NONE if is_rejected else Decision.REJECTED)
