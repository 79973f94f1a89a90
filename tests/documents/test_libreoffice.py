"""Files as a real office saves and opens them."""

import shutil
import zipfile

import pytest
from brochure import brochure
from libreoffice import save_as
from lxml import etree
from writer_files import ODF_NAMESPACES, docx, paragraph, run, table

import stage_lab
from stage_lab.documents.office.docx_comments import Comment, with_comments
from stage_lab.documents.readers import read_document, read_file
from stage_lab.documents.sentences.passages import split_sentences

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice (soffice)"),
]

FORMATS = ("odt", "docx", "html", "pdf")
BROCHURES = ("brochure.pdf", "tagged-brochure.pdf")
LONG = (
    "Am Montag kauft Anna im Markt am Rathaus einen roten Schal für ihre kleine Schwester, "
    "und danach fährt sie mit dem Bus zu ihrer Oma nach Hause."
)
BLOCKS = [
    ("h1", "So bekommen Sie Geld"),
    ("p", "Sie bekommen Geld,\nwenn Sie keine Arbeit haben."),
    ("p", LONG),
    ("p", "Gehen Sie zum Sozial-Amt,"),
    ("p", "weil man Ihnen dort hilft."),
    ("p", "Bitte bringen Sie mit:"),
    ("bullets", ["Ihren Ausweis", "ein Foto,\ndas neu ist", "Sie brauchen auch einen Stift."]),
    ("h2", "Wir haben offen und beraten Sie"),
    ("table", [["Tag", "Angebot"], ["Montag", "Wir beraten Sie,\nund wir helfen beim Antrag."]]),
    ("p", "So geht es:"),
    ("numbers", ["Füllen Sie den Antrag aus.", "den Antrag abgeben"]),
    ("page", "Fragen"),
    ("table", [["Wer hilft", "das Amt"], [LONG, "Das Amt prüft den Antrag und schreibt Ihnen."]]),
    ("p", "Wir freuen uns auf Sie."),
]
STYLES = """<office:styles>
<style:style style:name="p" style:family="paragraph">
  <style:paragraph-properties fo:margin-bottom="0.2cm"/>
  <style:text-properties fo:font-size="14pt"/></style:style>
<style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph"
  style:default-outline-level="1"><style:text-properties fo:font-size="20pt"/></style:style>
<style:style style:name="Heading_20_2" style:display-name="Heading 2" style:family="paragraph"
  style:default-outline-level="2"><style:text-properties fo:font-size="16pt"/></style:style>
</office:styles><office:automatic-styles>
<style:style style:name="page" style:family="paragraph" style:parent-style-name="Heading_20_1">
  <style:paragraph-properties fo:break-before="page"/></style:style>
<style:style style:name="cell" style:family="table-cell">
  <style:table-cell-properties fo:border="0.5pt solid #000000" fo:padding="0.1cm"/></style:style>
<text:list-style style:name="bullets"><text:list-level-style-bullet text:level="1"
  text:bullet-char="•"><style:list-level-properties text:min-label-width="0.6cm"/>
  </text:list-level-style-bullet></text:list-style>
<text:list-style style:name="numbers"><text:list-level-style-number text:level="1"
  style:num-format="1" style:num-suffix="."><style:list-level-properties
  text:min-label-width="0.6cm"/></text:list-level-style-number></text:list-style>
</office:automatic-styles>"""

PLAIN = docx(
    paragraph("Anna kauft ", run("frisches Br", "<w:b/>"), "ot und Ali kocht. Das ist gut."),
    table([paragraph("Wir lesen, und ihr schreibt."), paragraph("Montag")]),
    paragraph("Sie bekommen Geld,"),
    paragraph("wenn Sie krank sind."),
)
COMMENTED = ["kauft frisches Brot", "und ihr schreibt", "Geld,\nwenn Sie"]


def block(kind, content):
    if kind == "p":
        lines = content.replace("\n", "<text:line-break/>")
        return f'<text:p text:style-name="p">{lines}</text:p>'
    if kind == "table":
        cell = '<table:table-cell table:style-name="cell">{}</table:table-cell>'
        rows = ("".join(cell.format(block("p", text)) for text in row) for row in content)
        return (
            '<table:table><table:table-column table:number-columns-repeated="2"/>'
            f"{''.join(f'<table:table-row>{row}</table:table-row>' for row in rows)}</table:table>"
        )
    if isinstance(content, list):
        items = "".join(f"<text:list-item>{block('p', item)}</text:list-item>" for item in content)
        return f'<text:list text:style-name="{kind}">{items}</text:list>'
    style, level = ("page", 1) if kind == "page" else (f"Heading_20_{kind[1]}", kind[1])
    return f'<text:h text:style-name="{style}" text:outline-level="{level}">{content}</text:h>'


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """The folder with the text in every format, and the commented Word file as OpenDocument."""
    folder = tmp_path_factory.mktemp("office")
    (folder / "text.fodt").write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {ODF_NAMESPACES} '
        'office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">'
        f"{STYLES}<office:body><office:text>{''.join(block(*b) for b in BLOCKS)}"
        "</office:text></office:body></office:document>",
        "utf-8",
    )
    prose = read_document(PLAIN, "a.docx").prose
    comments = [Comment(prose.index(w), prose.index(w) + len(w), f"Zu {w[:3]}") for w in COMMENTED]
    (folder / "commented.docx").write_bytes(with_comments(PLAIN, comments))
    texts = {f"text.{suffix}": "text.fodt" for suffix in FORMATS}
    (folder / "brochure.fodt").write_text(brochure(), "utf-8")
    texts |= dict.fromkeys(BROCHURES, "brochure.fodt")
    save_as(folder, texts | {"commented.odt": "commented.docx"})
    return folder


def test_every_format_gives_the_same_sentences_and_findings(saved):
    model = stage_lab.load()
    odt, *others = (
        [
            (f.text.split(), f.count, f.flagged, f.confidence, f.statement_texts())
            for f in model.analyze_file(saved / f"text.{suffix}")
        ]
        for suffix in FORMATS
    )
    assert len(odt) == 22 and (LONG.split(), True) in [(row[0], row[2]) for row in odt]
    for found in others:
        assert found == odt


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_gives_the_same_places(saved, suffix):
    document = read_file(saved / f"text.{suffix}")
    # LibreOffice notes no page breaks in a Word file.
    first, second = (None, None) if suffix in ("html", "docx") else (1, 2)
    words = ("Ihren Ausweis", "Wir beraten", "Das Amt prüft", "Wir freuen")
    assert [document.location(document.prose.index(text)) for text in words] == [
        (first, "So bekommen Sie Geld", None),
        (first, "Wir haben offen und beraten Sie", "table"),
        (second, "Fragen", "table"),
        (second, "Fragen", None),
    ]
    assert document.notices == ()


@pytest.mark.parametrize("name", BROCHURES)
def test_a_brochure_gives_the_findings_of_its_source(saved, name):
    model = stage_lab.load()
    source, exported = (
        sorted(
            (f.text.split(), f.count, f.level or "", f.statement_texts())
            for f in model.analyze_file(saved / file)
        )
        for file in ("brochure.fodt", name)
    )
    assert len(source) > 90 and exported == source
    assert max(region.page or 0 for region in read_file(saved / name).regions) >= 5


def test_a_commented_file_opens_with_its_text_and_comments_in_place(saved):
    documents = read_file(saved / "commented.odt"), read_document(PLAIN, "a.docx")
    opened, plain = ([p.phrase for p in split_sentences(document)] for document in documents)
    assert opened == plain
    with zipfile.ZipFile(saved / "commented.odt") as archive:
        body = etree.fromstring(archive.read("content.xml")).find("{*}body")
    for comment in list(body.iter("{*}annotation")):
        text = "".join(comment.find("{*}p").itertext())
        comment.clear(keep_tail=True)
        comment.text = f"⟦{text}|"
    for end in body.iter("{*}annotation-end"):
        end.text = "⟧"
    marked = "\n".join("".join(p.itertext()) for p in body.iter("{*}p"))
    found = [part.partition("⟧")[0] for part in marked.split("⟦")[1:]]
    assert found == [f"Zu {words[:3]}|{words}" for words in COMMENTED]
