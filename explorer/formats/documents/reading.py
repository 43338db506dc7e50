"""Tells the format of a document, and reads its paragraphs."""

import email
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from explorer.engine.errors import InputError
from explorer.engine.sentences.prose import Break
from explorer.engine.steps import Steps, drain
from explorer.formats.corpus.detection.file_format import SUBTITLE_CUES, OpenedText, check_one_side
from explorer.formats.documents.paragraphs import Paragraph, one_line
from explorer.formats.documents.plain import read_plain, read_subtitles
from explorer.formats.packaging import ZIP, opened_archive
from explorer.formats.text import File, VirtualFile, cut_lines, first_bytes, stream_chunks

MAX_CHARACTERS = 100_000_000  # or bytes, of the parts of an archive that are read

MARKDOWN, HTML = {".md", ".markdown", ".mdown", ".mkd"}, {".html", ".htm", ".xhtml"}
SUBTITLES = {".srt", ".vtt", ".ass", ".ssa", ".ttml", ".sbv", ".sub"}
WITH_MARKUP = {*MARKDOWN, *HTML, *SUBTITLES, ".docx", ".epub", ".pdf"}

_UNREAD = {
    rb"\{\\rtf": "is in Rich Text Format",
    rb"\xd0\xcf\x11\xe0": "is an old Word file, or one with a password",
    rb"PK.*vnd\.oasis\.opendocument": "is an OpenDocument file",
}
_PAGE = re.compile(
    r"\s*+(?:<\?.*?\?>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+)?html\b", re.IGNORECASE | re.DOTALL
)
_PARAGRAPH_MARK = "<p>"  # on a line of its own, as for hunalign
_DEEPEST = 5  # Word documents within one another


def read_document(
    path: File,
    encoding: str | None = None,
    by_line: bool = False,
    floats_last: bool = False,
    left_out: list[str] | None = None,
    depth: int = 0,
) -> Steps[list[Paragraph]]:
    """With `by_line`, text and Markdown give every line as it stands, even an empty one.

    What cannot be read is named in `left_out`.
    """
    head = first_bytes(path)[:100]
    for start, cause in _UNREAD.items():
        if re.match(start, head, re.DOTALL):
            raise InputError(f"{path}: {cause}. Save it as DOCX, HTML or plain text, with no password.")
    if head.lstrip().startswith(b"%PDF-"):
        from explorer.formats.documents.pdf import read_pdf  # Each reader's library is slow to import.

        return (yield from read_pdf(path, floats_last, [] if left_out is None else left_out))
    if head.startswith(ZIP):
        return (yield from _read_archive(path, depth))
    return _read_text(path, encoding, by_line)


def are_documents(paths: Sequence[Path]) -> bool:
    """Tells whether two paths can only be a document and its translation, and not a corpus's two sides."""
    return len(paths) == 2 and any(path.is_dir() or path.suffix.lower() in WITH_MARKUP for path in paths)


def _read_archive(path: File, depth: int) -> Steps[list[Paragraph]]:
    from explorer.formats.documents.docx import read_docx
    from explorer.formats.documents.web_page import read_epub
    from explorer.formats.parts import Package

    def included(name: str) -> list[Paragraph]:
        if depth == _DEEPEST:
            raise package.error(f"has documents within documents more than {_DEEPEST} deep.")
        if not name.lower().endswith((".mht", ".mhtml")):
            return drain(read_document(package.file(name), depth=depth + 1))
        parts = email.message_from_bytes(package.data(name)).walk()  # a page packed with its pictures
        pages = (each.get_payload(decode=True) for each in parts if each.get_content_type() == "text/html")
        page = next((each for each in pages if isinstance(each, bytes)), b"")
        return _read_text(VirtualFile.of(f"{name}.html", page))

    with opened_archive(path) as archive:
        if "_rels/.rels" in (package := Package(path, archive, MAX_CHARACTERS)):
            return read_docx(package, included)
        if "META-INF/container.xml" not in package:
            raise package.error("is an archive, but not a Word document or an EPUB. Unpack it first.")
        return (yield from read_epub(package))


def _read_text(path: File, encoding: str | None = None, by_line: bool = False) -> list[Paragraph]:
    from explorer.formats.documents.web_page import read_html, read_markdown

    chunks, size = [], 0
    for chunk in stream_chunks(path, encoding):
        chunks.append(chunk)
        if (size := size + len(chunk.text)) > MAX_CHARACTERS:
            raise InputError(f"{path}: is longer than the limit of {MAX_CHARACTERS:,} characters.")
    lines = [line for block in cut_lines(path, chunks) for line in block.lines]
    suffixes, head = set(PurePosixPath(path.name.lower()).suffixes[-2:]), chunks[0].text if chunks else ""
    if not MARKDOWN & suffixes and (HTML & suffixes or _PAGE.match(head)):
        return read_html("\n".join(lines))
    if MARKDOWN & suffixes and not by_line:
        return read_markdown("\n".join(lines))
    if SUBTITLES & suffixes or SUBTITLE_CUES.match(head):
        return list(read_subtitles(path, "\n".join(lines)))
    check_one_side(OpenedText(path, iter(chunks)))
    lines = ["" if line.strip() == _PARAGRAPH_MARK else line for line in lines]
    return [Paragraph(one_line(each), Break.SENTENCE) for each in lines] if by_line else [*read_plain(lines)]
