"""Reads a segment of TMX or XLIFF as a line with a short tag for each inline code, and writes one back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element

from explorer.engine.corpus.inline_codes import INLINE_CODE
from explorer.engine.errors import InputError
from explorer.formats.retyping import retyped
from explorer.formats.xml import Fragment, one_line, xml_text

_ENCLOSING = ("g", "pc", "hi")
_FORMS = {
    **dict.fromkeys(("bpt", "bx", "sc"), "<g{}>"),
    **dict.fromkeys(("ept", "ex", "ec"), "</g{}>"),
    **dict.fromkeys(("ph", "x", "cp"), "<x{}/>"),
    **dict.fromkeys(("it", "ut", *_ENCLOSING), "<i{}/>"),  # if the last enclose nothing
}
_NATIVE_NAME = re.compile(r"\W*\w*")  # The rest of <img alt="…"> may be translated.
# Trados has mtype="x-sdl-deleted" and "x-sdl-feedback-deleted", and memoQ has mq:tctype="del".
_TRACKED = re.compile(r"\b(?:(del(?:eted?|etion)?)|added|ins(?:erted)?)$", re.IGNORECASE)


class _Mark(NamedTuple):
    """An inline element, or its start tag or its end tag alone."""

    shown: str  # or empty for an annotation, which is no code
    element: Element
    parts: slice  # of `Fragment.parts`


_START, _END, _WHOLE = slice(1, 2), slice(3, 4), slice(1, 4)


class InlineCodes:
    """Numbers the codes of one unit, so that a code has the same tag in each language."""

    def __init__(self, unit: Element) -> None:
        self._numbers: dict[tuple[str, str, int], int] = {}
        typed = INLINE_CODE.findall(_own_text(unit)) if "<" in "".join(unit.itertext()) else ()
        self._last = max((int(re.sub(r"\D", "", code)[:9]) for code in typed), default=0)

    def line(self, path: object, number: int, segment: Element | None) -> str:
        pieces = () if segment is None else self._pieces(segment) if len(segment) else [segment.text or ""]
        return one_line(path, number, "".join(p if isinstance(p, str) else p.shown for p in pieces))

    def content(self, unit: Fragment, segments: Sequence[Element | None], line: str) -> str:
        """Gives the XML for the first segment's new line. A code that it lacked is copied from the others."""
        pieces = [list(self._pieces(each)) if each is not None else [] for each in segments]
        marks = {p.shown: p for each in reversed(pieces) for p in each if isinstance(p, _Mark)}

        def xml_of(piece: str | _Mark) -> str:
            mark = marks.get(piece, piece) if isinstance(piece, str) and piece else piece
            return xml_text(mark) if isinstance(mark, str) else "".join(unit.parts(mark.element)[mark.parts])

        runs, annotations = [""], []
        for piece in pieces[0]:
            if isinstance(piece, str) or piece.shown:
                runs[-1] += piece if isinstance(piece, str) else piece.shown
            else:
                runs.append("")
                annotations.append(xml_of(piece))
        texts = ["".join(map(xml_of, INLINE_CODE.split(run))) for run in retyped(runs, line)]
        # An annotation stays with its words, unless the codes now cut across it.
        for xml in ("".join(map(str.__add__, texts, [*annotations, ""])), "".join(texts)):
            with suppress(InputError):
                Fragment(f"<seg>{xml}</seg>", ("seg",))  # It must be well formed.
                return xml
        raise InputError("its inline codes do not close in the order in which they open.")

    def _pieces(self, segment: Element) -> Iterator[str | _Mark]:
        seen = Counter[tuple[str, str]]()
        opened: dict[str, int] = {}  # the numbers of start codes, by the id that their ends refer to

        def number(form: str, code: Element) -> int:
            name = _first(code, "x", "id") or _NATIVE_NAME.findall((code.text or "") * (code.tag != "hi"))[0]
            seen[form, name] += 1
            unused = self._last + len(self._numbers) + 1
            return self._numbers.setdefault((form, name, seen[form, name]), unused)

        def walk(parent: Element) -> Iterator[str | _Mark]:
            yield parent.text or ""
            for child in parent:
                change = _tracked_change(child)
                form = "" if change else _FORMS.get(child.tag, "")
                if change == "deleted":
                    yield _Mark("", child, _WHOLE)
                elif (child.text or len(child)) and (not form or child.tag in _ENCLOSING):
                    name = f"g{number('<g{}>', child)}" if form else ""
                    yield _Mark(name and f"<{name}>", child, _START)
                    yield from walk(child)
                    yield _Mark(name and f"</{name}>", child, _END)
                else:
                    pairing = _first(child, "i", "rid", "startRef", "id")
                    n = (form == "</g{}>" and opened.pop(pairing, 0)) or (form and number(form, child))
                    if form == "<g{}>":
                        opened[pairing] = int(n)
                    yield _Mark(form.format(n), child, _WHOLE)
                yield child.tail or ""

        return walk(segment)


def _first(element: Element, *attributes: str) -> str:
    return next(filter(None, map(element.get, attributes)), "")


def _own_text(element: Element) -> str:
    """Gives the text without native code. If it has a short tag as text, no code takes that number."""
    inner = (_own_text(c) * (c.tag in _ENCLOSING or c.tag not in _FORMS) + (c.tail or "") for c in element)
    return (element.text or "") + "".join(inner)


def _tracked_change(element: Element) -> str:
    """Tells what a reviewer "deleted" or "added". XLIFF leaves the marks for that to each tool."""
    kinds = [value for name, value in element.attrib.items() if name.endswith("type")]
    found = filter(None, map(_TRACKED.search, kinds if element.tag in ("mrk", "g") else [element.tag]))
    return next(("deleted" if each[1] else "added" for each in found), "")
