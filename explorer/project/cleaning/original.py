"""The files that a corpus came from, which are needed to write it back in their format.

They may hold far more than was read, such as hidden sheets, and people share projects. So a saved project
only names them, and their copies go on a shelf: a folder on the user's own computer. It is never
pruned, since nothing can tell that no project, on any disk, still names a copy.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_data_path

from explorer.engine.arrays import Int64
from explorer.engine.checks.faults import PluralForm
from explorer.engine.errors import InputError
from explorer.formats.corpus.findings import ReadOptions
from explorer.formats.text import File, VirtualFile, held_bytes, located, unpacking
from explorer.formats.writing import replacing
from explorer.project.state import Input, Project


@dataclass(frozen=True, eq=False)
class FileCopy:
    name: str
    digest: str  # SHA-256, by which the shelf knows it
    data: NDArray[np.uint8] | None = None  # (bytes,) unless it is on the shelf
    path: str = ""  # where it was read

    @staticmethod
    def of(path: File) -> "FileCopy":
        with unpacking(path):
            data = np.frombuffer(held_bytes(path, (file := located(path)).open("rb")), np.uint8)
        where = str(file.resolve()) if isinstance(file, Path) and file.is_file() else ""
        return FileCopy(file.name, sha256(data.data).hexdigest(), data, where)

    def from_shelf(self) -> "FileCopy":
        """Fills in the data and the path, if this computer has them."""
        kept, note = _on_shelf(self.digest), _on_shelf(self.digest, ".path")
        if self.data is not None or not kept.is_file() or (found := FileCopy.of(kept)).digest != self.digest:
            return self
        return replace(self, data=found.data, path=note.read_text("utf-8") if note.is_file() else "")

    def shelved(self) -> "FileCopy":
        """Puts the data and the path on the shelf, and gives what a project file may hold."""
        if self.data is not None:
            (kept := _on_shelf(self.digest)).parent.mkdir(0o700, parents=True, exist_ok=True)
            if not kept.is_file():
                with replacing(kept) as draft:
                    draft.write_bytes(self.data.data)
            if self.path:
                _on_shelf(self.digest, ".path").write_text(self.path, "utf-8", "replace")
        return FileCopy(self.name, self.digest)

    def note_cleaned(self, data: bytes) -> None:
        """Remembers a version that we wrote, so that it is not later taken for the user's own change."""
        with suppress(OSError):
            (note := _on_shelf(self.digest, ".cleaned")).parent.mkdir(0o700, parents=True, exist_ok=True)
            with note.open("a") as notes:
                notes.write(f"{sha256(data).hexdigest()}\n")

    def was_cleaned_to(self, other: "FileCopy") -> bool:
        return (note := _on_shelf(self.digest, ".cleaned")).is_file() and other.digest in note.read_text()


def _on_shelf(digest: str, suffix: str = "") -> Path:
    name = "".join(filter(str.isalnum, digest))  # It comes from a file that anyone may have written.
    return user_data_path("alignment-explorer", appauthor=False) / "originals" / f"_{name}{suffix}"


@dataclass(frozen=True, eq=False)
class Original:
    files: tuple[FileCopy, ...]
    options: ReadOptions
    rows: Int64  # (pairs,) each pair's place among the files' own, of which a corpus may be a part
    awaiting: Int64  # the corpus's pairs in which an empty side is no fault
    is_escaped: bool  # as Moses would, unlike the corpus's lines
    plural_forms: tuple[PluralForm, ...] = ()


ORIGINAL: Input[Original | None] = Input("original", Original | None, None)


def without_copies(project: Project) -> Project:
    """Shelves the original files, so that the project can be saved."""
    if not (original := project[ORIGINAL]):
        return project
    return project.with_input(ORIGINAL, replace(original, files=tuple(f.shelved() for f in original.files)))


def missing_files(project: Project) -> list[str]:
    """Names the original files that are not on this computer's shelf, as in someone else's project."""
    files = original.files if (original := project[ORIGINAL]) else ()
    return [file.name for file in files if file.data is None and not _on_shelf(file.digest).is_file()]


def with_files(project: Project, paths: Sequence[Path]) -> Project:
    """Notes where the user says that the original files are."""
    original = project[ORIGINAL]
    assert original
    if len(paths) != len(original.files):
        raise InputError(f"Choose {' and '.join(file.name for file in original.files)}.")
    by_name = {path.name: path for path in paths}
    files = (replace(f, path=str(by_name.get(f.name, p))) for f, p in zip(original.files, paths, strict=True))
    return project.with_input(ORIGINAL, replace(original, files=tuple(files)))


def readable(copies: Sequence[FileCopy], labels: Sequence[object] = ()) -> list[VirtualFile]:
    """Opens the copies. Their labels, which messages show, are never the same."""
    names = [str(label) for label in labels] or [copy.name for copy in copies]
    if len(set(names)) < len(names):
        names = [f"{role}/{name}" for role, name in zip(("first", "second"), names, strict=False)]
    return [VirtualFile.of(c.name, np.asarray(c.data).tobytes(), names[n]) for n, c in enumerate(copies)]
