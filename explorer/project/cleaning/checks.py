"""What is wrong with each pair, and what the user has decided about it.

Until an edit is trained on (see `edits`), its pair is one of EXCLUDED, like a rejected one, and of KEPT too.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from explorer.engine.checks.checking import check_corpus, rechecked
from explorer.engine.checks.faults import CLEARLY_WRONG, Checks, FaultKind
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.errors import InputError
from explorer.engine.lookup.dictionary import winning_pairs
from explorer.engine.steps import Progress, Remark, Steps
from explorer.formats.retyping import on_one_line
from explorer.project.alignment.model import EXCLUDED, RETRAININGS
from explorer.project.cleaning.original import ORIGINAL, Original
from explorer.project.dictionaries import DICTIONARIES, load_all
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.state import Input, Project, Stage


class Decision(StrEnum):
    NONE = "undecided"  # so the checks decide
    KEPT = "kept"
    REJECTED = "rejected"
    EDITED = "edited"  # and so kept


@dataclass(frozen=True)
class PairEdit:
    pair: int
    source: str
    target: str


KEPT: Input[tuple[int, ...]] = Input("kept", tuple[int, ...], ())
EDITS: Input[tuple[PairEdit, ...]] = Input("edits", tuple[PairEdit, ...], ())


def _check(project: Project) -> Steps[Checks]:
    original = project[ORIGINAL]
    awaiting, forms = (original.awaiting.tolist(), original.plural_forms) if original else ((), ())
    return check_corpus(project.corpus, winning_pairs(project[DICTIONARIES]), awaiting, forms)


def _recheck(project: Project) -> Steps[Checks]:
    yield Progress("Checking the edits", 0)
    edits = {edit.pair: (edit.source, edit.target) for edit in project[EDITS]}
    forms = original.plural_forms if (original := project[ORIGINAL]) else ()
    return rechecked(project[CHECKS_AS_READ], edits, winning_pairs(project[DICTIONARIES]), forms)


# It aligns for itself, so that the list holds still while the user rejects pairs or tries other models.
CHECKS_AS_READ: Stage[Checks] = Stage(
    "checks_as_read", Checks, "checks", lambda _: [DICTIONARIES], _check, derived=True
)
CHECKS: Stage[Checks] = Stage(
    "checks", Checks, "checks", lambda _: [CHECKS_AS_READ, EDITS], _recheck, derived=True
)


def checked_files(
    paths: Sequence[Path], options: ImportOptions, glossaries: Sequence[Path], to_write: bool = False
) -> Steps[Project]:
    """Reads and checks files, which tell plural forms too. Their copies are kept only `to_write` back."""
    found = yield from import_corpus(paths, replace(options, keeps_original=True))
    yield from map(Remark, found.report)
    if to_write and not found.original:
        raise InputError(f"{paths[0]}: is too large to write back. Split it, and clean each part.")
    if found.original and not to_write:
        found = replace(found, original=replace(found.original, files=()))
    return (yield from checked(found.corpus, glossaries, found.original))


def checked(corpus: Corpus, glossaries: Sequence[Path], original: Original | None = None) -> Steps[Project]:
    """Makes a project that has CHECKS, for one run of a command or one call."""
    loaded = yield from load_all((), glossaries, corpus)
    return (yield from Project(corpus, {ORIGINAL: original, DICTIONARIES: tuple(loaded)}).build(CHECKS))


def suspect_pairs(project: Project, kind: FaultKind | None = None) -> list[int]:
    """Lists a pair for each group of suspects. An edit moves none, and what an edit spoilt comes last."""
    read, now = project.get(CHECKS_AS_READ), project.get(CHECKS)
    first, later = (checks.listed([kind] if kind else []) if checks else [] for checks in (read, now))
    return [*first, *(pair for pair in later if not read or pair not in read.faults)]


def with_repeats(project: Project, pair: int) -> list[int]:
    """Gives the pairs that one of `suspect_pairs` stands for."""
    return checks.groups.get(pair, [pair]) if (checks := project.get(CHECKS_AS_READ)) else [pair]


def decision_on(project: Project, pair: int) -> Decision:
    if pair not in project[EXCLUDED]:
        return Decision.KEPT if pair in project[KEPT] else Decision.NONE
    return Decision.EDITED if pair in project[KEPT] else Decision.REJECTED


def with_decision(project: Project, pairs: Collection[int], decision: Decision) -> Project:
    """Keeps or rejects pairs, or leaves them to the checks again. An edited pair is kept unless rejected."""
    chosen = set(pairs)
    edited = chosen & {edit.pair for edit in project[EDITS]}
    kept = {Decision.REJECTED: set(), Decision.NONE: edited}.get(decision, chosen)
    for slot, now in ((KEPT, kept), (EXCLUDED, chosen if decision is Decision.REJECTED else edited)):
        project = project.with_input(slot, tuple(sorted({*project[slot]} - chosen | now)))
    return project


def with_edit(project: Project, pair: int, source: str, target: str) -> Project:
    """Gives a pair new text, and keeps it. The text that was read removes the edit."""
    if (source, target) == current_text(project, pair):
        return project
    edits = [edit for edit in project[EDITS] if edit.pair != pair]
    read = project.corpus.lines(pair)
    typed = [new if new == old else on_one_line(new) for new, old in zip((source, target), read, strict=True)]
    if tuple(typed) != read:
        edits.append(PairEdit(pair, *typed))
        if pair in project[EXCLUDED]:  # Excluding it again would leave the models current, without the edit.
            project = project.with_input(RETRAININGS, project[RETRAININGS] + 1)
    project = project.with_input(EDITS, tuple(sorted(edits, key=lambda edit: edit.pair)))
    return with_decision(project, [pair], Decision.NONE)


def current_text(project: Project, pair: int) -> tuple[str, str]:
    edited = ((edit.source, edit.target) for edit in project[EDITS] if edit.pair == pair)
    return next(edited, project.corpus.lines(pair))


def edited_lines(project: Project) -> tuple[list[str], list[str]]:
    source, target = list(project.corpus.source.lines), list(project.corpus.target.lines)
    for edit in project[EDITS]:
        source[edit.pair], target[edit.pair] = edit.source, edit.target
    return source, target


def rejected_pairs(
    project: Project, least: float = CLEARLY_WRONG, also: Collection[FaultKind] = ()
) -> list[int]:
    """Lists those that the user rejected, and the undecided ones that CHECKS finds wrong."""
    return sorted({*project[CHECKS].wrong(least, also), *project[EXCLUDED]} - {*project[KEPT]})


def rejected_by_user(project: Project) -> list[int]:
    return sorted({*project[EXCLUDED]} - {*project[KEPT]})
