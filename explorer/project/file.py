"""A project as one file: its corpus, its inputs, and the products that are slow to build."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.formats.stored.archive import ArchiveReader, write_archive
from explorer.formats.stored.identity import stamp_of
from explorer.formats.stored.schema import PROJECT
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.cleaning.edits import with_edits_applied
from explorer.project.cleaning.original import without_copies
from explorer.project.state import Input, Project, Stage, Status
from explorer.project.storage.assembly import assemble, products_in, stored_types
from explorer.project.storage.slots import SLOTS

SUFFIX = ".alignment"
_LARGE = 300e6  # bytes of file, beyond which the products stay on disk until they are used


class SavedBeside(InputError):
    """Another writer changed the file meanwhile, so the project went to `copy`, and both are kept."""

    def __init__(self, path: Path, copy: Path) -> None:
        self.copy = copy
        super().__init__(
            f"{path}: was changed by another program meanwhile, and is left as it is. "
            f"This work was saved beside it, as {copy.name}."
        )


def save_project(project: Project, path: Path) -> Steps[None]:
    """Never writes over a change that was made since this project last read or wrote the file."""

    def put(draft: Path, target: Path) -> None:
        stamp, found = stamp_of(draft), stamp_of(target)
        place = _free_name(target) if found and found != project.files.get(target, found) else target
        draft.replace(place)
        project.files[place] = stamp
        if place != target:
            raise SavedBeside(path, place)

    project = without_copies(project)
    assert {*project.inputs} <= {*SLOTS.values()}, "an input is missing from the schema"
    stages = [stage for stage in project.products if not stage.derived or _worth_keeping(project, stage)]
    values: dict[str, Any] = {
        "corpus": project.corpus,
        "out_of_date": out_of_date(project),
        # Defaults too, so that a later release's defaults cannot pass for what the products were built from.
        **{name: project[slot] for name, slot in SLOTS.items() if isinstance(slot, Input)},
        **{stage.name: project[stage] for stage in stages},
    }
    yield from write_archive(path, PROJECT, values, put)


def _worth_keeping(project: Project, derived: Stage[Any]) -> bool:
    """The schema lists those that take long enough to be noticed at every start."""
    return derived.name in PROJECT.values.fields and project.status(derived) is Status.READY


def open_project(path: Path, as_saved: bool = False) -> Steps[Project]:
    """Reads a project, and takes its edited pairs in if it must be trained again, unless `as_saved`."""
    files = as_found(path)  # Before reading, so that a change in between cannot pass for seen.
    with ArchiveReader(path, PROJECT, stored_types()) as archive:
        products = products_in(archive)
        values = yield from archive.read(archive.names - products | {"corpus"}, last=False)
        values |= yield from archive.read(products, on_disk=path.stat().st_size > _LARGE)
    project = replace(assemble(values), files=files)
    return project if as_saved or project.status(ALIGNMENT) is Status.READY else with_edits_applied(project)


def as_found(path: Path) -> dict[Path, str]:
    """Records the file's present version, so that a later save can tell if another program changed it."""
    return {path.resolve(): stamp_of(path)}


def out_of_date(project: Project) -> tuple[str, ...]:
    return tuple(stage.name for stage in project.out_of_date)


def _free_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.conflict-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not name.exists())
