"""A copy of the user's work, for after a crash. Products that can be built again are left out.

Each value has its own file, so that a correction does not write the corpus again.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

from explorer.engine.steps import Steps
from explorer.formats.stored.archive import read_archive, write_archive
from explorer.formats.stored.identity import stamp_of
from explorer.formats.stored.schema import RECOVERY, ArchiveKind
from explorer.formats.stored.schema.pairing import PAIRING
from explorer.project.file import open_project, out_of_date
from explorer.project.pairing import Decisions, Documents
from explorer.project.state import Project
from explorer.project.storage.assembly import assemble, stored_types

# The file that is written last, whose presence says that a copy is complete.
OF_PROJECT, OF_PAIRING = "corpus.kept", "documents.kept"
_PAIRING = ArchiveKind("recovery file", PAIRING)


class PairingWork(NamedTuple):
    documents: Documents
    uses_encoder: bool
    decisions: Decisions


@dataclass(frozen=True)
class HomeFile:
    """The file that the work belongs to."""

    path: str
    stamp: str  # of the file as the window knew it
    products: tuple[str, ...]  # the project's products that the file holds too


def home_of(project: Project, path: Path, saved: Project | None) -> HomeFile:
    lasting = (stage for stage in project.products if not stage.derived)
    shared = tuple(stage.name for stage in lasting if saved and saved.get(stage) is project[stage])
    return HomeFile(str(path), project.files.get(path, ""), shared)


def keep_work(project: Project, home: HomeFile | None, kept: Project | None, folder: Path) -> Steps[Project]:
    """Writes what differs from `kept`, the project that the folder already holds, with the same corpus."""

    def write(name: str, values: Mapping[str, Any]) -> Steps[None]:
        return write_archive(folder / f"{name}.kept", RECOVERY, values)

    folder.mkdir(parents=True, exist_ok=True)
    # If the crash comes between two files, no product may pass for current.
    everything = tuple(stage.name for stage in project.products)
    yield from write("state", {"home": home, "out_of_date": everything})
    for slot, value in project.inputs.items():
        if not kept or kept[slot] is not value:
            yield from write(slot.name, {slot.name: value})
    for stage, built in project.products.items():
        if not stage.is_work(built.product):
            (folder / f"{stage.name}.kept").unlink(missing_ok=True)
        elif not kept or kept.get(stage) is not built.product:
            yield from write(stage.name, {stage.name: built.product})
    yield from write("state", {"home": home, "out_of_date": out_of_date(project)})
    if not kept:
        yield from write("corpus", {"corpus": project.corpus})
    return project


def keep_pairing(work: PairingWork, kept: PairingWork | None, folder: Path) -> Steps[PairingWork]:
    """Writes what differs from `kept`, which is of the same documents."""
    folder.mkdir(parents=True, exist_ok=True)
    values = {"decisions": work.decisions, "uses_encoder": work.uses_encoder}
    yield from write_archive(folder / "decisions.kept", _PAIRING, values)
    if not kept:
        yield from write_archive(folder / OF_PAIRING, _PAIRING, {"documents": work.documents})
    return work


def recover_pairing(folder: Path) -> Steps[PairingWork]:
    values: dict[str, Any] = {}
    for name in ("decisions.kept", OF_PAIRING):
        values |= yield from read_archive(folder / name, _PAIRING, get_type_hints(PairingWork))
    return PairingWork(**values)


def recover(folder: Path) -> Steps[tuple[Project, Path | None]]:
    """Reads the work and the name of its file. If that has not changed since, its models are taken too."""
    values: dict[str, Any] = {}
    for kept in sorted(folder.glob("[!.]*.kept")):  # Names that begin with a dot are unfinished drafts.
        values |= yield from read_archive(kept, RECOVERY, stored_types() | {"home": HomeFile | None})
    if (home := values.get("home")) is None:
        return assemble(values), None
    path = Path(home.path)
    if stamp_of(path) == home.stamp != "":
        saved = yield from open_project(path, as_saved=True)
        at_home = {stage.name: saved[stage] for stage in saved.products if stage.name in home.products}
        values = at_home | values
    return replace(assemble(values), files={path: home.stamp}), path
