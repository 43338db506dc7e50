"""Documents, books and workbooks are zip archives of XML parts, which refer to one another by name."""

import posixpath
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from explorer.engine.errors import InputError
from explorer.formats.packaging import with_members
from explorer.formats.text import File, VirtualFile


class Package:
    def __init__(self, path: File, archive: ZipFile, limit: int) -> None:
        """`limit` is for the bytes of the parts that are read, unpacked."""
        self.path, self._archive, self._limit, self._read = path, archive, limit, 0
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in archive.infolist()}
        self._trees: dict[str, Any] = {}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def __getitem__(self, name: str) -> Any:
        """Gives a part's tree, which keeps any changes for `written`."""
        if name.lower() not in self._trees:
            self._trees[name.lower()] = self._parsed(name)
        return self._trees[name.lower()]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}")

    def beside(self, part: str, address: str) -> str:
        """Gives the name of the part that an address in another leads to."""
        path = posixpath.join("/", posixpath.dirname(part), unquote(address.partition("#")[0]))
        return posixpath.normpath(path).lstrip("/")

    def related(self, part: str, *kinds: str) -> dict[str, str]:
        """Names the parts that one refers to, of any kind or of these, by id. Lost ones are passed over."""
        if links_of(part) not in self:
            return {}
        return {
            link.get("Id"): target
            for link in self[links_of(part)].iterchildren("{*}Relationship")
            if not kinds or link.get("Type", "").rpartition("/")[2] in kinds
            if (target := self.beside(part, link.get("Target", ""))) in self
        }

    def data(self, name: str) -> bytes:
        if not (entry := self._entries.get(name.lower())):
            raise self.error(f"is damaged: it lacks its part “{name}”.")
        if entry.flag_bits & 1:
            raise self.error("is protected by a password. Save it without one.")
        self._read += entry.file_size
        if self._read > self._limit:
            raise self.error(f"its text is larger than the limit of {self._limit // 10**6:,} MB, unpacked.")
        return self._archive.read(entry)

    def file(self, name: str) -> VirtualFile:
        return VirtualFile.of(name, self.data(name), f"{self.path}/{name}")

    def bare(self, name: str) -> Any:
        """Gives a part's tree without namespaces, which are all that Word's Strict files change."""
        root = self._parsed(name)
        etree.strip_elements(root, etree.Entity, etree.Comment, etree.PI, with_tail=False)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            for key, value in element.items():
                element.set(key.rpartition("}")[2], value)
        return root

    def written(self, without: list[str]) -> bytes:
        contents = {name: etree.tostring(root, encoding="UTF-8") for name, root in self._trees.items()}
        both = contents | dict.fromkeys(map(str.lower, without))
        return with_members(self.path, {self._entries[name].filename: data for name, data in both.items()})

    def _parsed(self, name: str) -> Any:
        # Excel's own drawings of comments are not always well formed.
        parser = etree.XMLParser(resolve_entities=False, recover=name.endswith(".vml"))
        try:
            return etree.fromstring(self.data(name), parser)
        except etree.XMLSyntaxError as error:
            raise self.error(f"is damaged: {error.msg}.") from error


def remove(elements: Iterable[Any]) -> None:
    for element in list(elements):
        element.getparent().remove(element)


def links_of(part: str) -> str:
    """Names the part that lists what another refers to."""
    return posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")
