"""The members of an archive: arrays, large arrays, and lists of strings. A name's suffix says which."""

import io
import json
import shutil
import sys
import threading
import zipfile
from contextlib import nullcontext, suppress
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ARRAY, _PLANES, _STRINGS, _PACKED = ".npy", ".planes", ".jsonl", ".zst"
_LARGE = 1 << 18  # bytes
_WORTH_A_FILE, _SPARE = 4e6, 5e9  # bytes
_BYTES_A_BLOCK = 1 << 18  # part of the format
_WIDEST_ROW = 32  # bytes; this too
_BYTES_A_READ = 1 << 21  # With less, threads would spend their time in passing the GIL to and fro.
_STRINGS_A_BLOCK = 20_000
_PARSING = threading.Lock()  # numpy reads a header with Python's parser, which two threads can derail
_DTYPES = {np.dtype(letter).str for letter in "?bBhHiIqQfd"}


def suffix_for(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return _PLANES + _PACKED if value.nbytes > _LARGE else _ARRAY
    return _STRINGS + _PACKED if len(value) > _STRINGS_A_BLOCK else _STRINGS


def encode_member(name: str, value: Any) -> memoryview:
    encoded = io.BytesIO()
    with zstd.ZstdFile(encoded, "w", level=1) if name.endswith(_PACKED) else nullcontext(encoded) as file:
        if _PLANES in name:
            _write_planes(file, value)
        elif _ARRAY in name:
            np.lib.format.write_array(file, value, allow_pickle=False)
        else:  # In blocks, because the JSON encoder keeps other threads waiting.
            for start in range(0, len(value), _STRINGS_A_BLOCK):
                file.write(json.dumps(value[start : start + _STRINGS_A_BLOCK]).encode() + b"\n")
    return encoded.getbuffer()


def write_member(zip_: zipfile.ZipFile, name: str, encoded: memoryview) -> None:
    # Level 1 is several times faster than the default, and nearly as small.
    method = zipfile.ZIP_STORED if name.endswith(_PACKED) else zipfile.ZIP_DEFLATED
    zip_.writestr(name, encoded, method, compresslevel=1)


def read_member(zip_: zipfile.ZipFile, name: str, on_disk: bool = False) -> Any:
    """Reads an array or strings. With `on_disk`, a large array takes memory only where it is used."""
    with zip_.open(name) as member:
        file: Any = member
        if name.endswith(_PACKED):
            file = zstd.ZstdFile(io.BufferedReader(file, _BYTES_A_READ))
        try:
            if _PLANES in name:
                value: Any = _read_planes(file, on_disk)
            elif _ARRAY in name:
                with _PARSING:
                    value = np.lib.format.read_array(file, allow_pickle=False)
            else:
                lines = io.TextIOWrapper(file, "utf-8", newline="\n")
                value = [string for block in lines for string in json.loads(block)]
        except zstd.ZstdError as error:
            raise zipfile.BadZipFile from error
        read_to_the_end(member)
    return value


def read_to_the_end(file: IO[bytes]) -> None:
    """That is where the zip compares a member's checksum."""
    while file.read(_BYTES_A_READ):
        pass


def _write_planes(file: io.BufferedIOBase, array: NDArray[Any]) -> None:
    """Writes a block's first bytes of each row, then its second bytes, and so on. Those are more alike."""
    file.write(json.dumps({"dtype": array.dtype.str, "shape": array.shape}).encode() + b"\n")
    for planes in _planes_of(np.ascontiguousarray(array)):
        for plane in chain.from_iterable(planes):
            file.write(plane.copy().data)
            file.flush()  # Each plane gets its own code, or none if it is noise.


def _read_planes(file: IO[bytes], on_disk: bool) -> NDArray[Any]:
    def unpack(planes: NDArray[np.uint8]) -> NDArray[np.uint8]:
        read = np.frombuffer(file.read(planes.size), np.uint8).reshape(planes.shape)
        return np.positive(read, planes, order="C")  # It copies along the planes, where `=` would go across.

    header = json.loads(file.readline(1000))
    if header["dtype"] not in _DTYPES:
        raise zipfile.BadZipFile
    array = np.empty(header["shape"], header["dtype"])  # It takes no memory until it is filled.
    if on_disk and array.nbytes > _WORTH_A_FILE and (copy := _scratch_file(array.nbytes)):
        with copy:
            copy.writelines(unpack(np.empty_like(planes)).mT.data for planes in _planes_of(array))
            copy.flush()
            return np.asarray(np.memmap(copy, array.dtype, "c", shape=array.shape))
    for planes in _planes_of(array):
        unpack(planes)
    return array


def _scratch_file(size: int) -> IO[bytes] | None:
    """Makes a file with no name, if there is ample room. The folder for temporary files may be in memory."""
    with suppress(OSError):
        folder = user_cache_path("alignment-explorer", appauthor=False, ensure_exists=True)
        if shutil.disk_usage(folder).free > 4 * size + _SPARE:  # Other threads are filling theirs.
            return TemporaryFile(dir=folder)
    return None


def _planes_of(array: NDArray[Any]) -> list[NDArray[np.uint8]]:
    """Views an array as runs of (blocks, bytes, rows). Where rows are wide, each number counts as one."""
    width = array[0].nbytes if array[0].nbytes <= _WIDEST_ROW else array.itemsize
    rows, step = array.reshape(-1).view(np.uint8).reshape(-1, width), _BYTES_A_BLOCK // width
    whole, rest = np.split(rows, [len(rows) - len(rows) % step])
    blocks, run = whole.reshape(-1, step, width).mT, _BYTES_A_READ // _BYTES_A_BLOCK
    return [*np.split(blocks, range(run, len(blocks), run)), rest[None].mT]
