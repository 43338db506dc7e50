"""Tells the files that are not text by their content, and reads and rewrites archives."""

import io
import tarfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial
from itertools import islice
from typing import IO, Any, Literal
from zipfile import BadZipFile, ZipFile

from explorer.engine.errors import InputError
from explorer.formats.text import File, VirtualFile, first_bytes, held_bytes, unpacked

MAX_MEMBERS = 100_000
ZIP = b"PK\3\4", b"PK\5\6"  # how one begins
PAIR_FIRST = (
    "If you have a document and its translation, pair their sentences first "
    "(on the command line, with `pair`)."
)


def packaging_of(path: File) -> Literal["text", "zip", "tar", "xlsx", "ods", "parquet"]:
    if (head := first_bytes(path)).startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{path}: is an old Office file, or one with a password. Save it as xlsx, with no password."
        )
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if not head.startswith(ZIP):
        return "tar" if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head else "text"
    with opened_archive(path) as archive:
        if "xl/workbook.xml" in (names := archive.namelist()):
            return "xlsx"
        if "mimetype" in names and b"opendocument.spreadsheet" in archive.open("mimetype").read(100):
            return "ods"
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError(f"{path}: is an office document, and not an xlsx or ods spreadsheet. {PAIR_FIRST}")
    return "zip"


def is_workbook(path: File) -> bool:
    return packaging_of(path) in ("xlsx", "ods")


def members_of(path: File) -> dict[str, VirtualFile]:
    """Lists an archive's files by their paths in it. Nothing is unpacked to the disk."""
    with opened_archive(path) as archive:
        if isinstance(archive, ZipFile):
            entries = [(entry.filename, entry.file_size, entry) for entry in archive.infolist()]
            if any(entry.flag_bits & 0x41 for entry in archive.infolist()):
                advice = "Unpack it, and open the files that it holds."
                raise InputError(f"{path}: is protected by a password. {advice}")
        elif len(listed := list(islice(archive, MAX_MEMBERS + 1))) > MAX_MEMBERS:
            raise InputError(f"{path}: holds more than the limit of {MAX_MEMBERS:,} files.")
        else:
            entries = [(entry.name, entry.size, entry) for entry in listed if entry.isfile()]
    return {
        name: VirtualFile(f"{path}/{name}", short, size, partial(_opened_member, path, entry))
        for name, size, entry in entries
        if (short := name.rpartition("/")[2])
    }


def with_members(path: File, contents: Mapping[str, bytes | None]) -> bytes:
    """Gives an archive with new contents for some of its files. In a zip, None leaves one out."""
    written = io.BytesIO()
    with opened_archive(path) as old:
        if isinstance(old, ZipFile):
            with ZipFile(written, "w") as new:
                for entry in old.infolist():
                    name = entry.filename
                    data = contents[name] if name in contents else held_bytes(path, old.open(entry))
                    if data is not None:
                        new.writestr(copy(entry), data)
        else:
            with tarfile.open(fileobj=written, mode="w") as tar:
                for member in map(copy, old):
                    file = old.extractfile(member) if member.isfile() else None
                    if file and (data := contents.get(member.name)) is not None:
                        file, member.size = io.BytesIO(data), len(data)
                    tar.addfile(member, file)
    return written.getvalue()


@contextmanager
def opened_archive(path: File) -> Iterator[Any]:
    """Opens a ZipFile, or else a TarFile."""
    is_zip = first_bytes(path).startswith(ZIP)
    with unpacked(path) as file:
        try:
            archive = ZipFile(file) if is_zip else tarfile.TarFile(fileobj=file)
        except ValueError as error:
            raise BadZipFile(error) from error
        with archive:
            yield archive


@contextmanager
def _opened_member(path: File, entry: Any, mode: str) -> Iterator[IO[bytes]]:
    """Opens the archive afresh, since two files that are read side by side cannot share one stream."""
    with opened_archive(path) as archive:
        yield archive.open(entry) if isinstance(archive, ZipFile) else archive.extractfile(entry)
