"""What the names of columns and files say about their language and their side."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from explorer.engine.corpus.languages import WIDELY_USED, base_language, language_code, standard_code
from explorer.formats.table import Row

Role = Literal["source", "target", ""]

_SOURCE = {"source", "src", "original", "input", "quelle", "ausgangstext", "origen"}
_TARGET = {"target", "tgt", "trg", "translation", "translated", "reference", "output", "cible", "traduction"}
_TARGET |= {"ziel", "zieltext", "übersetzung", "destino", "traducción"}
_FILLERS = {"text", "texte", "sentence", "sentences", "segment", "phrase", "string", "language", "lang"}
_FILLERS |= {"word", "words", "term", "simplified", "traditional", "brazilian"}
_NUMBERING = {"id", "no", "nr"}  # not Indonesian, Norwegian or Ndebele, beside two other languages
_PACKING = {"gz", "bz2", "xz", "zst", "txt"}
_ROLE_AND_CODE = re.compile(r"(source|target) \([a-z]{2,3}(-\w+)*\)")  # The code may be und, or unknown here.
_PAIR_IN_NAME = re.compile(r"(?<![^\W_])(?=([a-z]{2})[-_2]([a-z]{2})(?![^\W_]))")


class Heading(NamedTuple):
    """What the name of a column or a file says about the text in it."""

    language: str = ""
    role: Role = ""
    is_plain: bool = False  # such as "Text": it heads sentences, and says no more


def headings(cells: list[str]) -> list[Heading]:
    found = [_heading(cell) for cell in cells]
    headed = zip(cells, found, strict=True)
    others = [Heading() if cell.lower().rstrip(".") in _NUMBERING else heading for cell, heading in headed]
    return others if len(named_columns(others)) > 1 else found


def named_columns(found: list[Heading]) -> list[int]:
    """Finds the columns that a row names as sides, source first. "English, Anglais" names none."""
    roles = [[n for n, heading in enumerate(found) if heading.role == role] for role in ("source", "target")]
    languages = [n for n, heading in enumerate(found) if heading.language]
    several = len({found[n].language for n in languages}) > 1
    if len(roles[0]) == len(roles[1]) == 1 and (not several or {*roles[0], *roles[1]} <= {*languages}):
        return roles[0] + roles[1]
    if several:
        return sorted(languages, key=lambda n: found[n].role != "source")
    sources = roles[0] or [n for n, h in enumerate(found) if (h.language or h.is_plain) and not h.role]
    targets = roles[1] or ([n for n in languages if n not in sources] if roles[0] else [])
    return sources + targets if sources and targets else []


def could_be_words(cells: list[str], found: list[Heading]) -> bool:
    """Tells whether a row such as "so, si" may just as well begin a list of words."""
    languages = [base_language(heading.language) for heading in found if heading.language]
    is_short = all(len(cell) <= 3 for cell in cells)
    return is_short and bool(languages) and "en" not in languages and not {*languages} <= {*WIDELY_USED}


def has_mixed_codes(cells: list[str]) -> bool:
    """Tells a pair such as "my, mon" from headings, which never mix codes of two and three letters."""
    return sorted(map(len, cells)) == [2, 3] and all(map(standard_code, cells))


def header_of(rows: list[Row], within: int, is_sure: bool, given: list[tuple[str, str] | None]) -> Row | None:
    """Finds the row of headings. As a rule, it is the first row that fills more than a title's one cell."""
    first = next((n for n, (_, cells) in enumerate(rows[:within]) if sum(map(bool, cells)) > 1), None)
    if first is None:
        return None
    cells, body = rows[first][1], [cells for _, cells in rows[first + 1 :]]
    found = headings(cells)
    has_sentences = any(" " in cell for row in body for cell in row)
    sides = [] if has_mixed_codes(cells) else named_columns(found)
    # A column may say "eng" in every row.
    is_label = body and all(body[0][n : n + 1] == [cells[n]] for n in sides)
    names_sides = sides and not is_label and (has_sentences or not could_be_words(cells, found))
    worded = [n for n, cell in enumerate(cells) if cell and not re.search(r"\d", cell)]
    over_numbers = (all(n < len(row) and row[n].isdigit() for row in body) for n in worded)
    names_numbers = len(cells) > 2 and body and any(over_numbers)
    # The user may have `given` headings and codes that are not known here.
    words = {cell for cell in cells if cell and not cell.isdigit()}
    is_named = any(names and {*names} <= words for names in given)
    is_header = is_sure or is_named or names_sides or names_numbers or _is_numbered(cells)
    # Only a second row of headings can overrule a first.
    lower = lower_header(rows[: first + 2 if names_sides or is_named else within])
    return lower or (rows[first] if is_header else None)


def lower_header(rows: list[Row]) -> Row | None:
    """Finds a header below other rows of several cells, such as an export's details or the names of groups.

    The rows above it are lost, so it must be unmistakable: in whole words, or else after a gap.
    Under a row that names the sides' languages, "English, Français" is a pair.
    """
    wide = [row for row in rows if sum(map(bool, row[1])) > 1]
    top = headings(wide[0][1]) if wide else []
    named_languages = [
        n for n in named_columns(top) if top[n].language or _ROLE_AND_CODE.fullmatch(wide[0][1][n])
    ]
    for (above, _), (number, cells) in pairwise(wide):
        found = headings(cells)
        sides = named_columns(found)
        in_words = all(len(cells[n]) > 3 for n in sides)
        after_gap = number > above + 1 and not (could_be_words(cells, found) or has_mixed_codes(cells))
        is_repeat = any(cells[n] in wide[0][1] for n in sides)
        is_headed = not after_gap and len({*named_languages} & {*sides}) > 1
        if sides and not is_repeat and not is_headed and (in_words or after_gap):
            return number, cells
    return None


def _is_numbered(cells: list[str]) -> bool:
    """Tells whether a row only numbers the columns: "Column1, Column2", "V1, V2" or "0, 1"."""
    filled = list(filter(None, cells))
    stem = filled[0][:-1]
    return any(filled == [f"{stem}{n}" for n in range(first, first + len(filled))] for first in (0, 1))


def heading_of_file(name: str) -> Heading:
    """Reads the language or the side from a name such as train.en.gz, train.src or news_french.txt."""
    parts = name.split(".")
    while len(parts) > 1 and parts[-1].lower() in _PACKING:
        parts.pop()
    for part in reversed(parts[1:]):
        # In corpus.de-en.tok, de-en is both languages, and not a regional German.
        if not _PAIR_IN_NAME.match(part) and (code := standard_code(part)):
            return Heading(code)
        if role := _role(part.lower()):
            return Heading(role=role)
    words = re.split(r"[-_ ]", parts[0].lower())
    code = language_code(words[-1], in_english=True) or ""
    is_both = len(words) > 1 and words[-2] in WIDELY_USED
    return Heading(code if code in WIDELY_USED and not is_both else "", _role(words[-1]))


def languages_in_name(name: str) -> tuple[str, str]:
    """Reads both languages from a name such as news.en-fr.tsv."""
    for source, target in _PAIR_IN_NAME.findall(name):
        if source != target and source in WIDELY_USED and target in WIDELY_USED:
            return source, target
    return "", ""


def _heading(cell: str) -> Heading:
    cell = cell.strip().lstrip("# ").rstrip(":")
    if not 0 < len(cell) <= 40 or cell[-1] in ".!?":
        return Heading()
    if code := standard_code(cell):  # "in" was once the code of Indonesian, and is far likelier a word.
        return Heading() if cell.lower() == "in" else Heading(code)
    name, _, remark = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower().partition("(")
    words = re.findall(r"[^\W\d_]+", name)
    role: Role = next(filter(None, map(_role, words)), "")
    rest = [word for word in words if word not in _FILLERS and not _role(word)]
    if not rest:
        language = language_code(remark.rstrip(")")) if words and remark else ""
        return Heading(language or "", role, bool(words))
    language = language_code(" ".join(rest), in_english=len(rest) > 1)
    return Heading(language, role) if language else Heading()


def _role(word: str) -> Role:
    return "source" if word in _SOURCE else "target" if word in _TARGET else ""
