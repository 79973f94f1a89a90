"""Small Word, OpenDocument and PDF files for the tests, written as offices write them."""

import io
import zipfile
import zlib
from xml.sax.saxutils import escape

from stage_lab.documents.sentences.passages import split_sentences

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
STYLES = """
<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/>
  <w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
<w:style w:styleId="Eigene"><w:name w:val="Eigene"/><w:basedOn w:val="berschrift1"/></w:style>
<w:style w:styleId="Punkte"><w:name w:val="List Bullet"/>
  <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="SourceCode"><w:name w:val="Source Code"/></w:style>
"""


def sentences(document):
    """What the model would get. Headings start with #."""
    passages = split_sentences(document)
    return ["#" * p.heading + p.phrase.replace(" \\newline ", "\n") for p in passages]


def run(text, looks=""):
    looks = looks and f"<w:rPr>{looks}</w:rPr>"
    return f'<w:r>{looks}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*parts, style=None, properties=""):
    """Each part is plain text or XML."""
    properties += f'<w:pStyle w:val="{style}"/>' if style else ""
    content = "".join(part if part.startswith("<w:") else run(part) for part in parts)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def _relations(**targets):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = "".join(
        f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{links}</Relationships>'


def table(*rows):
    """Each cell is a paragraph's XML."""
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def docx(*body, footnotes="", prolog="", styles="", chunk=None, **stories):
    """`stories` are a header, footer or comments. `chunk` is a file's name and content."""
    stories |= {"styles": STYLES + styles, "footnotes": footnotes}
    roots = {kind: {"header": "hdr", "footer": "ftr"}.get(kind, kind) for kind in stories}
    targets = {kind: f"{kind}.xml" for kind in stories} | ({"aFChunk": chunk[0]} if chunk else {})
    types = "".join(
        f'<Override PartName="/word/{kind.removesuffix(".main")}.xml" ContentType="application/'
        f'vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>'
        for kind in ("document.main", *stories)
    )
    parts = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/'
        'content-types"><Default Extension="rels" ContentType="application/'
        f'vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relations(officeDocument="word/document.xml"),
        "word/_rels/document.xml.rels": _relations(**targets),
        "word/document.xml": f"{prolog}<w:document {NAMESPACES}><w:body>{''.join(body)}</w:body>"
        "</w:document>",
    }
    for kind, root in roots.items():
        parts[f"word/{kind}.xml"] = f"<w:{root} {NAMESPACES}>{stories[kind]}</w:{root}>"
    return zipped(parts | ({f"word/{chunk[0]}": chunk[1]} if chunk else {}))


ODF_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "text", "table", "style")},
        **{"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"},
    }.items()
)


def odt(body, styles="", margins=""):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {ODF_NAMESPACES}><office:body>"
            f"<office:text>{body}</office:text></office:body></office:document-content>",
            "styles.xml": f"<office:document-styles {ODF_NAMESPACES}>"
            f"<office:styles>{styles}</office:styles><office:master-styles>"
            f'<style:master-page style:name="Standard">{margins}</style:master-page>'
            "</office:master-styles></office:document-styles>",
        }
    )


PICTURE = "q 100 0 0 100 60 600 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def text_at(left, down, text, size=12, bold=False):
    """A line of a PDF's page, `down` points from the top of A4."""
    written = text.encode("cp1252").hex()
    return f"BT /F{int(bold)} {size} Tf {left} {842 - down} Td <{written}> Tj ET"


def pdf(*pages, locked=False, catalog="", entries="", resources="", more=()):
    """Each page is a list of drawing commands, and has the same `entries` and `resources`.

    `more` objects follow the pages, so with one page the first of them is "5 0 R".
    """
    fonts = "".join(
        f"/F{number} <</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>"
        for number, font in enumerate(("Helvetica", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>".encode()]
    objects.append(f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode())
    for commands in pages:
        page = f"/MediaBox[0 0 595 842]{entries}/Resources<</Font<<{fonts}>>{resources}>>"
        page += f"/Contents {len(objects) + 2} 0 R"
        packed = zlib.compress("\n".join(commands).encode())
        objects.append(f"<</Type/Page/Parent 2 0 R{page}>>".encode())
        objects.append(
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(packed), packed)
        )
    objects += (content.encode() for content in more)
    data, index = bytearray(b"%PDF-1.4\n"), ["0000000000 65535 f \n"]
    for number, content in enumerate(objects, 1):
        index.append(f"{len(data):010} 00000 n \n")
        data += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    key = f"<{'ab' * 32}>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>/ID[{key}{key}]" * locked
    trailer = f"trailer<</Size {len(index)}/Root 1 0 R{lock}>>\nstartxref\n{len(data)}\n%%EOF"
    return bytes(data) + f"xref\n0 {len(index)}\n{''.join(index)}{trailer}".encode()


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()
