"""Reads the text that a browser would show of HTML, less its code and the marks that lead to footnotes."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from lxml import etree

from explorer.engine.sentences.prose import Break
from explorer.engine.steps import Steps
from explorer.formats.documents.paragraphs import Paragraph, broken_paragraph
from explorer.formats.documents.plain import is_prose, read_plain
from explorer.formats.documents.signs import formula, in_font, lowered, raised
from explorer.formats.parts import Package
from explorer.formats.text import read_text

_KINDS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Break.HEADING),
    **dict.fromkeys(("li", "dt", "dd", "td", "th", "option"), Break.ITEM),
}
_BLOCKS = {
    *_KINDS,
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "details", "div"),
    *("dl", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "main", "nav"),
    *("ol", "p", "pre", "section", "summary", "table", "tr", "ul"),
}
_UNREAD = {
    *("title", "script", "style", "template", "noscript", "svg", "iframe", "textarea", "rt", "rp", "del"),
    *("annotation", "annotation-xml", "mphantom"),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SHIFTED = re.compile(r"vertical-align\s*:\s*(sup|sub)")
_SIGN_FONT = re.compile(r"font-family\s*:\W*(symbol|wingdings)\b", re.IGNORECASE)
_ASIDE = re.compile("pagebreak|noteref|backlink")  # roles
_NOTE_MARK = re.compile(r"\s*(?:\[\w{1,6}(?::\d+)?\]|[*†‡↑↩^\ufe0e¶#]+)\s*")
_RAISED_NOTE_MARK = re.compile(r"\s*\(?\w{1,3}\)?\s*")
_SWALLOWING = re.compile(
    r"<(/?)(title|script|style|textarea|template|noscript|iframe|xmp|plaintext|noframes|noembed|pre)"
    r"(?![\w:-])[^<>]{0,1000}>",
    re.IGNORECASE,
)
_VOID = {"br", "hr", "img", "wbr", "input"}
_LINE_BREAK, _LESS_THAN = "\0", "\ufdd0"  # Neither is in any text that the parser lets through.


def read_html(text: str) -> list[Paragraph]:
    # Given a target, the parser builds no tree, and so has no limit on the depth of unclosed tags.
    parser = etree.HTMLParser(target=(reader := _PageReader()), encoding="utf-8", huge_tree=True)
    parser.feed(_unclosed_as_text(text).replace(_LINE_BREAK, " ").encode(errors="replace") + b" ")
    parser.close()
    return reader.paragraphs


def read_markdown(text: str) -> list[Paragraph]:
    """Reads CommonMark, with tables, footnotes, task lists and front matter."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    def inline_tag(_: Any, tokens: list[Any], at: int, *rest: Any) -> str:
        """A tag that its paragraph does not close is being named, not used."""
        tag, name = tokens[at].content, re.match(r"<([\w-]+)[^>]*(?<!/)>", tokens[at].content.lower())
        is_closed = name and any(each.content.lower() == f"</{name[1]}>" for each in tokens[at:])
        return str(tag if not name or name[1] in _VOID or is_closed else tag.replace("<", _LESS_THAN))

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(front_matter_plugin).use(tasklists_plugin)
    parser.add_render_rule("html_inline", inline_tag)
    return read_html(parser.render(_unclosed_as_text(text)))


def read_epub(book: Package) -> Steps[list[Paragraph]]:
    """Reads the chapters of a book, in the order of its spine."""
    name = "".join(book.bare("META-INF/container.xml").xpath("(//rootfile/@full-path)[1]"))
    package, locks = book.bare(name), "META-INF/encryption.xml"
    locked = book.bare(locks).xpath("//CipherReference/@URI") if locks in book else []
    items = (item for item in package.iter("item") if "html" in item.get("media-type", ""))
    pages = {item.get("id"): book.beside(name, item.get("href", "")) for item in items}
    if {book.beside("", each) for each in locked} & {*pages.values()}:
        raise book.error("is locked by its seller (DRM). Ask for a copy without that.")
    paragraphs = []
    for page in dict.fromkeys(pages[each] for each in package.xpath("spine/itemref/@idref") if each in pages):
        paragraphs += read_html(read_text(book.file(page)))
        yield None
    return paragraphs


def _unclosed_as_text(text: str) -> str:
    """Makes text of each unclosed tag that would hide the rest, such as a <title> named in prose."""
    pieces, stop, closed = list[str](), len(text), set()
    for tag in reversed(list(_SWALLOWING.finditer(text))):
        name = tag[2].lower()
        if tag[1]:
            closed.add(name)
        elif name not in closed or tag[0].endswith("/>"):
            pieces += text[tag.end() : stop], "" if tag[0].endswith("/>") else _LESS_THAN + tag[0][1:]
            stop = tag.start()
        elif name != "script":  # A script may write another's tag.
            closed.remove(name)
    return "".join([text[:stop], *reversed(pieces)])


class _Open(NamedTuple):
    """Holds what an open element passes on to those within it."""

    kind: Break = Break.PARAGRAPH
    is_unread: bool = False
    is_preformatted: bool = False
    is_formula: bool = False
    is_raised: bool = False
    is_link: bool = False  # to a place in a page, as a footnote's mark is
    shift: str = ""  # "sup" or "sub", for itself alone
    font: str = ""
    start: int = 0  # its first piece of text


class _PageReader:
    """Follows the parser, which reports an end for every element that it starts."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self._pieces: list[str] = []
        self._open = [_Open()]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag, outer = tag.rpartition(":")[2], self._open[-1]
        roles = attributes.get("role", "") + attributes.get("epub:type", "")
        classes, style = attributes.get("class", ""), attributes.get("style", "")
        # A page that draws a formula itself keeps its MathML hidden, and that is the copy to read.
        is_hidden = ("hidden" in attributes or _HIDDEN.search(style)) and "mathml" not in classes
        is_code = (tag == "code" and outer.is_preformatted) or classes == "katex-html"
        if outer.is_unread or tag in _UNREAD or is_hidden or is_code or _ASIDE.search(roles):
            self._open.append(_Open(is_unread=True))
            return
        if tag in _BLOCKS:
            self.close()
        elif tag == "br":
            self._pieces.append("\n" if outer.is_preformatted else _LINE_BREAK)
        shift = tag if tag in ("sup", "sub") else "".join(_SHIFTED.findall(style)[:1])
        opened = _Open(
            _KINDS.get(tag, outer.kind),
            is_preformatted=outer.is_preformatted or tag == "pre",
            is_formula=outer.is_formula or tag == "math",
            is_raised=outer.is_raised or shift == "sup",
            is_link=outer.is_link or (tag == "a" and "#" in attributes.get("href", "")),
            shift=shift,
            font=attributes.get("face") or "".join(_SIGN_FONT.findall(style)[:1]) or outer.font,
            start=len(self._pieces),
        )
        self._open.append(opened)

    def end(self, tag: str) -> None:
        tag, element = tag.rpartition(":")[2], self._open[-1]
        if element.is_unread:
            pass
        elif tag in _BLOCKS:
            self.close()
        elif element.is_formula:
            self._pieces[element.start :] = [formula(tag, self._pieces[element.start :])]
        elif tag == "a" or element.shift:
            text = "".join(self._pieces[element.start :])
            is_mark = _NOTE_MARK.fullmatch(text) or (element.is_raised and _RAISED_NOTE_MARK.fullmatch(text))
            if element.is_link and is_mark:
                text = ""
            elif element.shift and not _NOTE_MARK.fullmatch(text):
                text = raised(text) if element.shift == "sup" else lowered(text)
            self._pieces[element.start :] = [text]
        self._open.pop()

    def data(self, text: str) -> None:
        if not self._open[-1].is_unread and (text.strip() or not self._open[-1].is_formula):
            self._pieces.append(in_font(text.replace(_LESS_THAN, "<"), self._open[-1].font))

    def close(self) -> None:
        """Ends the paragraph that is being read."""
        text, self._pieces = "".join(self._pieces), []
        if not self._open[-1].is_preformatted:
            self.paragraphs += broken_paragraph(text.split(_LINE_BREAK), self._open[-1].kind)
        elif is_prose(text):
            self.paragraphs += read_plain(text.split("\n"))
