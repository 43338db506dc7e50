"""Reads a Word document, with its tracked changes accepted and its notes at the end."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from explorer.engine.sentences.prose import Break
from explorer.formats.documents.paragraphs import Paragraph, broken_paragraph
from explorer.formats.documents.signs import formula, in_font, lowered, raised
from explorer.formats.parts import Package

_PARTS = "styles", "footnotes", "endnotes"
_UNREAD = {"del", "moveFrom", "rt", "Fallback"}  # The last is an older copy of a text box.
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = (None, "0", "false", "off")
_HEADING = re.compile(r"heading ?\d|title", re.IGNORECASE)
_CONTENTS = re.compile(r"(?:toc|contents) ?\d|table of figures", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\t[-\divxlc ]+\Z", re.IGNORECASE)
# Word's equations, as MathML's: the element, and the children that it takes.
_FORMULAS = {
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "f": ("mfrac", "num", "den"),
    "rad": ("mroot", "e", "deg"),
}
_SYMBOL_FIELD = re.compile(r'SYMBOL\s+(\d{2,5})\b(?:.*?\\f\s*"([^"]*)")?')
_SHIFTED = re.compile("\1([^\1]*)\1|\2([^\2]*)\2")  # raised and lowered text. XML cannot hold these marks.
Look = dict[str, str]  # a run's properties, by name


def read_docx(package: Package, read_part: Callable[[str], list[Paragraph]]) -> list[Paragraph]:
    """`read_part` reads a document that this one includes whole."""
    main = next(iter(package.related("", "officeDocument").values()), "word/document.xml")
    if (body := package.bare(main)).tag != "document":
        raise package.error("is not a Word document. Save it as DOCX.")
    styles, footnotes, endnotes = (map(package.bare, package.related(main, k).values()) for k in _PARTS)
    reader = _Reader([style for part in styles for style in part.findall("style")])
    paragraphs, text, links = [], "", package.related(main)
    for root in (body, *footnotes, *endnotes):
        for element, own in reader.paragraphs(root, [], {}):
            if element.tag == "altChunk":
                paragraphs += read_part(links[element.get("id")]) if element.get("id") in links else []
                continue
            text += own
            if any(_value(element, f"pPr/rPr/{mark}") is not None for mark in ("del", "moveFrom")):
                continue  # Its end was deleted, so it runs into the next.
            style = reader.name_of(_value(element, "pPr/pStyle") or "")
            fields = "".join(element.xpath(".//instrText/text()|.//@instr"))
            if _CONTENTS.fullmatch(style) or "PAGEREF" in fields:
                text = _PAGE_NUMBER.sub("", text)
            is_item = _value(element, "pPr/numPr") is not None or element.getparent().tag == "tc"
            kind = Break.HEADING if _HEADING.fullmatch(style) else Break.ITEM if is_item else Break.PARAGRAPH
            paragraphs += broken_paragraph(text.split("\n"), kind)
            text = ""
    return paragraphs + broken_paragraph(text.split("\n"), Break.PARAGRAPH)


class _Reader:
    def __init__(self, styles: list[Any]) -> None:
        self._styles = {style.get("styleId"): style for style in styles}
        self._look_of_style = cache(self._inherited)
        self._in_code: list[bool] = []  # for each open field, whether its result is yet to begin

    def name_of(self, style: str) -> str:
        """Gives a style's name, which is English, whereas its id is in the language of the user's Word."""
        return (_value(self._styles[style], "name") if style in self._styles else "") or style

    def paragraphs(self, parent: Any, pieces: list[str], look: Look) -> Iterator[tuple[Any, str]]:
        """Yields each paragraph within an element, with its text. Text outside them is added to `pieces`."""
        for element in parent:
            tag, own = element.tag, list[str]()
            if tag == "fldChar":
                kind = element.get("fldCharType")
                del self._in_code[len(self._in_code) - (kind != "begin") :]
                self._in_code += [kind == "begin"] * (kind != "end")
            elif tag in ("instrText", "fldSimple") and (sign := _symbol(element)):
                pieces.append(sign)
            elif tag == "t" and not any(self._in_code):
                pieces.append(in_font((element.text or "").replace("\n", " "), look.get("rFonts", "")))
            elif tag == "sym" and re.fullmatch("[0-9A-Fa-f]{1,4}", code := element.get("char", "")):
                pieces.append(in_font(chr(int(code, 16)), element.get("font", "")))
            elif tag in _CHARACTERS:
                pieces.append(_CHARACTERS[tag])
            elif tag == "oMath":
                pieces.append(self._equation(element, look))
            elif tag == "OLEObject" and element.get("ProgID", "").startswith("Equation"):
                pieces.append("[equation]")  # The old editor's is only a picture.
            elif tag == "altChunk":
                yield element, ""
            elif tag == "p":
                self._in_code, style = [], _value(element, "pPr/pStyle")
                boxed = list(self.paragraphs(element, own, self._look_of_style(style)))
                yield from [(element, _written(own)), *boxed]
            elif tag == "r":
                run = look | self._look_of_style(_value(element, "rPr/rStyle")) | _look(element)
                if run.get("vanish") in _OFF:
                    yield from self.paragraphs(element, own, run)
                    pieces.append(_placed("".join(own), run))
            elif tag == "sdt" and _value(element, "sdtPr/showingPlcHdr") not in _OFF:
                continue  # An empty control shows a prompt.
            elif _is_read(element):
                yield from self.paragraphs(element, pieces, look)

    def _equation(self, element: Any, look: Look) -> str:
        def part(name: str) -> str:
            return "".join(self._equation(each, look) for each in element.iterfind(name))

        def sign(name: str, usual: str) -> str:
            return usual if (found := _value(element, f"{element.tag}Pr/{name}")) is None else found

        if element.tag == "r":
            pieces: list[str] = []
            list(self.paragraphs([element], pieces, look))
            return _written(pieces)
        if element.tag == "acc":
            return part("e") + sign("chr", "\u0302")
        if element.tag in _FORMULAS:
            kind, *names = _FORMULAS[element.tag]
            return formula(kind, [part(name) for name in names])
        if element.tag == "nary":
            return f"{formula('msubsup', [sign('chr', '∫'), part('sub'), part('sup')])} {part('e')}"
        if element.tag == "func":
            return f"{part('fName')} {part('e')}"
        inside = [self._equation(each, look) for each in element if _is_read(each)]
        if element.tag == "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(inside) + sign("endChr", ")")
        return {"m": "; ", "eqArr": "; ", "mr": ", "}.get(element.tag, "").join(inside)

    def _inherited(self, style: str | None) -> Look:
        look: Look = {}
        unused = dict(self._styles)  # A style may be based on itself.
        while (element := unused.pop(style, None)) is not None:
            look, style = _look(element) | look, _value(element, "basedOn")
        return look


def _look(element: Any) -> Look:
    given = {
        each.tag: each.get("ascii") or each.get("hAnsi") or each.get("val", "")
        for each in element.iterfind("rPr/*")
    }
    return {name: value for name, value in given.items() if value or name != "rFonts"}


def _placed(text: str, look: Look) -> str:
    """Marks a run as raised or lowered. A long one that is only nudged is no exponent."""
    nudge = look.get("position", "0") if len(text) <= 3 and text.strip("-−").isdecimal() else "0"
    height = int(nudge) if nudge.removeprefix("-").isdecimal() else 0  # in half points
    if look.get("vertAlign") == "superscript" or height >= 6:
        return f"\1{text}\1"
    return f"\2{text}\2" if look.get("vertAlign") == "subscript" or height <= -6 else text


def _written(runs: list[str]) -> str:
    """Joins runs, and only then shifts them, since Word may cut one exponent into several."""
    text = "".join(runs).replace("\1\1", "").replace("\2\2", "")
    return _SHIFTED.sub(lambda found: lowered(found[2]) if found[2] else raised(found[1] or ""), text)


def _symbol(field: Any) -> str:
    """Gives the sign that a SYMBOL field shows, as documents from older versions of Word have it."""
    found = _SYMBOL_FIELD.search(field.get("instr") or field.text or "")
    return in_font(chr(int(found[1])), found[2] or "") if found and not len(field) else ""


def _is_read(element: Any) -> bool:
    return element.tag not in _UNREAD and not element.tag.endswith("Pr") and element.find("trPr/del") is None


def _value(element: Any, path: str) -> str | None:
    """Gives a property's value, which may be empty, or None if the element lacks it."""
    return None if (found := element.find(path)) is None else str(found.get("val", ""))
