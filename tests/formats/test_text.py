import bz2
import gzip
import io
import lzma
import sys

import pytest

from explorer.engine.errors import InputError
from explorer.formats import text
from explorer.formats.text import MAX_LINE, input_blocks, read_lines, stream_blocks, stream_lines

LINES = ["Le garçon a déjà mangé à côté de l’église.", "Où est sa sœur ?"]
CLEAN = "\n".join(LINES) + "\n"


@pytest.fixture
def file(tmp_path):
    def write(data, name="text"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(file, encoding):
    assert read_lines(file(CLEAN.encode(encoding))) == LINES


@pytest.mark.parametrize(
    ("encoding", "line"),
    [
        ("utf-8", "é"),
        ("cp1252", LINES[0]),
        ("cp1251", "Это очень простое предложение на русском языке."),
        ("cp932", "これは日本語で書かれた短い文章です。"),
    ],
)
def test_a_file_that_is_ascii_for_megabytes(file, encoding, line):
    assert read_lines(file(b"a plain line of text\n" * 150_000 + line.encode(encoding)))[-1] == line


@pytest.mark.parametrize("line", ["é", "à b", "語", "a +AGE- ~{ab~}", "\x01\x02"])
def test_short_utf8(file, line):
    assert read_lines(file(line.encode())) == [line]


@pytest.mark.parametrize("before", [3, 30_000])
def test_a_bad_byte_in_utf8_is_refused_with_its_line(file, before):
    with pytest.raises(InputError, match=f"line {2 * before + 1}: is not valid utf-8"):
        read_lines(file(CLEAN.encode() * before + b"caf\xe9\n" + CLEAN.encode()))


def test_the_encoding_can_be_named(file):
    assert read_lines(file(b"\xe9"), "cp1251") == ["й"]
    for name in ("klingon", "base64"):
        with pytest.raises(InputError, match="not the name of an encoding"):
            read_lines(file(b"a"), name)


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        ("", []),
        ("\n", [""]),
        ("a\r\nb", ["a", "b"]),
        ("a\r\r\nb\r\r\n", ["a", "b"]),
        ("a\rb\r", ["a", "b"]),
        ("a\u2028b\x85c\fd\re\n", ["a\u2028b\x85c\fd\re"]),
        ("\ufeffa\n\ufeffe\u0301\n", ["a", "é"]),
    ],
)
def test_what_ends_a_line(file, data, lines):
    assert read_lines(file(data.encode())) == lines


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_blocks_number_their_lines(file, newline):
    lines = [f"ligne numéro {number}" for number in range(1, 70_000)]
    blocks = list(stream_blocks(file(newline.join(lines).encode("utf-16"))))
    assert [line for block in blocks for line in block.lines] == lines
    assert all(block.lines[0] == f"ligne numéro {block.first}" for block in blocks)
    assert 0 < blocks[0].fraction < blocks[-1].fraction == 1


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compressed_files_whole_cut_and_damaged(file, pack):
    data = pack(CLEAN.encode())
    assert read_lines(file(data)) == LINES
    for broken in (data[:-12], data[:20] + bytes(20) + data[40:]):
        with pytest.raises(InputError, match=r"damaged|cannot be read"):
            read_lines(file(broken))


def test_what_is_not_text_is_refused(file, tmp_path):
    with pytest.raises(InputError, match="not a text file"):
        read_lines(file(b"\x89PNG\r\n\x1a\n" + bytes(range(256))))
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(InputError, match="cannot be read"):
            read_lines(path)


def test_limits(file, monkeypatch):
    assert len(read_lines(file(b"a" * 2_000_000))[0]) == 2_000_000
    with pytest.raises(InputError, match="line 2: is longer than the limit"):
        read_lines(file(b"a\n" + b"a" * (MAX_LINE + 1)))
    with pytest.raises(InputError, match=r"line 2: .*accents on one letter"):
        read_lines(file(("a\nb" + "\u0301\u0316" * 100_000).encode()))
    monkeypatch.setattr(text, "MAX_SIZE", 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        read_lines(file(b"a\n" * 100))
    assert len(list(stream_lines(file(b"a\n" * 100)))) == 100


def test_standard_input_gives_each_line_as_it_arrives(monkeypatch):
    class Typed(io.RawIOBase):
        pieces = [b"first line\n", b"caf\xc3", b"\xa9\n", b""]  # noqa: RUF012

        def readable(self):
            return True

        def readinto(self, buffer):
            piece = self.pieces.pop(0)
            buffer[: len(piece)] = piece
            return len(piece)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Typed())))
    lines = (line for block in input_blocks() for line in block)
    assert (next(lines), len(Typed.pieces)) == ("first line", 3)
    assert list(lines) == ["café"]
