"""Tells the files that are not text by their content, and reads and rewrites archives."""

import io
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import IO, Any, Literal

from explorer.engine.errors import InputError
from explorer.formats.text import File, VirtualFile, first_bytes, held_bytes, unpacked

MAX_MEMBERS = 100_000
OLD_OFFICE, ZIP = b"\xd0\xcf\x11\xe0", (b"PK\3\4", b"PK\5\6")  # how such files begin


class OutOfStep(InputError):
    """Two files are not line-aligned, though they may be a document and its translation."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause} If you have a document and its translation, pair their sentences first "
            "(on the command line, with `pair`)."
        )


def packaging_of(path: File) -> Literal["text", "zip", "tar", "xlsx", "ods", "parquet"]:
    if (head := first_bytes(path)).startswith(OLD_OFFICE):
        raise InputError(
            f"{path}: is an old Office file, or one with a password. Save it as xlsx, with no password."
        )
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if not head.startswith(ZIP):
        return "tar" if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head else "text"
    with opened_zip(path) as archive:
        if "xl/workbook.xml" in (names := archive.namelist()):
            return "xlsx"
        if "mimetype" in names and b"opendocument.spreadsheet" in archive.open("mimetype").read(100):
            return "ods"
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise OutOfStep(f"{path}: is an office document, and not an xlsx or ods spreadsheet.")
    return "zip"


def is_workbook(path: File) -> bool:
    return packaging_of(path) in ("xlsx", "ods")


def members_of(path: File) -> dict[str, VirtualFile]:
    """Lists an archive's files by their paths in it. Nothing is unpacked to the disk."""
    members = {}
    for name, size, entry in _entries(path):
        if short := name.rpartition("/")[2]:
            members[name] = VirtualFile(f"{path}/{name}", short, size, partial(_opened_member, path, entry))
    return members


def with_members(path: File, contents: Mapping[str, bytes | None]) -> bytes:
    """Gives an archive with new contents for some of its files. In a zip, None leaves one out."""
    written = io.BytesIO()
    if first_bytes(path).startswith(ZIP):
        with opened_zip(path) as old, zipfile.ZipFile(written, "w") as new:
            for entry in old.infolist():
                name = entry.filename
                data = contents[name] if name in contents else held_bytes(path, old.open(entry))
                if data is not None:
                    new.writestr(copy(entry), data)
    else:
        with _opened_tar(path) as tar, tarfile.open(fileobj=written, mode="w") as new_tar:
            for member in map(copy, tar):
                file = tar.extractfile(member) if member.isfile() else None
                if file and (data := contents.get(member.name)) is not None:
                    file, member.size = io.BytesIO(data), len(data)
                new_tar.addfile(member, file)
    return written.getvalue()


@contextmanager
def opened_zip(path: File) -> Iterator[zipfile.ZipFile]:
    with unpacked(path) as file:
        try:
            archive = zipfile.ZipFile(file)
        except ValueError as error:
            raise zipfile.BadZipFile(error) from error
        with archive:
            yield archive


@contextmanager
def _opened_tar(path: File) -> Iterator[tarfile.TarFile]:
    with unpacked(path) as file, tarfile.open(fileobj=file, mode="r:") as tar:
        yield tar


def _entries(path: File) -> Iterator[tuple[str, int, Any]]:
    """Yields the name and the size of each file in an archive, and its entry."""
    if first_bytes(path).startswith(ZIP):
        with opened_zip(path) as archive:
            for entry in archive.infolist():
                if entry.flag_bits & 0x41:
                    advice = "Unpack it, and open the files that it holds."
                    raise InputError(f"{path}: is protected by a password. {advice}")
                yield entry.filename, entry.file_size, entry
        return
    with _opened_tar(path) as tar:
        for count, member in enumerate(tar):
            if count == MAX_MEMBERS:
                raise InputError(f"{path}: holds more than the limit of {MAX_MEMBERS:,} files.")
            if member.isfile():
                yield member.name, member.size, member


@contextmanager
def _opened_member(path: File, entry: Any) -> Iterator[IO[bytes]]:
    """Opens the archive afresh, since two files that are read side by side cannot share one stream."""
    archive: Any
    is_zip = isinstance(entry, zipfile.ZipInfo)
    with opened_zip(path) if is_zip else _opened_tar(path) as archive:
        yield archive.open(entry) if is_zip else archive.extractfile(entry)
