"""The one path from a user's bytes to text: unpack, decode, cut into lines, compose accents."""

import codecs
import io
import re
import shutil
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, repeat
from pathlib import Path
from tarfile import TarError
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple, cast
from zipfile import BadZipFile

from xopen import xopen

from explorer.engine.errors import InputError

MAX_LINE = 10_000_000  # characters
MAX_SIZE = 4_000_000_000  # of text that is held in memory, by `held_size`; streams have no limit
MAX_HELD = 2_000_000_000  # bytes of standard input, or of a file that is to be written back
_MAX_MARKS = 1000  # on one letter: putting them in order takes quadratic time
_CHUNK = 1 << 20
_HEAD = 2 * _CHUNK  # bytes of a pipe: more than any compression needs to give its first
_DECLARATION = re.compile(
    r"""(?:Content-Type: *text/plain; *charset=|\A<\?xml[^>]* encoding=["'])([\w-]{2,20})""", re.IGNORECASE
)
COMPRESSION = re.compile(r"\.t?(gz|bz2|xz|zst)$", re.IGNORECASE)
STANDARD_INPUT, _INPUT_NAME = Path("-"), "Standard input"


@dataclass(frozen=True)
class VirtualFile:
    """A file that has no path of its own, because it is in an archive or in memory."""

    label: str  # for messages
    name: str
    size: int
    open: Callable[[str], AbstractContextManager[IO[bytes]]]

    @staticmethod
    def of(name: str, data: bytes, label: str = "") -> "VirtualFile":
        return VirtualFile(label or name, name, len(data), lambda _: io.BytesIO(data))

    def __str__(self) -> str:
        return self.label


File = Path | VirtualFile
_PIPED = VirtualFile(_INPUT_NAME, _INPUT_NAME, 0, lambda _: nullcontext(sys.stdin.buffer))  # read only once


class Chunk(NamedTuple):
    """A piece of a file's text."""

    text: str  # may begin and end within a line
    fraction: float = 0.0  # of the file that has been read; 0 for a pipe
    encoding: str = ""


class LineBlock(NamedTuple):
    """Consecutive whole lines of a file."""

    lines: list[str]
    first: int  # the number of lines[0], counting from 1
    fraction: float


def line_error(path: object, number: int, cause: str) -> InputError:
    return InputError(f"{_INPUT_NAME if path == STANDARD_INPUT else path}, line {number}: {cause}")


def suffix_of(name: str) -> str:
    """Gives the suffix that names a file's format, which that of its compression may follow."""
    bare = COMPRESSION.sub(lambda found: ".tar" if found[0][1] in "tT" else "", name)  # as in .tgz
    return Path(bare).suffix.lower()


def read_text(path: File, encoding: str | None = None) -> str:
    """Returns the whole text, with every line ended by LF."""
    return "\n".join([*read_lines(path, encoding), ""])


def read_lines(path: File, encoding: str | None = None) -> list[str]:
    lines, size = list[str](), 0
    for block in stream_blocks(path, encoding):
        size += held_size(block.lines)
        if is_too_large(size, block.fraction, MAX_SIZE):
            raise InputError(f"{path}: is larger than the limit of {MAX_SIZE / 1e9:g} GB, unpacked.")
        lines += block.lines
    return lines


def lines_as_typed(path: File, encoding: str | None = None) -> list[str]:
    """Reads lines without composing their accents, for text that is to come out as it went in."""
    typed = "".join(chunk.text for chunk in stream_chunks(path, encoding)).replace("\r\n", "\n").split("\n")
    both = zip(read_lines(path, encoding), chain(typed, repeat("")), strict=False)
    return [own if unicodedata.normalize("NFC", own) == line else line for line, own in both]


def stream_lines(path: File, encoding: str | None = None) -> Iterator[str]:
    return chain.from_iterable(block.lines for block in stream_blocks(path, encoding))


def stream_blocks(path: File, encoding: str | None = None) -> Iterator[LineBlock]:
    return cut_lines(path, stream_chunks(path, encoding))


def stream_chunks(path: File, encoding: str | None = None) -> Iterator[Chunk]:
    path = located(path)
    with unpacking(path), path.open("rb") as packed, xopen(packed, "rb", threads=0) as file:
        size = path.stat().st_size if isinstance(path, Path) else path.size
        tell = packed.tell if size and packed.seekable() else lambda: 0
        for text, used in _decode(path, iter(partial(file.read, _CHUNK), b""), encoding):
            yield Chunk(text, min(1.0, tell() / (size or 1)), used)


def input_blocks(encoding: str | None = None) -> Iterator[list[str]]:
    """Yields the lines of standard input, as soon as they arrive."""
    with unpacking(_INPUT_NAME):
        file: Any = xopen(sys.stdin.buffer, "rb", threads=0)
        decoded = _decode(_INPUT_NAME, iter(partial(file.read1, _CHUNK), b""), encoding)
        yield from (block.lines for block in cut_lines(_INPUT_NAME, (Chunk(text) for text, _ in decoded)))


@contextmanager
def unpacked(path: File) -> Iterator[IO[bytes]]:
    """Opens a file's bytes, without their compression."""
    with unpacking(path), located(path).open("rb") as packed, xopen(packed, "rb", threads=0) as file:
        yield file


def first_bytes(path: File) -> bytes:
    """Gives enough of a file to tell its kind, or nothing of a pipe, which can be read only once."""
    if isinstance(path := located(path), Path) and not path.is_file():
        return b""
    with unpacked(path) as file:
        return file.read(512)


def held_bytes(path: File, opened: AbstractContextManager[IO[bytes]] | None = None) -> bytes:
    """Reads a file whole: unpacked, or else as it has been `opened`."""
    held = io.BytesIO()
    with unpacking(path), opened or unpacked(path) as file:
        while data := file.read(_CHUNK):
            if held.tell() + len(data) > MAX_HELD:
                raise InputError(f"{path}: is larger than the limit of {MAX_HELD / 1e9:g} GB.")
            held.write(data)
    return held.getvalue()


def located(path: File) -> File:
    """Gives standard input for `-`. It is held in memory, since most readers look at a file twice."""
    return _held_input(sys.stdin) if path == STANDARD_INPUT else path


@lru_cache(maxsize=1)
def _held_input(stream: Any) -> VirtualFile:
    return VirtualFile.of(_INPUT_NAME, held_bytes(_PIPED, nullcontext(stream.buffer)))


def rereadable(path: Path) -> File:
    """Copies a pipe to a temporary file, which goes when it is no longer used. A file stays as it is."""
    if not (is_input := path == STANDARD_INPUT) and (path.is_file() or not path.exists()):
        return path
    name, folder = _INPUT_NAME if is_input else str(path), TemporaryDirectory()
    copy, room = Path(folder.name, "input"), shutil.disk_usage(folder.name).free // 2
    with unpacking(name), (_PIPED if is_input else path).open("rb") as pipe, copy.open("wb") as file:
        while file.write(pipe.read(_CHUNK)):
            if file.tell() > room:
                raise InputError(f"{name}: would take over half the free disk in {copy.parents[1]}.")
        size = file.tell()
    # The folder lasts only as long as something mentions it.
    return VirtualFile(name, Path(name).name, size, lambda mode: Path(folder.name, "input").open(mode))


def streamed(path: File) -> File:
    """Lets standard input be read once without being held. Only its beginning can be read again."""
    if path != STANDARD_INPUT:
        return path
    head = sys.stdin.buffer.read(_HEAD)
    stream = VirtualFile(_INPUT_NAME, _INPUT_NAME, 0, lambda _: io.BufferedReader(_Resumed(head)))
    is_text = b"\0" not in first_bytes(stream)  # An archive or a workbook is read out of order.
    return stream if is_text else VirtualFile.of(_INPUT_NAME, held_bytes(stream, stream.open("rb")))


class _Resumed(io.RawIOBase):
    """Standard input, from its start again."""

    def __init__(self, head: bytes) -> None:
        self._head = io.BytesIO(head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or cast(io.BufferedReader, sys.stdin.buffer).readinto1(buffer)


def held_size(lines: list[str]) -> int:
    """Estimates the bytes that lines take in memory."""
    return sum(map(len, lines)) + 60 * len(lines)


def is_too_large(size: int, fraction: float, limit: int) -> bool:
    """Judges the whole from the part read so far, once that is a fair sample, so that a refusal is quick."""
    return size > limit * (fraction if fraction and size > limit / 40 else 1)


@contextmanager
def unpacking(path: object) -> Iterator[None]:
    """Turns the failures of opening and unpacking into a message."""
    try:
        yield
    except Exception as error:
        # Each of the decompressors that xopen may pick has an error class of its own.
        is_decompressors = type(error).__name__ in ("error", "IsalError", "LZMAError", "ZstdError")
        if is_decompressors or isinstance(error, EOFError | NotImplementedError | BadZipFile | TarError):
            raise InputError(f"{path}: is damaged or cut short: {error}.") from error
        if isinstance(error, OSError):
            raise InputError(f"{path}: cannot be read: {error.strerror or error}.") from error
        raise


def cut_lines(path: object, chunks: Iterable[Chunk]) -> Iterator[LineBlock]:
    """Cuts text into lines at LF and CRLF, or at CR in a file with no LF at all."""
    number, rest, newline, chunk = 1, "", "\n", Chunk("")
    for chunk in chunks:
        text = rest + chunk.text
        if number == 1 and len(text) > _CHUNK // 4 and "\n" not in text and text.count("\r") > 100:
            newline = "\r"
        whole, ended, rest = text.rpartition(newline)
        if len(text) > MAX_LINE and not 0 <= text.find(newline) <= MAX_LINE:
            raise line_error(path, number, f"is longer than the limit of {MAX_LINE:,} characters.")
        if ended:
            yield LineBlock(lines := _split(path, number, whole, newline), number, chunk.fraction)
            number += len(lines)
    if rest:
        lines = _split(path, number, rest.removesuffix("\r"), "\r" if number == 1 else newline)
        yield LineBlock(lines, number, chunk.fraction)


def compose(path: object, first: int, text: str) -> str:
    """Composes the accents of text that begins on line `first`."""
    if unicodedata.is_normalized("NFC", text):
        return text
    import regex

    if pile := regex.search(rf"(?<!\p{{M}})\p{{M}}{{{_MAX_MARKS + 1}}}", text):
        number = first + text.count("\n", 0, pile.start())
        raise line_error(path, number, f"has more than {_MAX_MARKS:,} accents on one letter.")
    return unicodedata.normalize("NFC", text)


def declared_encoding(text: str) -> str | None:
    """Returns the encoding that a PO header or an XML declaration names, if there is such an encoding."""
    with suppress(LookupError, ValueError):
        if (match := _DECLARATION.search(text)) and "a".encode(match[1]):
            name = codecs.lookup(match[1]).name
            return "windows-1252" if name == "iso8859-1" else name  # which is what most such files are
    return None


def _split(path: object, first: int, text: str, newline: str) -> list[str]:
    lines = compose(path, first, text).split(newline)
    if "\r" in text or "\ufeff" in text:  # Files that were joined have a byte-order mark at each seam.
        lines = [line.rstrip("\r").removeprefix("\ufeff") for line in lines]
    return lines


def _decode(path: object, chunks: Iterator[bytes], encoding: str | None) -> Iterator[tuple[str, str]]:
    """Yields text and its encoding, which is left open while the bytes are ASCII and so say nothing."""
    decoder = _decoder(encoding) if encoding else None
    number, started, declared = 1, False, None
    try:
        for data in chunks:
            declared = declared if started else declared_encoding(data[:20_000].decode("latin-1"))
            if not decoder and (not data.isascii() or (not started and b"\0" in data)):
                if not data.endswith(b"\n"):  # The telling character may be cut in two.
                    data += next(chunks, b"")
                encoding = _detect(path, data, started, declared)
                decoder = _decoder(encoding)
            text = decoder.decode(data) if decoder else data.decode("ascii")
            yield text if started else text.removeprefix("\ufeff"), encoding or "utf-8"
            number, started = number + text.count("\n"), True
        if decoder:
            decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        cause = f"is not valid {encoding}. Mend that line, or name the file's encoding."
        raise line_error(path, number, cause) from error


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Unlike a look-up, this refuses codecs such as base64.
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise InputError(f"“{encoding}” is not the name of an encoding.") from None


def _detect(path: object, data: bytes, started: bool, declared: str | None) -> str:
    # UTF-8 with a few bad bytes must be refused: in any other encoding, all its accents would be garbled.
    good = codecs.utf_8_decode(data, "ignore")[0]
    bad_bytes = len(data) - len(good.encode())
    if (started or b"\0" not in data) and bad_bytes <= len(good) - len(good.encode("ascii", "ignore")):
        return "utf-8"
    if declared and not declared.startswith("utf"):
        with suppress(UnicodeError):  # Declarations can be wrong.
            _decoder(declared).decode(data)
            return declared
    import chardet  # With its models, it takes as long as reading 100,000 pairs.

    if b"\0" not in data:
        # It judges by the beginning, so it gets the lines that tell: any declaration, and those with accents.
        lines = data.split(b"\n")
        data = b"\n".join(line for n, line in enumerate(lines) if n < 30 or not line.isascii())
    if not (encoding := chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]):
        raise InputError(f"{path}: is not a text file.")
    return encoding.lower()
