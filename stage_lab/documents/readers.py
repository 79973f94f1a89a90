"""Opening a writer's file with the reader that fits it."""

import re
from dataclasses import replace
from pathlib import Path, PurePath

from stage_lab.documents.document import Document
from stage_lab.documents.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES
from stage_lab.documents.unreadable import UnreadableFile
from stage_lab.support.text.encoding import NoKnownText, decoded, read_bytes

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx")
_HTML = (".html", ".htm", ".xhtml")
_FLOWING = (".docx", ".odt", ".fodt", ".pdf")
SUFFIXES = (".txt", *_MARKDOWN, *_HTML, *_FLOWING)
"""The endings of the files that can be read, in lower case."""

_OTHER_OFFICE = (b"\xd0\xcf\x11\xe0", b"{\\rtf", b"MIME-Version:")
_OFFICE_XML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+"
    rb"<(?:(?P<flat>office:document\s)|\?mso-application)",
    re.DOTALL,
)
_HTML_START = re.compile(
    r"[\s\ufeff]*+<(!doctype html|!--|\?xml|(html|head|meta|style|body|main|article|section|header"
    r"|nav|div|p|h[1-6]|[ou]l|li|table|blockquote|figure|span|strong|em|a|b|br|img)[\s/>])",
    re.IGNORECASE,
)
_HTML_TAG = re.compile(r"</(?:p|div|span|strong|em|a|b|i|li|td|h[1-6])>|<br ?/?>", re.IGNORECASE)


def has_lines(name: str) -> bool:
    """Whether the lines that we read are those that a person sees in the file."""
    return PurePath(name).suffix.lower() not in _FLOWING


def is_html(text: str) -> bool:
    """Whether pasted text is HTML source. One tag within prose may only be a mention."""
    tags = _HTML_TAG.finditer(text)
    return bool(_HTML_START.match(text) or (next(tags, None) and next(tags, None)))


def read_file(path: Path, whole_page: bool = False) -> Document:
    return read_document(read_bytes(path, MAX_FILE_BYTES), str(path), whole_page)


def read_document(
    data: bytes, name: str, whole_page: bool = False, *, max_text_bytes: int = MAX_TEXT_BYTES
) -> Document:
    """The content tells Word, OpenDocument and PDF, and the name's ending the kinds of text.

    With `whole_page`, a web page keeps its navigation and cookie notices.
    """
    suffix = PurePath(name).suffix.lower()
    if not data:
        return Document.plain("", name)
    xml = _OFFICE_XML.match(data[:4096])
    if data.startswith(_OTHER_OFFICE) or (xml and not xml["flat"]):
        raise UnreadableFile(name, "other_office")
    is_zip = data.startswith(b"PK\x03\x04")
    is_pdf = data[:1024].lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and not is_zip)
    is_office = is_zip or suffix in (".docx", ".odt")
    is_flat = xml or (suffix == ".fodt" and not is_zip)
    limit = MAX_FILE_BYTES if is_pdf or is_office or is_flat else max_text_bytes
    if len(data) > limit:
        raise UnreadableFile(name, "too_large", megabytes=limit // 2**20)
    if is_pdf:
        from stage_lab.documents.pdf.reader import read_pdf

        return read_pdf(data, name)
    if is_flat:
        from stage_lab.documents.office.odt_reader import read_flat_odt

        return read_flat_odt(data, name)
    if is_office:
        return _read_office(data, name, "damaged_odt" if suffix == ".odt" else "damaged_docx")
    return _read_text(data, name, suffix, whole_page)


def _read_office(data: bytes, name: str, if_damaged: str) -> Document:
    from stage_lab.documents.office.package import opened

    with opened(data, name, if_damaged) as package:
        if "mimetype" in package.names or "content.xml" in package.names:
            from stage_lab.documents.office.odt_reader import read_odt

            return read_odt(package)
        from stage_lab.documents.office.docx_reader import WordFile

        return replace(WordFile(package).document, kind="word")


def _read_text(data: bytes, name: str, suffix: str, whole_page: bool) -> Document:
    start = data[:4096].replace(b"\0", b"").decode("ascii", errors="ignore")
    try:
        if suffix in _HTML or (suffix not in SUFFIXES and _HTML_START.match(start)):
            from stage_lab.documents.markup.html_reader import read_html

            return read_html(data, name, whole_page)
        text, encoding = decoded(data, name)
    except NoKnownText as error:
        raise UnreadableFile(name, error.reason, line=error.line) from error
    if suffix in _MARKDOWN:
        from stage_lab.documents.markup.markdown_reader import read_markdown

        return replace(read_markdown(text, name), kind="markdown", encoding=encoding)
    return Document(text, text, name=name, kind="text", encoding=encoding)
