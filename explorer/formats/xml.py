"""Streams the units of an XML file in bounded memory. Entities never read a file or the network."""

import re
from collections.abc import Collection, Iterable, Iterator
from html import escape
from html.entities import html5
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from explorer.engine.errors import InputError
from explorer.formats.text import MAX_LINE, compose, line_error

MAX_DEPTH = 200

# XML forbids control characters, but translation tools write them all the same.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL = re.compile(
    rf"{_FORBIDDEN.pattern}|&#(?:x0{{0,4}}(?:[1-8bcef]|1[0-9a-f])|[1-8]|1[124-9]|2\d|3[01]);", re.IGNORECASE
)
_DOCTYPE = '<!DOCTYPE unit SYSTEM "unit">'  # so that entities such as &nbsp; are known
_UNFINISHED_REFERENCE = re.compile(r"&[#\w]{0,8}\Z")
_OPENING = re.compile(r"\A\s+(?:<\?xml\s[^>]*>)?")  # The parser allows no space before a declaration.
_SPACES = re.compile(r"[ \t\r\n]+")
_NAME = re.compile(r"[^\s</>]+")
_TAG = re.compile(rb"""<(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>""")


class XmlUnit(NamedTuple):
    element: Element
    around: dict[str, str]  # the attributes of the elements around it
    line: int
    # For it and each element in it, where the start tag and the end tag begin, in bytes of UTF-8.
    tags: dict[Element, tuple[int, int]]


def stream_units(path: object, chunks: Iterable[str], tags: Collection[str]) -> Iterator[XmlUnit]:
    """Yields the outermost elements with these tags. Tags lose their namespace prefix."""
    collector = _Collector(path, tags)
    parser, rest, fed = collector.parser, "", 0
    try:
        for chunk in chunks:
            text = rest + (chunk if fed else _OPENING.sub(_spaces, chunk, 1))
            cut = match.start() if (match := _UNFINISHED_REFERENCE.search(text, len(text) - 9)) else len(text)
            data, rest = _CONTROL.sub(_spaces, text[:cut]).encode(), text[cut:]
            parser.Parse(data)
            fed += len(data)
            if fed - parser.CurrentByteIndex > MAX_LINE:
                raise collector.error(f"has a tag or comment longer than {MAX_LINE:,} characters.")
            yield from collector.take()
        parser.Parse(rest.encode(), True)
    except expat.ExpatError as error:
        is_stray = expat.ErrorString(error.code) == expat.errors.XML_ERROR_INVALID_TOKEN
        fault = "a stray character, such as a bare & or <" if is_stray else expat.ErrorString(error.code)
        raise line_error(path, error.lineno, f"is not well-formed XML: {fault}.") from error
    yield from collector.take()


def _spaces(found: re.Match[str]) -> str:
    """Gives as many bytes as it replaces, so that every tag keeps its place."""
    return " " * len(found[0].encode(errors="replace"))


def one_line(path: object, line: int, text: str) -> str:
    """Makes each run of XML's white space one space."""
    return compose(path, line, _SPACES.sub(" ", text).strip(" "))


def extent(data: bytes, start_tag: int, end_tag: int) -> tuple[int, int, int, int]:
    """Finds where an element starts, where its content starts and stops, and where it stops."""
    if not (opening := _TAG.match(data, start_tag)):
        raise InputError("A unit that an XML entity stands for cannot be written back.")
    if opening[0].endswith(b"/>"):
        return start_tag, opening.end(), opening.end(), opening.end()
    return start_tag, opening.end(), end_tag, data.index(b">", end_tag) + 1


def xml_safe(text: str) -> str:
    """Puts a space for each character that XML cannot hold."""
    return _FORBIDDEN.sub(" ", text)


def xml_text(text: str) -> str:
    """Escapes text for an element's content."""
    return escape(xml_safe(text), quote=False)


def xml_attribute(text: str) -> str:
    return '"' + xml_text(text).replace('"', "&quot;") + '"'


class Fragment:
    """One unit's XML. Its methods give it back with one change, and every other byte as it was."""

    def __init__(self, xml: str, tags: Collection[str]) -> None:
        self._data = (_DOCTYPE + xml).encode()
        self.root, _, _, self._tags = next(stream_units("The unit", [_DOCTYPE + xml], tags))

    def parts(self, element: Element) -> list[str]:
        """Cuts the unit into what is before an element, its start tag, content and end tag, and the rest."""
        edges = len(_DOCTYPE), *extent(self._data, *self._tags[element]), len(self._data)
        return [self._data[start:stop].decode() for start, stop in pairwise(edges)]

    def with_content(self, element: Element, xml: str) -> str:
        before, start, _, end, rest = self.parts(element)
        if not end:  # <target/>
            start, end = f"{start[:-2]}>", f"</{_NAME.findall(start)[0]}>"
        return before + start + xml + end + rest

    def with_sibling(self, element: Element, xml: str) -> str:
        """Adds XML after an element. Each {} in a tag becomes the element's namespace prefix."""
        before, start, content, end, rest = self.parts(element)
        prefix = _NAME.findall(start)[0].removesuffix(element.tag)
        return before + start + content + end + re.sub(r"(</?)\{\}", rf"\g<1>{prefix}", xml) + rest


class _Collector:
    """Builds a small tree for each unit as the parser passes through it."""

    def __init__(self, path: object, tags: Collection[str]) -> None:
        self._path, self._tags = path, tags
        self._around: list[dict[str, str]] = [{}]  # for each open element, its attributes over its ancestors'
        self._builder = TreeBuilder()
        self._unit: XmlUnit | None = None  # that is being built
        self._units, self._held, self._size = list[XmlUnit](), 0, 0  # not yet taken; their size, and its
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text
        self.parser.SkippedEntityHandler = self._skipped_entity
        self.parser.ExternalEntityRefHandler = self._external_entity

    def take(self) -> list[XmlUnit]:
        units, self._units, self._held = self._units, [], 0
        return units

    def error(self, cause: str) -> InputError:
        return line_error(self._path, self.parser.CurrentLineNumber, cause)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag, around = name.rpartition(":")[2], self._around[-1]
        if len(self._around) > MAX_DEPTH:
            raise self.error(f"has elements nested more than {MAX_DEPTH} deep.")
        if self._unit or tag in self._tags:
            element = self._builder.start(tag, attributes)
            self._unit = self._unit or XmlUnit(element, around, self.parser.CurrentLineNumber, {})
            self._unit.tags[element] = self.parser.CurrentByteIndex, 0
            self._grow(20 + sum(map(len, attributes.values())))
        self._around.append(around | attributes if attributes and not self._unit else around)

    def _end(self, name: str) -> None:
        self._around.pop()
        if unit := self._unit:
            element = self._builder.end(name.rpartition(":")[2])
            unit.tags[element] = unit.tags[element][0], self.parser.CurrentByteIndex
            if element is unit.element:
                self._units.append(unit)
                self._held += self._size
                self._builder, self._unit, self._size = TreeBuilder(), None, 0

    def _text(self, text: str) -> None:
        if self._unit:
            self._builder.data(text)
            self._grow(len(text))

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > MAX_LINE or self._held > 3 * MAX_LINE:  # Only entities make one chunk so large.
            raise self.error(f"has a unit longer than the limit of {MAX_LINE:,} characters.")

    def _skipped_entity(self, name: str, is_parameter: int) -> None:
        """Takes an entity for HTML's, as most are that a DTD would define. The DTD is not read."""
        if not is_parameter:
            if f"{name};" not in html5:
                raise self.error(f"uses the entity &{name};, which it does not define.")
            self._text(html5[f"{name};"])

    def _external_entity(self, *_: str | None) -> int:
        raise self.error("uses an entity that refers to another file. Those are never read.")
