"""What the corrections have taught, and the switches for teaching and the encoder."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.engine.alignment.links.links import LinkChanges
from explorer.engine.alignment.second_pass.teaching import FEWEST
from explorer.engine.alignment.settings import AlignmentSettings
from explorer.project.alignment import encoder
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import ALIGNMENT, ALIGNMENT_SETTINGS, CORRECTIONS, RETRAININGS
from explorer.project.alignment.teaching import (
    ENCODER,
    SIMILARITIES,
    USES_ENCODER,
    for_retraining,
    would_retrain,
)
from explorer.project.network.downloads import describe_size
from explorer.project.state import Project
from explorer.ui.alignment.browser import PairBrowser
from explorer.ui.alignment.listing import CHANGED, TEACHES_MOST
from explorer.ui.alignment.state import AlignmentState
from explorer.ui.alignment.teaching import uses_encoder
from explorer.ui.pictures.numbers import counted
from explorer.ui.pictures.plot import Plot, Series
from explorer.ui.widgets.basics import STRETCH, button, column, explain, panel, readout, row, show
from explorer.ui.widgets.controls import check_box
from explorer.ui.widgets.dialogs import ask, inform

_ON = "The model learns your conventions from the pairs that you correct, and mends the other pairs."
_OFF = "Now a correction changes only its own pair. Switch this on, and the model trains again, then learns."
_ESTIMATE = (
    "The error rate on pairs like those that you corrected. Each of them is aligned by a model that "
    "was taught only by the others."
)
_ENCODER = (
    "The encoder is a multilingual neural model, which knows of words that are too rare in your corpus. "
    "It runs on this computer, and your text is sent nowhere."
)


class TeachingPanel(QWidget):
    """Its `news`, on what the last correction did to the other pairs, is laid out apart from it."""

    def __init__(self, state: AlignmentState, browser: PairBrowser) -> None:
        super().__init__()
        self._state, self._session = state, state.session
        self._teaches = check_box("Learn from my corrections", _ON, self._switch_teaching)
        self._encoder = check_box("Use a multilingual encoder", _ENCODER, self._switch_encoder)
        self._status = readout("Teaching status", role="muted")
        why = "Puts first the pairs with the most useful doubts."
        suggest = button("Most useful pairs to correct", why, partial(browser.show_list, order=TEACHES_MOST))
        self._suggest, self._estimate = suggest, readout("Estimated error", _ESTIMATE, "heading")
        self._plot = Plot("", "Corrected pairs", "Errors (%)")
        explain(self._plot, "Estimated error by corrections", _ESTIMATE).setMaximumHeight(190)
        why = "Runs EM again, counting only the alignments that fit your corrections."
        self._retrain = button("Retrain with corrections", why, self._train_again)
        parts = self._teaches, self._encoder, self._status, self._suggest, self._estimate
        self.setLayout(column(*parts, (self._plot, 100), self._retrain, STRETCH, gap=6))

        self._changes = readout("Changed links", "What your last correction taught.")
        list_changed = partial(browser.show_list, CHANGED)
        self._show = button("Show", "Lists the pairs whose links changed.", list_changed)
        self._learn = button("Learn", _OFF, partial(self._switch_teaching, True))
        self.news = panel(row((self._changes, 1), self._show, self._learn, gap=4))

    def redraw(self) -> None:
        project, taught = self._session.project, self._state.taught
        # A symmetrisation would show nothing that is taught.
        teaches = project[ALIGNMENT_SETTINGS].teaching and project[LINK_SETTINGS].kind == "posterior"
        count = len(project[CORRECTIONS])
        errors = taught.errors if teaches and count else ()
        self._teaches.setChecked(teaches)
        self._encoder.setChecked(uses_encoder(project))
        done = f" You have corrected {counted(count, 'pair')}." * bool(count)
        advice = f" Correct or confirm {FEWEST} pairs to see the estimated error." * (len(errors) < 2)
        self._status.setText(_ON + done + advice if teaches else _OFF)
        show(teaches, self._suggest)
        show(would_retrain(project), self._retrain)
        show(len(errors) > 1, self._estimate, self._plot)
        if len(errors) > 1:
            sizes, rates = [size for size, _ in errors], [100 * rate for _, rate in errors]
            self._estimate.setText(f"Estimated error (AER): from {rates[0]:.1f}% to {rates[-1]:.1f}%")
            curve = Series(rates, sizes), Series(rates, sizes, kind="dots")
            self._plot.show_series(*curve, y_range=(0, max(*rates, 1)), x_ticks={n: str(n) for n in sizes})
        self._tell(taught.changes, bool(count), teaches)

    def _tell(self, changes: LinkChanges | None, is_corrected: bool, teaches: bool) -> None:
        text = ""
        if changes and changes.count:
            text = f"{counted(changes.count, 'link')} changed, in {counted(len(changes.rows), 'other pair')}."
        elif changes:
            text = "No link changed in other pairs."
        elif is_corrected and not teaches:
            text = "The other pairs learn nothing from your corrections."
        elif is_corrected and self._state.teaching.computed.is_awaited:
            text = "Learning…"
        self._changes.setText(text)
        show(changes and changes.count, self._show)
        show(is_corrected and not teaches and not changes, self._learn)
        show(text, self.news)

    def _switch_teaching(self, on: bool) -> None:
        settings, rule = self._session.project[ALIGNMENT_SETTINGS], self._session.project[LINK_SETTINGS]
        if on and settings.is_published:
            # A threshold on the paper's models alone gives worse links than their symmetrisation did.
            settings = AlignmentSettings(iterations=settings.iterations, null=settings.null)
        settings = replace(settings, teaching=on)
        rule = replace(rule, kind="posterior") if on else rule
        description = f"Switch learning from corrections {'on' if on else 'off'}"
        self._session.edit_together({ALIGNMENT_SETTINGS: settings, LINK_SETTINGS: rule}, description)
        self._session.build(ALIGNMENT)

    def _train_again(self) -> None:
        self._session.set(RETRAININGS, for_retraining(self._session.project)[RETRAININGS])
        self._session.build(ALIGNMENT)

    def _switch_encoder(self, on: bool) -> None:
        """Downloads it only once the user has seen its size, and uses it only once it has read the corpus."""
        session, name = self._session, encoder.hub_name(self._session.project[ENCODER])
        start = partial(session.jobs.start, USES_ENCODER)

        def offer(size: int) -> None:
            licence = f", {encoder.DEFAULT_ENCODER_LICENCE} licence" * (name == encoder.MINILM)
            question = f"Download {name} ({describe_size(size)}{licence}) from huggingface.co?"
            fetch = {
                "Download": lambda: start("Downloading the encoder", encoder.download_encoder(name), encode)
            }
            ask(self, f"{_ENCODER}\n\n{question} This is done once, and it then works offline.", fetch)

        def encode(_: object = None) -> None:
            start("Encoding the corpus", session.project.build(SIMILARITIES), use)

        def use(encoded: Project) -> None:
            session.adopt(encoded.products[SIMILARITIES])
            session.edit(USES_ENCODER, True, "Use the encoder")

        if not on:
            session.edit(USES_ENCODER, False, "Stop using the encoder")
        elif not encoder.is_installed():
            inform(self, f"{_ENCODER}\n\n{encoder.HOW_TO_INSTALL}\nThen start Alignment Explorer again.")
        elif encoder.is_downloaded(name):
            encode()
        else:
            start("Finding the encoder's size", encoder.encoder_size(name), offer)
        self.redraw()
