"""Writing the corpus back: the user sees what will be rejected, and chooses where the two files go."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from explorer.engine.errors import InputError
from explorer.project.cleaning.checks import CHECKS, rejected_by_user, rejected_pairs
from explorer.project.cleaning.edits import edited_pairs
from explorer.project.cleaning.original import ORIGINAL, missing_files, with_files
from explorer.project.cleaning.write_back import output_paths, rejected_beside, suggested_name, write_back
from explorer.project.state import Built, Project
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, label, readout
from explorer.ui.widgets.controls import check_box
from explorer.ui.widgets.dialogs import FormDialog, ask, ask_to_open, ask_to_save, show_error


def ask_to_write_back(view: QWidget, session: Session) -> None:
    def keep(record: object) -> None:
        if isinstance(record, Built):
            session.adopt(record)

    def go_on(checked: Project) -> None:
        # The user may have decided on more pairs meanwhile. The checks judge only the others.
        _confirm(view, session, session.project.with_built(checked.products[CHECKS]))

    session.jobs.start(_confirm, "Checking the pairs", session.project.build(CHECKS), go_on, keep)


def _confirm(view: QWidget, session: Session, project: Project) -> None:
    """Shows the counts, and lets the user choose whether undecided pairs are rejected too."""
    own, every, original = rejected_by_user(project), rejected_pairs(project), project[ORIGINAL]

    def count() -> None:
        rejected = every if also.isChecked() else own
        edited = len({*edited_pairs(project)} - {*rejected})
        counts.setText(
            f"Kept: {len(project.corpus) - len(rejected):,}, of which you edited {edited:,}.\n"
            f"Rejected: {len(rejected):,}, of which you rejected {len(own):,}."
        )

    dialog, counts, more = FormDialog(view, "Write the corpus back"), readout("Counts"), len(every) - len(own)
    text = f"Also reject the undecided pairs that are clearly wrong ({more:,})"
    also = check_box(text, "Those that the clean command rejects by default.", count, checked=True)
    form = "The suffix that you give chooses the format: .tmx, .xlf, .po, .tsv, .csv, .xlsx or .jsonl."
    if original:
        form = f"Both files have the format of {original.files[0].name}, and every unit stays whole."
    note = label(f"The rejected pairs go in a second file, beside the first. {form}", "muted", wrap=True)
    write = button("Write…", "Asks where the kept pairs go.", dialog.accept, primary=True)
    dialog.arrange([counts, also, note], [], write)
    dialog.accepted.connect(lambda: _ask_where(view, session, project, every if also.isChecked() else own))
    dialog.setMinimumWidth(26 * dialog.fontMetrics().height())
    also.setVisible(bool(more))
    count()
    dialog.open()


def _ask_where(view: QWidget, session: Session, project: Project, rejected: list[int]) -> None:
    def go_on(project: Project) -> None:
        write = partial(_write, view, session, project, rejected)
        ask_to_save(view, "Write the kept pairs", suggested_name(project, "clean"), write)

    def take(paths: list[Path]) -> None:
        try:
            go_on(with_files(project, paths))
        except InputError as error:
            show_error(view, error)

    if missing := missing_files(project):
        text = f"A project does not hold its corpus's files, and this computer has no copy of {missing[0]}."
        choose = partial(ask_to_open, view, "Choose the original", take, several=True)
        alone = partial(go_on, project.with_input(ORIGINAL, None))
        ask(view, text, {"Choose the Original…": choose, "Write the Pairs Alone…": alone})
    else:
        go_on(project)


def _write(view: QWidget, session: Session, project: Project, rejected: list[int], path: Path) -> None:
    original, beside = project[ORIGINAL], rejected_beside(path)
    names = [file.name for file in original.files] if original else []
    outputs = output_paths(names, [path]), output_paths(names, [beside])
    kept, others = (" and ".join(each.name for each in paths) for paths in outputs)

    def tell(removed: list[int]) -> None:
        count, companions = len(removed), len({*removed} - {*rejected})
        shared = f", {companions:,} for sharing a unit with a bad pair" * bool(companions)
        left = len(project.corpus) - count
        session.notice.emit(f"Kept {left:,} in {kept}. Rejected {count:,} in {others}{shared}")

    def start() -> None:
        session.jobs.start(path, f"Writing {kept}", write_back(project, rejected, [path], [beside]), tell)

    # The file dialog has asked only about the name that was typed.
    if taken := [each.name for paths in outputs for each in paths if each != path and each.exists()]:
        ask(view, f"Replace {' and '.join(taken)}?", {"Yes": start})
    else:
        start()
