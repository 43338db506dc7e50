"""An edit waits beside the corpus until the models are next trained, and then becomes part of it.

Models and tables point into the corpus, so it cannot change under them. Until then the pair is excluded.
"""

from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from explorer.engine.alignment.links.corrections import Correction, as_corrections, as_gold
from explorer.engine.alignment.links.links import Cell
from explorer.project.alignment.model import COMPARED, CORRECTIONS, EXCLUDED, GOLD
from explorer.project.cleaning.checks import EDITS, KEPT, PairEdit
from explorer.project.place import PLACE
from explorer.project.state import Input, Project

# The first text of the pairs whose edits are now in the corpus.
AS_READ: Input[tuple[PairEdit, ...]] = Input("as_read", tuple[PairEdit, ...], ())


def edited_pairs(project: Project) -> list[int]:
    return sorted({each.pair for each in project[EDITS] + project[AS_READ]})


def lines_as_read(project: Project) -> tuple[list[str], list[str]]:
    source, target = list(project.corpus.source.lines), list(project.corpus.target.lines)
    for each in project[AS_READ]:
        source[each.pair], target[each.pair] = each.source, each.target
    return source, target


def with_edits_applied(project: Project) -> Project:
    """Puts the edits into the corpus. The user's links follow their words, and the models are dropped."""
    if not (edits := {edit.pair: edit for edit in project[EDITS]}):
        return project
    old = project.corpus
    new = old.retyped({pair: (edit.source, edit.target) for pair, edit in edits.items()})

    def carried(pair: int, cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        rows = _successors(old.source.words.words(pair), new.source.words.words(pair))
        columns = _successors(old.target.words.words(pair), new.target.words.words(pair))
        return tuple(sorted({(i, j) for a, b in cells for i in rows[a] for j in columns[b]}))

    def corrected(corrections: tuple[Correction, ...]) -> tuple[Correction, ...]:
        return tuple(
            Correction(c.pair, carried(c.pair, c.sure), carried(c.pair, c.possible)) if c.pair in edits else c
            for c in corrections
        )

    first = {pair: PairEdit(pair, *old.lines(pair)) for pair in edits}
    first |= {each.pair: each for each in project[AS_READ]}
    inputs: dict[Input[Any], Any] = {
        **project.inputs,
        EDITS: (),
        AS_READ: tuple(first[pair] for pair in sorted(first)),
        EXCLUDED: tuple(sorted({*project[EXCLUDED]} - (edits.keys() & project[KEPT]))),
        CORRECTIONS: corrected(project[CORRECTIONS]),
        PLACE: replace(project[PLACE], cell=None),
    }
    if gold := project[GOLD]:
        inputs[GOLD] = as_gold(corrected(as_corrections(gold)))
    if other := project[COMPARED]:
        rows = np.flatnonzero(np.isin(other.pairs, list(edits))).tolist()
        changes = {row: carried(int(other.pairs[row]), tuple(other.links[row])) for row in rows}
        inputs[COMPARED] = replace(other, links=other.links.replaced(changes))
    return Project(new, inputs, project.outdated_work(), project.files)


def _successors(old: list[str], new: list[str]) -> list[range]:
    """Gives the places of the words that stand for each old word: itself, its replacements, or none."""
    places = []
    for _, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        places += [range(c + n, c + n + 1) if b - a == d - c else range(c, d) for n in range(b - a)]
    return places
