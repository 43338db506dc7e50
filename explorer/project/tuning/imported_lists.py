"""Another decoder's n-best list is tuned on as it is, with its references and no trained system."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from explorer.engine.corpus.sampling import looks_tokenized
from explorer.engine.decoding.features import Feature
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.engine.tuning.loop import Tuner
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.engine.tuning.pool import merge
from explorer.engine.tuning.rescoring import rescore
from explorer.engine.tuning.run import Round, Run
from explorer.formats.moses.escaping import readable
from explorer.formats.moses.nbest import NBestFile, read_nbest
from explorer.formats.text import read_lines
from explorer.project.state import Input, Project, Stage
from explorer.project.tuning import ANOTHER_DECODER, IMPORTED_SETTINGS, METRIC, Tuning


@dataclass(frozen=True, eq=False)
class ImportedLists:
    name: str
    file: NBestFile
    references: list[list[str]]  # (references, sentences)
    tokenized: bool

    def scorer(self, metric: Metric) -> Scorer:
        return Scorer(metric, self.references, self.tokenized)


def import_lists(
    path: Path, references: Sequence[Path], tokenized: bool | None = None
) -> Steps[ImportedLists]:
    """Reads both. Unless told, it takes them for tokens only if all of them look so."""
    file = yield from read_nbest(path)
    firsts = file.lists.firsts
    lines = [read_references(reference, len(firsts), path.name) for reference in references]
    if tokenized is None:
        tokenized = looks_tokenized(firsts, *lines)
    return ImportedLists(path.name, file, lines, tokenized)


def read_references(path: Path, sentences: int, owner: str) -> list[str]:
    lines = readable(read_lines(path))
    while len(lines) > sentences and not lines[-1].strip():
        lines.pop()
    if len(lines) != sentences:
        raise InputError(f"{path}: has {len(lines):,} references, but {owner} has {sentences:,} sentences.")
    if not any(map(str.strip, lines)):
        raise InputError(f"{path}: has no text.")
    return lines


def _build(project: Project) -> Steps[Tuning]:
    imported, earlier = project[IMPORTED], project.get(IMPORTED_TUNING)
    assert imported is not None
    file, scorer = imported.file, imported.scorer(project[METRIC])
    weights = zip(file.names, file.weights.tolist(), strict=True)
    features = tuple(Feature(*each, "A feature of the imported n-best list.") for each in weights)
    pool = yield from merge(None, file.lists, scorer)
    runs = [Run(pool, (Round(None, file.weights, pool.at(file.weights).score, None, pool.sizes),))]
    if earlier and earlier.features == features and earlier.run.pool.has_same_candidates(pool):
        tuner = Tuner(None, scorer, project[IMPORTED_SETTINGS], earlier.locked(project))
        runs = yield from rescore(earlier.runs, tuner)
    return Tuning(ANOTHER_DECODER, features, [], scorer, *runs)


IMPORTED: Input[ImportedLists | None] = Input("imported_lists", ImportedLists | None, None)
_TITLE = "scores of the imported list"
IMPORTED_TUNING: Stage[Tuning] = Stage(
    "imported_tuning", Tuning, _TITLE, lambda project: (IMPORTED, METRIC), _build, is_work=Tuning.has_rounds
)
