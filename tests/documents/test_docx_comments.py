import io
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from writer_files import docx, odt, paragraph, run, table, zipped

from stage_lab.documents.office.docx_comments import Comment, with_comments
from stage_lab.documents.office.docx_reader import WordFile
from stage_lab.documents.office.package import Package, attributes, local_name
from stage_lab.documents.readers import read_document
from stage_lab.documents.unreadable import UnreadableFile

BODY = (
    paragraph("Anna kauft ", run("frisches Br", "<w:b/>"), "ot und Ali kocht."),
    paragraph(
        f"<w:hyperlink>{run('Hier')}</w:hyperlink>",
        "<w:r><w:t>ist</w:t><w:tab/><w:t>es.</w:t></w:r>",
    ),
    table([paragraph("Wir lesen, und ihr schreibt."), paragraph("Gut")]),
)
LETTER = docx(*BODY)
PROSE = read_document(LETTER, "a.docx").prose


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def comments_in(data, part="word/document.xml"):
    """The text of each comment, and the words that it spans."""
    files = members(data)
    texts = {
        attributes(comment)["id"]: "\n".join("".join(p.itertext()) for p in comment)
        for comment in etree.fromstring(files["word/comments.xml"])
    }
    spanned, open_ids, found = {}, set(), {}
    for element in etree.fromstring(files[part]).iter():
        name, number = local_name(element), attributes(element).get("id")
        if name == "commentRangeStart":
            open_ids.add(number)
            spanned[number] = ""
        elif name == "commentRangeEnd":
            open_ids.remove(number)
        elif name == "commentReference":
            found[texts[number]] = spanned.get(number)
        elif name in ("t", "tab"):
            spanned |= {n: spanned[n] + (element.text or "\t") for n in open_ids}
    return found


def on(data, words, text):
    start = read_document(data, "a.docx").prose.index(words)
    return Comment(start, start + len(words), text)


def test_the_runs_that_hold_a_range():
    held = WordFile(Package(LETTER, "a.docx")).runs(*on(LETTER, "kauft frisches Brot", "")[:2])
    assert [(h.part, local_name(h.run), h.holder.text[h.start : h.end]) for h in held] == [
        ("word/document.xml", "r", text) for text in ("kauft ", "frisches Br", "ot")
    ]


EDGES = st.sampled_from([index for index, letter in enumerate(PROSE) if letter != "\n"])


@settings(max_examples=50)
@given(st.lists(st.tuples(EDGES, EDGES).map(sorted), min_size=1, max_size=6))
def test_any_ranges_get_their_comments_and_the_text_stays(ranges):
    comments = [Comment(a, b + 1, f"Nr. {n}") for n, (a, b) in enumerate(ranges)]
    commented = with_comments(LETTER, comments)
    assert read_document(commented, "a.docx") == read_document(LETTER, "a.docx")
    assert comments_in(commented) == {t: PROSE[a:b].replace("\n", "") for a, b, t in comments}


def test_a_parted_run_keeps_its_looks():
    body = etree.fromstring(
        members(with_comments(LETTER, [on(LETTER, "isch", "x")]))["word/document.xml"]
    )
    bold = [r.findtext("{*}t") for r in body.iter("{*}r") if r.find("{*}rPr/{*}b") is not None]
    assert bold == ["fr", "isch", "es Br"]


def test_earlier_comments_and_all_other_parts_stay():
    once = with_comments(LETTER, [on(LETTER, "Anna", "Wer <ist> das?\x0b\nFragen & Antworten")])
    theirs = members(once)["word/comments.xml"].replace(b"stage-lab", b"Kim")
    once = zipped(members(once) | {"word/comments.xml": theirs})
    stale = with_comments(once, [on(once, "Ali", "Veraltet")])
    assert comments_in(with_comments(stale, [])) == comments_in(once)
    twice = with_comments(stale, [on(once, "Anna kauft", "Teilen")])
    assert comments_in(twice) == {**comments_in(once), "Teilen": "Anna kauft"}
    assert "Wer <ist> das?" in next(iter(comments_in(once)))
    before, first, second = members(LETTER), members(once), members(twice)
    story = {"word/document.xml", "word/comments.xml"}
    assert {n for n in first if first[n] != before.get(n)} == story | {
        "[Content_Types].xml",
        "word/_rels/document.xml.rels",
    }
    assert {n for n in second if second[n] != first.get(n)} == story
    assert with_comments(LETTER, []) == LETTER


def test_marks_stay_outside_a_plain_form_field():
    control = "<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"
    inline, block = control.format(run("Anna Kern")), control.format(paragraph("Ali Berg"))
    data = docx(paragraph("Name: ", inline), block, paragraph("Ende"))
    commented = with_comments(data, [on(data, "Kern", "a"), on(data, "Berg", "b")])
    assert comments_in(commented) == {"a": "Anna Kern", "„Berg“\nb": ""}
    body = members(commented)["word/document.xml"].decode()
    assert not re.search("<w:sdt>((?!</w:sdt>).)*<w:comment", body)


def test_comments_outside_the_body():
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Im Kasten')}</w:txbxContent></w:pict></w:r>"
    data = docx(
        paragraph("Hallo.", box),
        '<w:altChunk r:id="aFChunk"/>',
        chunk=("a.txt", "Im Anhang"),
        header=paragraph("Im Kopf"),
        footnotes=f"<w:footnote>{paragraph('Die Note')}</w:footnote>",
    )
    quoted = ["Im Kasten", "Im Anhang", "Im Kopf", "Note"]
    commented = with_comments(data, [on(data, words, "Teilen") for words in quoted])
    assert comments_in(commented) == {f"„{words}“\nTeilen": "" for words in quoted}
    assert comments_in(commented, "word/footnotes.xml") == {}


@pytest.mark.parametrize(
    "data", [b"Wir gehen.", odt("<text:p>Wir gehen.</text:p>")], ids=["txt", "odt"]
)
def test_other_formats_are_refused(data):
    with pytest.raises(UnreadableFile, match="brief: comments can be written only into a Word"):
        with_comments(data, [Comment(0, 3, "x")], "brief")
