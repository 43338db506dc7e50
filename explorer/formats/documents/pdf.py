"""Reads a PDF. Its paragraphs, footnotes, tables and running headers are told by where their lines stand."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, takewhile

import regex

from explorer.engine.errors import InputError
from explorer.engine.sentences.prose import Break, spaced
from explorer.engine.steps import Steps
from explorer.formats.documents.paragraphs import BULLET, ENDED, NUMBERED, Hyphens, Paragraph, paragraph_of
from explorer.formats.documents.pdf_lines import Line, letters_of, plain, read_pages
from explorer.formats.documents.plain import is_prose
from explorer.formats.text import File

_COLUMN = 15  # the least width of running text, in ems
_LARGE = 1.1  # of the usual size, for a heading
_MARGIN_ROWS = 3  # of running headers, or of footers
_FOLIO = regex.compile(r"\d+|\b[ivxlc]+\b", regex.IGNORECASE)
_LEADER = regex.compile(r"(?: ?[.·…]){4,}\s*(?:\d+|[ivxlc]+)?\s*\Z")  # from a heading to its page
_NOTE = regex.compile(r"(?|(\d?[⁰¹²³⁴-⁹]+)\s*|(\d{1,3})[.)]?\s*+(?=[\p{L}\p{Pi}\"(]))")
_MARK = regex.compile(
    r"""\ ?( (?<! (?: \d | \b\p{L}{1,2} ) \ ? | [⁰¹²³⁴-⁹⁻] ) [⁰¹²³⁴-⁹]+  # but not 10² or cm³
    # A PDF may report a font's own raised digits as plain ones.
    | (?<! \d[.,]? ) \d [⁰¹²³⁴-⁹]+ | (?<= [\p{L})] \s? [.:] \ ? | \p{L} \) ) \d++ (?= \Z | \ \p{Lu} ) )""",
    regex.VERBOSE,
)
_ADDRESS = regex.compile(r"\s*\((\w+: ?[^()]+)\)(?: (?=[.,)]))?")
_CAPTION = regex.compile(r"(?:\p{L}{4,}|\p{L}+\.|\p{Lo}+)\s?(?:\d+|\p{Lu})(?:[.-]\d+)*(?:\s?[:–—-]|\.)\s")
_DEFINITION = regex.compile(r" \p{Lu}\p{Ll}*\b")  # after its term, in bold
_FIRST_WORD = regex.compile(r"\p{Ea=W}{1,2}|\S{1,60}")


_Block = list[Line]  # lines that are stacked closely


def read_pdf(path: File, floats_last: bool, left_out: list[str]) -> Steps[list[Paragraph]]:
    """Reads the text, then the footnotes. With `floats_last`, the tables that have captions come between.

    Those are set wherever there is room, so they come in the same order only among themselves.
    """
    pages, addresses = yield from read_pages(path, left_out)
    sizes = Counter(line.size for page in pages for line in page for _ in line.text if not line.is_code)
    usual = max(sizes, key=sizes.__getitem__, default=12)
    pages = _without_margins(pages, usual)
    lines = [line for page in pages for line in page]
    if 2 * len(lines) < len(pages):
        raise InputError(f"{path}: is pictures of pages, as a scan is. Recognise its text (OCR) first.")
    hyphens = Hyphens([line.text for line in lines])
    is_typed = 10 * sum(line.is_code for line in lines) > 9 * len(lines)  # as a screenplay is
    bodies, notes = zip(*(_with_notes_apart(page, usual) for page in pages), strict=True)
    blocks = [list(_blocks(page)) for page in bodies]
    floats = [[_take_floats(page)] for page in blocks if floats_last]
    streams = blocks, *floats, [list(_blocks(page)) for page in notes]
    paragraphs: list[Paragraph] = []
    for run in (run for stream in streams for run in _paragraphs(stream, usual)):
        texts, kind = [_LEADER.sub("", line.text) for line in run], Break.PARAGRAPH
        if (term := run[0].lead) and _DEFINITION.match(rest := texts[0].removeprefix(term)):
            paragraphs += paragraph_of([term], Break.ITEM)
            texts[0] = rest
        if bullet := BULLET.match(texts[0]):
            texts[0], kind = texts[0][bullet.end() :], Break.ITEM
        if is_typed or not all(line.is_code for line in run) or is_prose(" ".join(texts)):
            text = _ADDRESS.sub(partial(_unless_linked, addresses), spaced(hyphens.rejoined(texts)))
            paragraphs += paragraph_of([text], Break.HEADING if run[0].size > _LARGE * usual else kind)
        yield None
    return paragraphs


def _unless_linked(addresses: set[str], found: regex.Match[str]) -> str:
    """Drops an address that is printed after the words that link to it, which is done only for paper."""
    address, before = letters_of(found[1]), letters_of(found.string[: found.start()])
    return "" if address in addresses or before.endswith(address) else str(found[0])


def _without_margins(pages: list[list[Line]], usual: float) -> list[list[Line]]:
    """Drops running headers and footers: the outermost rows, where most recur but for their numbers."""
    for outermost in (max, min) * _MARGIN_ROWS:
        rows: dict[tuple[int, int], list[list[Line]]] = defaultdict(list)
        for page in filter(None, pages):
            edge = outermost(page, key=lambda line: line.y)
            row = [line for line in page if abs(line.y - edge.y) < 2]
            is_apart = len(row) == sum(abs(line.y - edge.y) < 2 * edge.size for line in page)
            is_heading = edge.size > 1.3 * usual
            if not is_heading and (is_apart or not ENDED.match(edge.text)):
                rows[round(edge.y), round(edge.size)].append(row)
        dropped = set()
        for same in rows.values():
            texts = [{_FOLIO.sub("0", line.text) for line in row} for row in same]
            counts = Counter(text for row in texts for text in row)
            recurring = sum(any(counts[text] > 1 for text in row) for row in texts)
            is_common = len(same) >= max(2, len(pages) / 4) and recurring >= 0.7 * len(same)
            if is_common or all(len(row) == 1 and row[0].text.strip("-– ").isdecimal() for row in same):
                dropped |= {line for row in same for line in row}
        pages = [[line for line in page if line not in dropped] for page in pages]
    return pages


def _with_notes_apart(page: list[Line], usual: float) -> tuple[list[Line], list[Line]]:
    """Sets apart the small print that ends a page, from its first numbered line, and drops the marks."""
    small = len(page)
    while small and page[small - 1].size < 0.93 * usual:
        small -= 1
    numbered = {line: found for line in page[small:] if (found := _NOTE.match(line.text))}
    first = page.index(next(iter(numbered))) if numbered and small else len(page)
    marks = {plain(found[1]) for found in numbered.values()}
    for line in page[:first]:
        line.text = _MARK.sub(lambda found: "" if plain(found[1]) in marks else found[0], line.text)
    for line in page[first:]:
        line.text = f"• {line.text[numbered[line].end() :]}" if line in numbered else line.text
    return [line for line in page[:first] if line.text], page[first:]


def _take_floats(page: list[_Block]) -> list[_Block]:
    """Removes each caption from a page, with the cells above or below it, and returns them."""
    is_cell = [
        any(_are_beside(block, other) for other in page[max(n - 1, 0) : n + 2])
        for n, block in enumerate(page)
    ]
    taken: set[int] = set()

    def is_in_table(n: int) -> bool:
        is_alone = n > 0 and is_cell[n - 1] and page[n - 1][-1].y - page[n][0].y < 1.5 * page[n][0].size
        return n not in taken and (is_cell[n] or is_alone)  # A row may have only one cell.

    for n, block in enumerate(page):
        if (caption := _CAPTION.match(block[0].text)) and not is_cell[n]:
            above = list(takewhile(is_in_table, reversed(range(n))))
            below = list(takewhile(is_in_table, range(n + 1, len(page))))
            if above or below or ":" in caption[0]:  # "Seit 3. Mai" begins like one.
                taken.update([n, *(above or below)])
    floats = [page[n] for n in sorted(taken)]
    page[:] = [block for n, block in enumerate(page) if n not in taken]
    return floats


def _are_beside(one: _Block, other: _Block) -> bool:
    is_level = one[-1].y - one[0].size / 2 < other[0].y and other[-1].y - one[0].size / 2 < one[0].y
    return is_level and (one[0].right < other[0].left or other[0].right < one[0].left)


def _paragraphs(pages: list[list[_Block]], usual: float) -> list[list[Line]]:
    """Joins lines into paragraphs. One that breaks off at a column's foot goes on in the next."""
    runs: list[list[Line]] = []
    waiting: list[Line] = []  # a paragraph that broke off, which a table or a figure may interrupt
    for page in pages:
        for block, following in pairwise([*page, []]):
            first, right = block[0], max(line.right for line in block)
            is_next = bool(runs) and waiting is runs[-1]
            is_cell = bool(runs) and not is_next and _are_beside(runs[-1], block)
            is_body = right - first.left > _COLUMN * first.size and not (is_cell or first.is_code)
            if waiting and _resumes(waiting[-1], first, is_next, is_body):
                run, waiting = waiting, []
            else:
                runs.append(run := [])
            run.append(first)
            for line, below in pairwise(block):
                if not _goes_on(line, below, right):
                    runs.append(run := [])
                run.append(below)
            last, is_caption = run[-1], len(block) <= 2 and _CAPTION.match(first.text)
            is_at_foot = not following or (following[0].y > last.y + usual and following[0].left > right)
            if is_body and ENDED.match(last.text):
                waiting = []
            elif is_body and is_at_foot and last.size <= _LARGE * usual and not is_caption:
                edge = max(ln.right for each in page for ln in each if abs(ln.left - last.left) <= 2 * usual)
                waiting = run if last.right > edge - (edge - last.left) / 4 else waiting
    return runs


def _resumes(last: Line, first: Line, is_next: bool, is_body: bool) -> bool:
    if not _are_alike(last, first) or _begins_item(last, first) or (first.is_bold and not last.is_bold):
        return False
    return (is_next and (is_body or not first.is_code)) or (is_body and first.text[0].islower())


def _blocks(page: list[Line]) -> Iterator[_Block]:
    """Groups the lines that are stacked at the page's usual spacing, or closer."""
    wrapped = [(a, b) for a, b in pairwise(page) if a.text[-1].isalnum() and b.text[0].islower()]
    drops = Counter(round((a.y - b.y) / a.size, 1) for a, b in wrapped)
    spacing = max((drop for drop in drops if 0.8 < drop < 2.6), key=drops.__getitem__, default=1.4)
    block: list[Line] = []
    for line in page:
        last = block[-1] if block else line
        is_below = 0 < last.y - line.y < (spacing + 0.25) * max(line.size, last.size)
        overlaps = line.left < last.right and last.left < line.right
        if block and not (is_below and overlaps and _are_alike(last, line)):
            yield block
            block = []
        block.append(line)
    yield from filter(None, [block])


def _are_alike(one: Line, other: Line) -> bool:
    sizes = {size for size, _, _ in one.letters} & {size for size, _, _ in other.letters}
    return bool(sizes) or abs(one.size - other.size) < 0.08 * one.size


def _begins_item(line: Line, below: Line) -> bool:
    is_numbered = NUMBERED.match(below.text) and (ENDED.match(line.text) or NUMBERED.match(line.text))
    return bool(BULLET.match(below.text) or is_numbered or _LEADER.search(line.text))


def _goes_on(line: Line, below: Line, right: float) -> bool:
    """Tells whether a line ended only because the next word would not have fitted."""
    if _begins_item(line, below):
        return False
    word = _FIRST_WORD.match(below.text)[0]
    # Its letters may be wider than the line's others.
    is_full = line.right + (below.right - below.left) * (1.2 * len(word) + 2) / len(below.text) > right
    if line.is_code and below.is_code:
        return True
    if ENDED.match(line.text):
        is_flush = below.left < line.left + 0.5 * line.size or BULLET.match(line.text)
        return bool(is_full and is_flush and (not below.is_code or below.text.endswith(".")))
    is_long = 2 * (line.right - line.left) > right - line.left
    reads_on = is_long and word[0].islower() and not below.is_code
    return reads_on or (is_full and line.is_bold == below.is_bold)
