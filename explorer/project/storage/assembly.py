"""Makes a project of stored values: all of them, or only those that one stage needs."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.steps import Steps
from explorer.formats.stored.archive import ArchiveReader
from explorer.formats.stored.schema import PROJECT
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.state import DECLARED, Built, Input, Project, Stage, Status


def stored_types() -> dict[str, Any]:
    return {"corpus": Corpus, "out_of_date": tuple[str, ...]} | {n: slot.type for n, slot in DECLARED.items()}


def products_in(archive: ArchiveReader) -> set[str]:
    return {name for name in archive.names if isinstance(DECLARED.get(name), Stage)}


def assemble(values: dict[str, Any]) -> Project:
    stored = {DECLARED[name]: values[name] for name in sorted(values.keys() & DECLARED)}
    project = Project(values["corpus"], {s: value for s, value in stored.items() if isinstance(s, Input)})
    for stage, product in stored.items():
        if isinstance(stage, Stage):
            stale = stage.name in values.get("out_of_date", ())
            product = None if product is None else stage.opened(project, product)
            project = project.with_built(Built(stage, product, None if stale else project.basis(stage)))
    return project


def open_for(stage: Stage[Any], path: Path, lines: bool = True) -> Steps[Project]:
    """Reads what building a stage needs, and little else. The result is for reading: a save would go beside.

    Its inputs are those that the program has imported by now. Without `lines`, its corpus has only tokens.
    """
    project = yield from _read_part(stage, path, lines)
    if project is None:
        from explorer.project.file import open_project  # It imports most of the engine.

        project = yield from open_project(path)
    return replace(project, files={path.resolve(): "read in part"})


def _read_part(stage: Stage[Any], path: Path, lines: bool) -> Steps[Project | None]:
    """Gives None if something must be trained, which needs all of the project, with its edits taken in."""
    with ArchiveReader(path, PROJECT, types := {"edits": list[Any]} | stored_types()) as archive:
        for side in () if lines else ("source", "target"):
            archive.leave_empty("corpus", side, "lines")
        products = products_in(archive)
        values = yield from archive.read((archive.names & types.keys()) - products | {"corpus"}, last=False)
        outline = assemble(values | dict.fromkeys(products))
        to_build = outline.to_build(stage)
        takes_edits_in = values.get("edits") and outline.status(ALIGNMENT) is not Status.READY
        if takes_edits_in or not all(each.derived for each in to_build):
            return None
        needed = {stage.name, *(slot.name for each in to_build for slot in (each, *each.needs(outline)))}
        return assemble(values | (yield from archive.read(products & needed)))
