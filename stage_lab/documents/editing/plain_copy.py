"""A new Word or text file that holds only a document's prose, for formats that take no edits."""

import io
import re
import zipfile
from xml.sax.saxutils import escape

from stage_lab.documents.document import LINE_END, Document, line_starts
from stage_lab.documents.office.docx_copy import NOT_IN_XML

_SYMBOL_BULLET = re.compile(r"^[\uf000-\uf0ff](?=\s)", re.MULTILINE)
_SCHEMAS = "http://schemas.openxmlformats.org"
_W = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_LINK = (
    f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/{{}}" Target="{{}}"/></Relationships>'
)
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default '
    'Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_TYPE}.document.main+xml"/>'
    f'<Override PartName="/word/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": _LINK.format("officeDocument", "word/document.xml"),
    "word/_rels/document.xml.rels": _LINK.format("styles", "styles.xml"),
    "word/styles.xml": f"<w:styles {_W}><w:docDefaults><w:rPrDefault><w:rPr>"
    '<w:rFonts w:ascii="Arial" w:hAnsi="Arial"/><w:sz w:val="28"/><w:lang w:val="de-DE"/>'
    '</w:rPr></w:rPrDefault><w:pPrDefault><w:pPr><w:spacing w:after="160"/></w:pPr>'
    '</w:pPrDefault></w:docDefaults><w:style w:type="paragraph" w:styleId="Heading1">'
    '<w:name w:val="heading 1"/><w:pPr><w:spacing w:before="360" w:after="120"/>'
    '<w:outlineLvl w:val="0"/></w:pPr><w:rPr><w:b/><w:sz w:val="36"/></w:rPr></w:style></w:styles>',
}


def with_bullets(prose: str) -> str:
    """A symbol font's bullet shows as a box in any other font."""
    return _SYMBOL_BULLET.sub("•", prose)


def plain_text(document: Document) -> bytes:
    """An empty line stands between two paragraphs."""
    if not document.openings:
        return document.prose.encode()
    paragraphs = ("\n".join(line for _, line in lines) for lines in _paragraphs(document))
    return "\n\n".join(filter(None, paragraphs)).encode() + b"\n"


def plain_docx(document: Document) -> bytes:
    """Headings and bold lines stay what they are."""
    paragraphs = []
    for lines in _paragraphs(document):
        style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' * document.is_heading(lines[0][0])
        runs = "<w:r><w:br/></w:r>".join(
            f"<w:r>{'<w:rPr><w:b/></w:rPr>' * (start in document.bold_lines)}"
            f'<w:t xml:space="preserve">{escape(NOT_IN_XML.sub("", line))}</w:t></w:r>'
            for start, line in lines
        )
        paragraphs.append(f"<w:p>{style}{runs}</w:p>")
    body = f"<w:document {_W}><w:body>{''.join(paragraphs)}</w:body></w:document>"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (_PARTS | {"word/document.xml": body}).items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>{content}')
    return data.getvalue()


def _paragraphs(document: Document) -> list[list[tuple[int, str]]]:
    """The lines of each, with their starts. In plain text, each line is one."""
    found: list[list[tuple[int, str]]] = []
    prose = with_bullets(document.prose)
    for start, line in zip(line_starts(prose), LINE_END.split(prose), strict=True):
        if not (found and document.openings) or document.openings.get(start):
            found.append([])
        found[-1].append((start, line))
    return found
