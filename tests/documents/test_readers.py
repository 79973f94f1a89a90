import html
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from writer_files import PICTURE, docx, odt, paragraph, pdf, run, sentences, text_at, zipped

from stage_lab.documents import limits, readers
from stage_lab.documents.notices import NOTICES
from stage_lab.documents.readers import read_document
from stage_lab.documents.sentences.passages import split_sentences
from stage_lab.documents.unreadable import REASONS, UnreadableFile


def read(content, name):
    return sentences(
        read_document(content if isinstance(content, bytes) else content.encode(), name)
    )


LETTER = [
    "#So bekommen Sie Geld",
    "Sie bekommen Geld,\nwenn Sie für uns arbeiten.",
    "Das heißt:",
    "Die Fahrerinnen und Lehrerinnen zahlen „nichts“.",
    "Bringen Sie mit:",
    "den Ausweis",
    "ein Foto",
    "Wir warten.",
]
TEXT = """So bekommen Sie Geld

Sie bekommen Geld,
wenn Sie für uns arbeiten.
Das heißt:
Die Fahrer*innen und Lehrer*innen zahlen „nichts“.
Bringen Sie mit:
• den Ausweis
• ein Foto
Wir warten.
"""
MARKDOWN = """---
title: Das steht nicht im Text.
---
# So bekommen Sie Geld #

> Sie bekommen **Geld**,\\
> wenn Sie f&uuml;r [uns](https://example.org/arbeiten "uns arbeiten.") arbeiten.

```
Das ist Code.
```

Das heißt:<br>
Die Fahrer*innen und Lehrer\\*innen zahlen ~~viel~~ `x = 1` „_nichts_“.

<script>

var text = "Das ist ein Skript.";
</script>

Bringen Sie mit:
1. den ![Ein Bild.](a.png) Ausweis
   - [ ] ein Foto

<!-- Das ist ein Kommentar. -->
<p>Wir warten.</p>
"""
CLEAN_HTML = """<!doctype html><html><head><title>Ein Titel</title><style>p {}</style></head>
<h1>So bekommen Sie Geld</h1><script>if (a < b) alert("<p>Das ist Code.</p>")</script>
<p>Sie bekommen Geld,<br>wenn Sie für uns arbeiten.
<p>Das heißt:<br/>Die Fahrer*innen und Lehrer*innen zahlen „nichts“.<sup>1</sup> Bringen Sie mit:
<pre><code>Das ist Code.</code></pre><ul><li>den Ausweis<li>ein Foto</ul>Wir warten."""
EDITOR_HTML = """<h2><span>So bekommen Sie Geld</span></h2><h3></h3><p>&nbsp;</p>
<p>Sie&nbsp;bekommen <strong>Ge</strong><strong>ld</strong>,&nbsp;</p>
<p>wenn Sie f&uuml;r <del>euch</del><ins>uns</ins> ar&shy;bei<wbr>ten.<br></p>
<div>Das hei&#223;t:</div><div>Die Fahrer:innen und Lehrer:innen zahlen &bdquo;nichts&#x201C;.</div>
<p>Bringen Sie mit:</p><ul><li><p>den Ausweis</p></li><li><p>ein Foto</p></li></ul>
<p>Wir warten. <code>x</p>"""
WORD_HTML = """<html xmlns:o="urn:schemas-microsoft-com:office:office"><head>
<meta http-equiv=Content-Type content="text/html; charset=windows-1252">
<!--[if gte mso 9]><xml><o:Author>Das ist ein Name.</o:Author></xml><![endif]--></head>
<body lang=DE><div class=WordSection1><p class=MsoTitle>So bekommen Sie Geld<o:p></o:p></p>
<p class=MsoNormal><o:p>&nbsp;</o:p></p>
<p class=MsoNormal>Sie bekommen
Geld,<o:p></o:p></p><p class=MsoNormal>wenn Sie für uns arbeiten.</p>
<p class=MsoNormal>Das heißt:<br>
Die <span class=SpellE>Fahrer*innen</span> und Lehrer*innen zahlen
„nichts“.<span class=MsoCommentReference><a href="#_msocom_1">[A1]</a></span></p>
<p class=MsoNormal>Bringen Sie mit:</p>
<p class=MsoListParagraphCxSpFirst style='mso-list:l0 level1 lfo1'><![if !supportLists]><span
style='font-family:Symbol'><span style='mso-list:Ignore'>·<span>&nbsp;&nbsp;
</span></span></span><![endif]>den Ausweis</p>
<p class=MsoListParagraphCxSpLast><span style='font-family:"Courier New"'>o<span>&nbsp;&nbsp;
</span></span>ein Foto</p><p class=MsoNormal>Wir warten.</p></div>
<div style='mso-element:comment-list'><div><p>Das ist ein Kommentar.</p></div></div>
</body></html>"""
NUMBERED = '<w:numPr><w:numId w:val="3"/></w:numPr>'


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT),
        ("a.MD", MARKDOWN),
        ("a.html", CLEAN_HTML),
        ("stdin", EDITOR_HTML),
        ("a.htm", WORD_HTML),
    ],
    ids=["text", "markdown", "html", "editor", "word"],
)
def test_every_way_to_save_a_letter_reads_alike(name, content, encoding, line_end):
    expected = [LETTER[0].lstrip("#"), *LETTER[1:]] if name == "a.txt" else LETTER
    assert read(content.replace("\n", line_end).encode(encoding), name) == expected


def test_the_letter_in_word():
    letter = docx(
        paragraph("So bekommen Sie Geld", style="Eigene"),
        paragraph("Sie bekommen Ge", "ld,"),
        paragraph("wenn Sie für uns ar", "<w:r><w:softHyphen/></w:r>", "beiten."),
        paragraph("Das ist Code.", style="SourceCode"),
        paragraph(
            "Das heißt:", "<w:r><w:br/></w:r>", "Die Fahrer*innen und Lehrer*innen zahlen „nichts“."
        ),
        paragraph("Bringen Sie mit:"),
        paragraph("den Ausweis", style="Punkte"),
        paragraph("ein Foto", properties=NUMBERED),
        paragraph("Wir warten."),
    )
    assert read(letter, "letter.docx") == read(letter, "stdin") == LETTER


def test_word_tables_boxes_notes_and_tracked_changes():
    box = f"<w:txbxContent>{paragraph('Das steht im Kasten.')}</w:txbxContent>"
    choice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Wir haben,", "was fehlt"))
    data = docx(
        paragraph(
            "Wir ", f"<w:r><mc:AlternateContent>{choice}</mc:AlternateContent></w:r>", "sagen,"
        ),
        paragraph("was gilt."),
        f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>",
        paragraph(
            "Anna ",
            "<w:del><w:r><w:delText>stiehlt</w:delText></w:r></w:del>",
            f"<w:moveFrom>{run('heute')}</w:moveFrom><w:ins>{run('kauft ')}</w:ins>",
            "<w:r><w:rPr><w:vanish/></w:rPr><w:t>heimlich</w:t></w:r>",
            properties="<w:rPr><w:del/></w:rPr>",
        ),
        paragraph(
            "<w:r><w:instrText>HYPERLINK x</w:instrText></w:r>",
            f"<w:hyperlink>{run('Brot.')}</w:hyperlink>",
        ),
        footnotes=f"<w:footnote>{paragraph('Das ist eine Fußnote.')}</w:footnote>",
    )
    assert read(data, "a.docx") == [
        "Wir sagen,\nwas gilt.",
        "Das steht im Kasten.",
        "Wir haben,",
        "was fehlt",
        "Anna kauft Brot.",
        "Das ist eine Fußnote.",
    ]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "| Tag | Tag |\n|--|--|\n| a \\| b | wir `x` gehen |",
            ["Tag", "Tag", "a | b", "wir gehen"],
        ),
        ("Wir feiern am\n1. Mai.", ["Wir feiern am\n1. Mai."]),
        (
            "Ein Titel\n===\nEs gilt <https://a.de/ä> 2 * 3.",
            ["#Ein Titel", "Es gilt https://a.de/ä 2 * 3."],
        ),
        ("Lies [das][1].\n\n[1]: https://a.de\n\n    Das ist Code.", ["Lies das."]),
        ("Nimm <code> hier.\n\nWir gehen.", ["Nimm hier.", "Wir gehen."]),
    ],
)
def test_markdown(markdown, expected):
    assert read(markdown, "a.md") == expected


def test_markup_in_a_text_file_is_text():
    assert read("<p>Wir gehen.</p>", "a.txt") == ["<p>Wir gehen.</p>"]


WORDS = st.lists(
    st.sampled_from(["Anna", "für", "große", "Rat·haus", "a", "href", "b"]), min_size=1
)
DRESSES = {
    "a.html": [
        "{}",
        "<b>{}</b>",
        '<a href="{0}">{0}</a>',
        "<!-- {0} -->{0}",
        "<code>{0}</code>{0}",
    ],
    "a.md": ["{}", "**{}**", "_{}_", '[{0}]({0} "{0}")', "`{0}`{0}", "<b>{}</b>", "![{0}]({0}){0}"],
}


@settings(max_examples=40)
@given(WORDS, st.sampled_from(list(DRESSES)), st.randoms())
def test_offsets_point_at_the_very_word_in_the_source(words, name, random):
    source, places = "> " if name == "a.md" else "<p>", []
    for word in words:
        written = word.replace("ü", random.choice(["ü", "&uuml;", "&#252;"]))
        dress = random.choice(DRESSES[name])
        dressed = dress.format(written)
        shown = 1 if dress.startswith("[") else dress.replace("{0}", "{}").rindex("{}")
        before = dress.replace("{0}", "{}")[:shown].replace("{}", written)
        places.append([(len(source + before), len(source + before + written))])
        source += dressed + random.choice([" ", "  ", "\r\n> " if name == "a.md" else "\r\n"])
    document = read_document(source.encode(), name)
    tokens = [t for p in split_sentences(document) for t in p.tokens if t.spelling != "\\newline"]
    assert [document.source_ranges(t.start, t.end) for t in tokens] == places


@given(
    st.lists(
        st.sampled_from([*"aB.*_`[]()<>|\\&#-!~ \t\n\r", "<b>", "&amp;", "1.", "\n\n", "|-|"])
    ),
    st.sampled_from(["a.md", "a.html"]),
)
def test_any_markup_is_read_or_refused(parts, name):
    source = "".join(parts)
    try:
        document = read_document(source.encode(), name)
    except UnreadableFile as refusal:
        assert (name, refusal.reason) == ("a.html", "open_markup")
        return
    for passage in split_sentences(document):
        for token in passage.tokens:
            written = "".join(source[a:b] for a, b in document.source_ranges(*token[:2]))
            letters = [c for c in html.unescape(written) if c.isalnum()]
            assert letters == [c for c in document.prose[token.start : token.end] if c.isalnum()]


ENTITIES = '<!DOCTYPE d [<!ENTITY a "Wort"><!ENTITY b "&a;&a;&a;">]>'


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "damaged_pdf"),
        ("a.pdf", b"<html>Not found</html>", "damaged_pdf"),
        ("a.pdf", pdf([text_at(70, 70, "Geheim.")], locked=True), "locked"),
        ("a.pdf", pdf([PICTURE], [PICTURE, text_at(290, 810, "2")]), "scanned"),
        ("a.odt", odt("<text:p>Wir gehen.</text:p>")[:-40], "damaged_odt"),
        (
            "a.odt",
            zipped({"mimetype": "", "META-INF/manifest.xml": "<encryption-data/>"}),
            "locked",
        ),
        ("a.md", b">" * 300 + b" Wir gehen.", "too_deep"),
        ("a.md", b"- " * 150 + b"Wir gehen.", "too_deep"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("a.txt", random.Random(0).randbytes(5000), "binary"),
        ("a.txt", "Die Tür ist zu.".encode("cp850"), "mixed_encoding"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "other_office"),
        ("a.rtf", rb"{\rtf1 Wir gehen.}", "other_office"),
        ("a.odt", zipped({"content.xml": "<a/>"}), "other_office"),
        ("a.xml", b'<?xml version="1.0"?><?mso-application progid="Word"?><a/>', "other_office"),
        ("a.fods", b'<office:document xmlns:office="a"/>', "other_office"),
        ("a.fodt", b'<office:document xmlns:office="a">', "damaged_odt"),
        ("a.docx", b"Wir gehen.", "damaged_docx"),
        ("a.docx", docx(paragraph("Wir gehen."))[:-40], "damaged_docx"),
        ("a.docx", docx("<w:p>"), "damaged_docx"),
        ("a.docx", docx(paragraph("<w:r><w:t>&b;</w:t></w:r>"), prolog=ENTITIES), "damaged_docx"),
        ("a.html", b"<p>Wir gehen.\n<!-- Wir kommen.", "open_markup"),
        ("a.html", b"<script>Wir kommen.", "open_markup"),
        ("a.html", b"<svg><p>Wir kommen.</p>", "open_markup"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(name, data, reason):
    with pytest.raises(UnreadableFile) as refusal:
        read_document(data, name)
    assert refusal.value.reason == reason
    assert all(refusal.value.message(language).startswith(name) for language in REASONS[reason])


def test_limits(monkeypatch):
    with pytest.raises(UnreadableFile, match="larger than 10 MB"):
        read_document(b"a" * (readers.MAX_TEXT_BYTES + 1), "a.txt")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(UnreadableFile, match="unpacks to more than 1 MB"):
        read_document(docx(paragraph("a" * 2**20)), "a.docx")
    for large in (odt(f"<text:p>{'a' * 2**20}</text:p>"), pdf([text_at(70, 70, "a" * 2**20)])):
        with pytest.raises(UnreadableFile, match="unpacks to more than 1 MB"):
            read_document(large, "a")
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    for long in (odt("<text:p>a</text:p><text:soft-page-break/>" * 3), pdf([], [], [])):
        with pytest.raises(UnreadableFile, match="more than 2 pages"):
            read_document(long, "a")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *((f"a{suffix}", b"") for suffix in readers.SUFFIXES),
        ("a.txt", b" \n---\n"),
        ("a.md", b"![Ein Haus](haus.png)"),
        ("a.html", b"<body><img src=haus.png></body>"),
        ("a.docx", docx(paragraph("<w:r><w:drawing/></w:r>"))),
        ("a.odt", odt("<text:p><draw:frame><draw:image/></draw:frame></text:p>")),
        ("a.pdf", pdf([])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_text_says_so(name, data):
    document = read_document(data, name)
    [notice] = document.notices
    assert sentences(document) == []
    assert notice.message("en").startswith(f"{name}: no readable text")
    assert notice.message("de").startswith(f"{name}: Wir haben keinen lesbaren Text")


@pytest.mark.parametrize(
    "messages", [*REASONS.values(), *NOTICES.values()], ids=[*REASONS, *NOTICES]
)
def test_both_languages_name_the_same_details(messages):
    assert re.findall("{.*?}", messages["en"]) == re.findall("{.*?}", messages["de"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n<p>Wir gehen.</p>", True),
        ("<!DOCTYPE html><title>a</title>", True),
        ("Wir gehen.<br>Wir <b>kommen</b>.", True),
        ("Schreiben Sie <br> für eine neue Zeile.", False),
        ("<anna@amt.de> hilft. 3 < 4 und 5 > 2.", False),
        ("", False),
    ],
)
def test_pasted_html_is_told_from_prose(text, expected):
    assert readers.is_html(text) is expected


def test_a_byte_order_mark_alone_is_empty():
    assert read("".encode("utf-8-sig"), "a.txt") == read("".encode("utf-16"), "a.txt") == []


EMPTY_FIELD = (
    f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Klicken Sie hier.')}"
    "</w:sdtContent></w:sdt>"
)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.md", "Schreiben Sie <title> hin. Wir gehen.", ["Schreiben Sie hin.", "Wir gehen."]),
        ("a.html", "<p>Klicken Sie <button>Senden</button> an.", ["Klicken Sie Senden an."]),
        ("a.html", "<button>Ja</button> <button>Nein</button>", ["Ja", "Nein"]),
        ("a.html", "<p>Drücken Sie <kbd>Enter</kbd>.", ["Drücken Sie Enter."]),
        ("a.html", "<p>Sie bringen<p>Ihren Ausweis mit.", ["Sie bringen\nIhren Ausweis mit."]),
        ("a.docx", docx(paragraph("Name: ", EMPTY_FIELD)), ["Name:"]),
    ],
    ids=["mentioned tag", "named button", "buttons", "key", "paragraphs", "empty field"],
)
def test_controls_and_tags_within_prose(name, content, expected):
    assert read(content, name) == expected
