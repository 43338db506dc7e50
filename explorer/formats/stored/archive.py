"""Typed values in one zip: JSON for their structure, and members for their arrays. Never pickle.

What is read is copied and checked, and the file is then closed. If the file itself were mapped, it could not
be replaced on Windows, and a change to it would crash its readers or alter their arrays.
"""

import json
import zipfile
from collections.abc import Iterator, Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, get_origin

import cattrs
import numpy as np

from explorer.engine.errors import InputError
from explorer.engine.parallel import in_parallel
from explorer.engine.steps import Progress, Steps
from explorer.formats.stored.field_types import Json, Members
from explorer.formats.stored.identity import DAMAGE, INDEX
from explorer.formats.stored.members import encode_member, read_member, read_to_the_end, write_member
from explorer.formats.stored.schema import VERSION, ArchiveKind
from explorer.formats.writing import Put, put_sparing_projects, replacing

_THREADS = 3


def write_archive(
    path: Path, kind: ArchiveKind, values: Mapping[str, Any], put: Put = put_sparing_projects
) -> Steps[None]:
    if path.is_char_device():  # /dev/null pretends to seek, which zipfile cannot survive.
        raise InputError(f"{path}: cannot be written: it is a device, and a {kind.name} needs a file.")
    members = Members(VERSION)
    plain = kind.values.dump(values, members)

    index = json.dumps({"kind": kind.name, "version": VERSION, "values": plain})
    encoding = in_parallel(lambda member: encode_member(*member), members.by_name.items(), _THREADS)
    with replacing(path, put) as draft, zipfile.ZipFile(draft, "w") as zip_, closing(encoding):
        write_member(zip_, INDEX, memoryview(index.encode()))
        for done, (name, encoded) in enumerate(zip(members.by_name, encoding, strict=True)):
            yield Progress("Saving", done / len(members.by_name))
            write_member(zip_, name, encoded)


def read_archive(path: Path, kind: ArchiveKind, types: Mapping[str, Any]) -> Steps[dict[str, Any]]:
    """Each stored value, as an instance of the type that `types` has under its name."""
    with ArchiveReader(path, kind, types) as archive:
        return (yield from archive.read(archive.names))


class ArchiveReader:
    """Reads some values, which may say which others are needed."""

    def __init__(self, path: Path, kind: ArchiveKind, types: Mapping[str, Any]) -> None:
        self._path, self._kind, self._types = path, kind, types

    def __enter__(self) -> "ArchiveReader":
        path, kind = self._path, self._kind
        try:
            file = path.open("rb")
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
        with ExitStack() as opened, self._noticing_damage():
            self._zip = opened.enter_context(zipfile.ZipFile(opened.enter_context(file)))
            if any(member.compress_type > zipfile.ZIP_DEFLATED for member in self._zip.infolist()):
                raise zipfile.BadZipFile  # Each other method would fail with an error of its own.
            index = json.loads(self._zip.read(INDEX))
            if index["kind"] != kind.name:
                raise InputError(f"{path}: holds a saved {index['kind']}, not a {kind.name}.")
            if index["version"] > VERSION:
                raise InputError(
                    f"{path}: was saved by a newer Alignment Explorer (format {index['version']}; "
                    f"this one reads up to {VERSION}). Upgrade to open it."
                )
            self._unread = set(self._zip.namelist()) - {INDEX}
            self._members = Members(index["version"], dict.fromkeys(self._unread))
            self._stored = kind.values.migrated(index["values"], self._members)
            self.names = set(self._stored.keys())
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def leave_empty(self, *keys: str) -> None:
        """Has the list of strings that these keys lead to read as empty. Its member is still checked."""
        with self._noticing_damage():
            reduce(getitem, keys[:-1], self._stored)[keys[-1]] = self._members.add([])

    def read(self, names: Set[str], last: bool = True, on_disk: bool = False) -> Steps[dict[str, Any]]:
        """The last reading also checks the members that were not needed, so that no damage is missed."""
        with self._noticing_damage():
            stored = {name: self._stored[name] for name in sorted(names)}
            needed = self._unread & set(_strings_in(stored))
            yield from self._read_members(needed, self._unread - needed if last else set(), on_disk)
            fields = self._kind.values.fields
            return {
                name: _converter.structure(fields[name].type.load(value, self._members), self._types[name])
                for name, value in stored.items()
            }

    def _read_members(self, needed: Set[str], checked: Set[str], on_disk: bool) -> Steps[None]:
        def read(name: str) -> int:
            if name in needed:
                self._members.by_name[name] = read_member(self._zip, name, on_disk)
            else:
                with self._zip.open(name) as member:
                    read_to_the_end(member)
            return sizes[name]

        sizes = {name: self._zip.getinfo(name).compress_size + 1 for name in sorted(needed | checked)}
        pool = ThreadPoolExecutor(_THREADS, "reader")
        try:
            done, whole = 0, sum(sizes.values())
            for size in pool.map(read, sorted(sizes, key=sizes.__getitem__, reverse=True)):
                yield Progress("Opening", (done := done + size) / whole)
        finally:
            pool.shutdown(cancel_futures=True)
        self._unread -= sizes.keys()

    @contextmanager
    def _noticing_damage(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (*DAMAGE, cattrs.BaseValidationError) as error:
            cause = f"is damaged, or is not an Alignment Explorer {self._kind.name}."
            raise InputError(f"{self._path}: {cause}") from error


def _strings_in(stored: Json) -> Iterator[str]:
    if isinstance(stored, str):
        yield stored
    elif isinstance(stored, dict | list):
        for each in stored.values() if isinstance(stored, dict) else stored:
            yield from _strings_in(each)


def _is_member(type_: Any) -> bool:
    return type_ == list[str] or get_origin(type_) in (np.ndarray, get_origin(np.typing.NDArray[Any]))


_converter = cattrs.Converter()
_converter.register_structure_hook_func(_is_member, lambda member, _: member)  # shared, not copied
