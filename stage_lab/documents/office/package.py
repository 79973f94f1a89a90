"""The zip archive of XML parts that a Word or OpenDocument file is."""

import copy
import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from stage_lab.documents import limits
from stage_lab.documents.unreadable import UnreadableFile

Element: TypeAlias = etree._Element

DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    etree.XMLSyntaxError,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,  # An encrypted or unknown kind of entry.
    ValueError,
)


class Package:
    """A package within an `outer` one draws on the same room for what it unpacks."""

    def __init__(self, data: bytes, name: str, outer: "Package | None" = None) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = set(self.archive.namelist())
        self._entries = {_folded(entry.filename): entry for entry in self.archive.infolist()}
        self.name = name
        self.outer = outer
        self._unpacked = 0
        self._roots: dict[str, Element] = {}
        self.has("[Content_Types].xml")  # Nothing links to it, so this settles its spelling.

    def has(self, part: str) -> bool:
        """Letter case does not count. From now on the part is spelled as it was asked for."""
        if part not in self.names and (entry := self._entries.get(_folded(part))):
            self.names.discard(entry.filename)
            self.names.add(part)
            entry.filename = part
        return part in self.names

    def read(self, part: str) -> bytes:
        entry = self._entries[_folded(part)]
        owner = self.outer or self
        owner._unpacked += entry.file_size
        limits.check_unpacked(self.name, owner._unpacked, limits.MAX_UNPACKED_BYTES)
        return self._unpack(entry)

    def _unpack(self, entry: zipfile.ZipInfo) -> bytes:
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("only these two are unpacked within a bound, and offices use no other")
        with self.archive.open(entry) as file:
            return file.read(entry.file_size)

    def xml(self, part: str) -> Element:
        """The same tree at each call, so that changes to it add up."""
        if part not in self._roots:
            self._roots[part] = parsed(self.read(part))
        return self._roots[part]

    def roots(self, *parts: str) -> list[Element]:
        """The trees of those parts that exist."""
        return [self.xml(part) for part in parts if self.has(part)]

    def links(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that `part` refers to, by id. The package itself is the part ""."""
        found = {}
        for link in (link for root in self.roots(self.links_part(part)) for link in root):
            if link.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join(posixpath.dirname(part), link.get("Target", ""))
                target = found[link.get("Id", "")] = posixpath.normpath(path).lstrip("/")
                self.has(target)  # The link settles how the part is spelled.
        return found

    def links_part(self, part: str) -> str:
        return posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")

    def repacked(self, changed: dict[str, Element]) -> bytes:
        entries = self.archive.infolist()
        room = 3 * limits.MAX_FILE_BYTES  # Pictures hardly shrink, so this holds any real file.
        limits.check_unpacked(self.name, sum(entry.file_size for entry in entries), room)
        written = {
            part: etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
            for part, root in changed.items()
        }
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for entry in entries:
                content = written.get(entry.filename) or self._unpack(entry)
                archive.writestr(copy.copy(entry), content)
            for part in sorted(written.keys() - self.names):
                archive.writestr(zipfile.ZipInfo(part), written[part], zipfile.ZIP_DEFLATED)
        return data.getvalue()


def _folded(part: str) -> str:
    return unquote(part).replace("\\", "/").lower()


def parsed(xml: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(xml, parser)
    if root.getroottree().docinfo.doctype:
        raise ValueError("offices declare no entities")
    return root


@contextmanager
def opened(data: bytes, name: str, if_damaged: str) -> Iterator[Package]:
    try:
        yield Package(data, name)
    except DAMAGE as error:
        raise UnreadableFile(name, if_damaged) from error


def local_name(element: Element) -> str:
    """Without the namespace, which differs between versions of the formats."""
    return str(element.tag).rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}
