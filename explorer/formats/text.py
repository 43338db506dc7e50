"""The one path from a user's file to text."""

import unicodedata
from pathlib import Path

import chardet
from xopen import xopen

from explorer.engine.errors import InputError


def read_text(path: Path, encoding: str | None = None) -> str:
    """Unpacks and decodes a file, and composes its accents."""
    try:
        with xopen(path, "rb", threads=0) as file:
            data = file.read()
        text = data.decode(encoding or chardet.detect(data, max_bytes=len(data) or 1)["encoding"] or "utf-8")
    except (OSError, EOFError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read: {error}") from error
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Only LF and CRLF end a line."""
    text = read_text(path, encoding).replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []
