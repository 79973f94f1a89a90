"""Edits of the prose go back into the file, or are named."""

import io
import re
import shutil
import subprocess
import time
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import lxml.html
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from libreoffice import save_as
from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from writer_files import docx, paragraph, pdf, run, table, text_at

from stage_lab.checker.server.page_edits import edits_of
from stage_lab.checker.server.page_requests import EditedFile
from stage_lab.documents.document import Document, Opening
from stage_lab.documents.editing.blocks import blocks
from stage_lab.documents.editing.edits import Edit, applied
from stage_lab.documents.editing.plain_copy import plain_docx, plain_text
from stage_lab.documents.editing.write_back import with_edits
from stage_lab.documents.office.docx_comments import Comment, with_comments
from stage_lab.documents.readers import read_document, read_file

CASES = Path(__file__).with_name("fixes")
FIELD = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'
WORD = docx(
    paragraph("Der Markt", style="berschrift1"),
    paragraph(
        *(
            "Wir kaufen ",
            run("frisches Brot", "<w:b/>"),
            '<w:r><w:footnoteReference w:id="1"/></w:r>',
        ),
        *(" und lesen ", f"<w:hyperlink>{run('die Seite')}</w:hyperlink>"),
    ),
    paragraph(),
    paragraph(f'<w:ins w:id="7" w:author="Kim">{run("Das ist ganz neu.")}</w:ins>'),
    paragraph(
        *("Heute ist ", FIELD.format("begin"), "<w:r><w:instrText>DATE</w:instrText></w:r>"),
        *(FIELD.format("separate"), "Montag", FIELD.format("end"), " bei uns."),
    ),
    table([paragraph("Es regnet, weil es kalt ist."), paragraph("Gut")]),
    footnotes=f'<w:footnote w:id="1">{paragraph("Eine Note.")}</w:footnote>',
)
MARKDOWN = """---
title: x
---
# Der Markt

Wir kaufen **frisches Brot**[^1] und lesen [die Seite](a.html)
an jedem Tag.

> - Das ist ganz neu.
> - Das ist alt.

| Was | Wie |
|---|---|
| Es regnet, weil es kalt ist. | Gut |

[^1]: Eine Note.
"""
HTML = """<!doctype html><meta charset="iso-8859-1"><h1>Der Markt</h1>
<p class=a>Wir kaufen <b>frisches Brot</b> und   lesen <a href="a.html">die Seite</a><br>
an jedem Tag.</p><!-- x --><ul><li>Das ist ganz neu.</li>
<li>Das ist sch&ouml;n.</li></ul>
<table><tr><td>Es regnet, weil es kalt ist.<td>Gut</table>
"""
FILES = {
    "a.docx": WORD,
    "a.md": MARKDOWN.encode(),
    "crlf.md": MARKDOWN.replace("\n", "\r\n").encode("utf-8-sig"),
    "a.html": HTML.encode(),
    "a.txt": "Grüße\r\n\r\nWir kaufen Brot.\r\nEs regnet.".encode("utf-16"),
}
SPLIT = ("Es regnet, weil es kalt ist.", "Es regnet.\nDenn es ist kalt.")


def written(data, name, *pairs):
    """Each pair is an edit: the first place with these words, and what takes their place."""
    document = read_document(data, name)
    edits = [Edit(document.prose.index(old), old, new) for old, new in pairs]
    return with_edits(data, document, edits)


def edited(name, *pairs):
    return written(FILES[name], name, *pairs)


def rejected(data):
    """The prose with our changes rejected."""
    source, copy = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for name in source.namelist():
            root = etree.fromstring(source.read(name))
            for element in list(root.iter("{*}ins", "{*}del", "{*}delText")):
                if element.tag.endswith("delText"):
                    element.tag = element.tag.replace("delText", "t")
                elif "stage-lab" in element.attrib.values():
                    assert not list(element.iterancestors("{*}ins")) or element.tag.endswith("del")
                    element.tag = "gone" if element.tag.endswith("ins") else "back"
            etree.strip_elements(root, "gone")
            etree.strip_tags(root, "back")
            archive.writestr(name, etree.tostring(root))
    return read_document(copy.getvalue(), "a.docx").prose


KINDS = ("heading", "paragraph", "item", "cells", "note")
WORDS = ("Sie", "ziehen", "um", "das", "Amt", "größer")
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
NEW = st.lists(st.sampled_from([*" \n.*<&|#_", "€", "1.", "- ", *WORDS]), max_size=4).map("".join)
LAYOUTS = st.lists(st.tuples(st.sampled_from(KINDS), TEXTS, TEXTS), min_size=1, max_size=6)


def file_of(layout, name):
    """Its texts share their words, so nothing but its place tells a block from the next."""
    shapes = {
        "a.md": ("# {}", "{}", "- {}", "| {} | {} |\n|-|-|", "[^{n}]: {}"),
        "a.html": (
            *("<h2>{}</h2>", "<p>{}</p>", "<ul><li>{}</li></ul>"),
            *("<table><tr><td>{}</td><td>{}</td></tr></table>", '<div class="footnote">{}</div>'),
        ),
        "a.docx": (
            *(paragraph("{}", style=style) for style in ("berschrift1", None, "Punkte")),
            table([paragraph("{}")] * 2),
            f'<w:footnote w:id="{{n}}">{paragraph("{}")}</w:footnote>',
        ),
    }[name]
    parts = [shapes[KINDS.index(k)].format(*texts, n=n) for n, (k, *texts) in enumerate(layout)]
    if name != "a.docx":
        return "\n\n".join(parts).encode()
    notes = [part for part in parts if part.startswith("<w:footnote")]
    return docx(*(part for part in parts if part not in notes), footnotes="".join(notes))


def texts_of(data, name):
    """Each block's tag and words, as other readers than ours find them."""
    if name == "a.docx":
        with zipfile.ZipFile(io.BytesIO(data)) as parts:
            roots = [etree.XML(parts.read(f"word/{n}.xml")) for n in ("document", "footnotes")]
        return [
            (
                (p.getparent().tag, [dict(style.attrib) for style in p.iter("{*}pStyle")]),
                "".join(e.text or " " for e in p.iter("{*}t", "{*}br")).split(),
            )
            for root in roots
            for p in root.iter("{*}p")
        ]
    text = data.decode()
    if name == "a.md":
        parser = MarkdownIt().enable("table").use(footnote_plugin, move_to_end=False)
        for type_, tag in (("open", "<div>"), ("close", "</div>")):
            parser.add_render_rule(f"footnote_reference_{type_}", lambda *_, tag=tag: tag)
        text = parser.render(text)
    root = lxml.html.fromstring(f"<main>{text.replace('<br', ' <br')}</main>")
    found = root.xpath("h1 | h2 | p | div | .//li | .//td | .//th")
    return [(block.tag, block.text_content().split()) for block in found]


@pytest.mark.parametrize("name", ["a.docx", "a.md", "a.html"])
@settings(max_examples=100)
@given(LAYOUTS, st.data())
def test_after_any_edits_each_block_holds_its_own_text_or_the_edit_is_named(name, layout, draws):
    data = file_of(layout, name)
    document, edits = read_document(data, name), []
    lines = list(re.finditer(".+", document.prose))
    for line in lines:
        cuts = sorted(draws.draw(st.sets(st.integers(*line.span()), max_size=4)))
        for start, end in zip(cuts[::2], [*cuts[1::2], *cuts[-1:]], strict=False):
            new = re.sub(r"\n\s*\n", "\n", draws.draw(NEW))  # That would be a new paragraph.
            edits.append(Edit(start, document.prose[start:end], new))
    copy, unplaced = with_edits(data, document, edits)
    wanted = []
    for line, (tag, _) in zip(lines, texts_of(data, name), strict=True):
        own = [e for e in edits if line.start() <= e.start <= line.end() and e not in unplaced]
        text = applied(line[0], (e._replace(start=e.start - line.start()) for e in own))
        assume(not re.search(r"\n\s*\n", text))
        wanted.append((tag, text.split()))
    assert [b for b in texts_of(copy, name) if b[1]] == [b for b in wanted if b[1]]
    if name == "a.docx":
        assert rejected(copy) == document.prose and not unplaced


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=80)
@given(st.data())
def test_the_editors_edits_anywhere_read_as_they_were_made_or_are_named(name, draws):
    document = read_document(FILES[name], name)
    text = document.prose.replace("\r\n", "\n").removesuffix("\n")
    cuts = sorted(draws.draw(st.sets(st.integers(0, len(text)), max_size=6)))
    made = [
        (a, min(b, a + 14), draws.draw(NEW)) for a, b in zip(cuts[::2], cuts[1::2], strict=False)
    ]
    text = applied(text, (Edit(start, text[start:end], new) for start, end, new in made))
    edits = edits_of(document, EditedFile(data="", text=text, edits=made))
    assert applied(document.prose, edits).split() == text.split()
    copy, unplaced = with_edits(FILES[name], document, edits)
    wanted = applied(document.prose, (edit for edit in edits if edit not in unplaced))
    assert read_document(copy, name).prose.split() == wanted.split()
    if name == "a.txt":
        assert copy == text.replace("\n", "\r\n").encode("utf-16")
    if name == "a.docx":
        assert rejected(copy) == document.prose


def test_a_picture_that_opens_a_line_stays_there():
    data, pair = (
        b"<p><img src=a> Weil es regnet, lesen wir.",
        ("Weil es regnet, lesen wir", "Wir lesen"),
    )
    assert written(data, "a.html", pair) == (b"<p><img src=a> Wir lesen.", [])


@pytest.mark.parametrize("name", ["a.docx", "a.md", "a.html"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_split_in_any_block_is_placed(name, kind):
    data = file_of([("paragraph", "Sie ziehen um", ""), (kind, "Amt Sie ziehen", "um")], name)
    copy, unplaced = written(data, name, ("Amt Sie ziehen", "Sie ziehen um?\nDann Amt"))
    before, after = texts_of(data, name), texts_of(copy, name)
    before[1] = before[1][0], ["Sie", "ziehen", "um?", "Dann", "Amt"]
    assert (after, unplaced) == (before, [])


@pytest.mark.parametrize("name", ["a.docx", "a.md", "a.html"])
@pytest.mark.parametrize("old", ["Markt\nWir", "ist.\nGut"])
@pytest.mark.parametrize("new", ["", "so"])
def test_an_edit_that_leaves_its_block_is_named(name, old, new):
    copy, [edit] = edited(name, (old, new))
    assert copy == FILES[name] and edit.old == old


@pytest.mark.parametrize(
    ("name", "change", "old", "new"),
    [
        ("a.md", SPLIT, SPLIT[0], "Es regnet.<br>Denn es ist kalt."),
        ("a.md", ("Der Markt", "Der\nMarkt"), "# Der Markt", "# Der<br>Markt"),
        ("a.md", ("ganz neu.", "da.\nEs ist neu."), "ganz neu.", "da.  \n>   Es ist neu."),
        ("a.md", ("frisches", "gutes"), "**frisches", "**gutes"),
        ("a.md", ("Seite\nan", "Seite an"), ")\nan", ") an"),
        ("a.md", ("Seite", "Seite *gern*"), "html)", "html) \\*gern\\*"),
        ("a.md", ("Das ist ganz neu.", ""), "Das ist ganz neu.\n> - ", ""),
        ("crlf.md", ("jedem Tag.", "jedem\nTag."), "jedem Tag.", "jedem  \r\nTag."),
        ("a.md", ("Brot und", "Brot, Käse und"), "[^1] und", "[^1], Käse und"),
        ("a.md", ("frisches ", ""), "frisches ", ""),
        ("a.md", (" die Seite", ""), " [die Seite](a.html)", ""),
        ("a.md", ("Der Markt", ""), "# Der Markt\n", ""),
        ("a.md", ("Das ist alt.", ""), "> - Das ist alt.\n", ""),
        ("a.md", ("an jedem Tag.", ""), "\nan jedem Tag.", ""),
        ("a.md", ("Tag.", "Tag.\n10. Neu"), "Tag.", "Tag.  \n10\\. Neu"),
        ("a.html", ("Der Markt", ""), "<h1>Der Markt</h1>", ""),
        (
            "a.html",
            ("kaufen frisches", "holen sehr gutes"),
            "kaufen <b>frisches ",
            "holen sehr gutes <b>",
        ),
        ("a.html", SPLIT, SPLIT[0], "Es regnet.<br>Denn es ist kalt."),
        ("a.html", ("Brot und", "Brot, <Käse> und"), "</b> und", "</b>, &lt;K&#228;se&gt; und"),
        ("a.html", ("schön.", "schön!"), "&ouml;n.", "&ouml;n!"),
        ("a.html", ("Tag.", "Tag.\nNeu"), "Tag.</p>", "Tag.<br>Neu</p>"),
    ],
)
def test_only_the_edit_differs(name, change, old, new):
    assert edited(name, change) == (FILES[name].replace(old.encode(), new.encode()), [])


def test_word_keeps_looks_links_notes_and_other_peoples_changes():
    pairs = (
        SPLIT,
        ("frisches", "gutes"),
        ("Seite\n\n", "Seite.\n"),
        ("ganz", "sehr"),
        ("Note", "Zahl"),
    )
    copy, unplaced = edited("a.docx", *pairs)
    body = zipfile.ZipFile(io.BytesIO(copy)).read("word/document.xml").decode()
    assert not unplaced and "Eine Zahl." in read_document(copy, "a.docx").prose
    assert re.search("<w:ins [^>]*><w:r><w:rPr><w:b/></w:rPr><w:t [^>]*>gutes<", body)
    assert re.search("die Seite</w:t></w:r></w:hyperlink><w:ins ", body)
    assert body.count("<w:p>") == 7 and "footnoteReference" in body and body.count('"Kim"') == 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.docx", "Montag", "Freitag"),
        *((n, "Brot ", "") for n in ("a.docx", "a.md")),
        *((n, "lesen die Seite", "gehen") for n in ("a.docx", "a.md", "a.html")),
    ],
)
def test_an_edit_that_harms_a_field_note_or_link_is_named_and_the_others_are_placed(name, old, new):
    copy, unplaced = edited(name, (old, new), SPLIT)
    assert [(edit.old, edit.new) for edit in unplaced] == [(old, new)]
    prose = read_document(copy, name).prose
    assert old in prose and SPLIT[1] in prose


def tracked(data):
    """The body in short: {+inserted+}, [-deleted-], *bold, ¹ for a note, | for a field's mark."""
    body = zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml").decode()
    ids = re.findall('<w:(?:ins|del|rPrChange) w:id="(.*?)"', body)
    assert len(ids) == len(set(ids))
    signs = {"<w:del [^>]*/>": "¶", "<w:ins .*?>": "{+", "</w:ins>": "+}", "<w:del .*?>": "[-"}
    signs |= {"</w:del>": "-]", "<w:b/>": "*", "<w:br/>": "\n", "<w:footnoteRef.*?>": "¹"}
    for tag, sign in (signs | {"<w:fldChar.*?>": "|", "<.*?>": "", r"-\]\[-": ""}).items():
        body = re.sub(tag, sign, body)
    return body.strip()


LINK = (
    f'{FIELD.format("begin")}<w:r><w:instrText>HYPERLINK "a"</w:instrText></w:r>'
    f"{FIELD.format('separate')}{run('die Seite')}{FIELD.format('end')}"
)
NOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'


@pytest.mark.parametrize(
    ("runs", "new", "expected"),
    [
        (
            [
                "Weil es reg",
                '<w:proofErr w:type="spellEnd"/>',
                "net",
                NOTE,
                ", gehen wir ",
                run("nicht", "<w:b/>"),
                " aus.",
            ],
            "Wir gehen nicht aus.\nDenn es regnet.",
            "[-Weil-]{+Wir gehen *nicht aus.\nDenn+} es regnet¹[-, gehen wir *nicht aus-].",
        ),
        (["Es gibt Brot.", NOTE], "Es gibt Brot. Gut.", "Es gibt Brot.¹{+ Gut.+}"),
        (
            ["Lies ", LINK],
            "Lies die Seiten gern",
            'Lies |HYPERLINK "a"|die [-Seite-]{+Seiten gern+}|',
        ),
        (["Lies ", LINK], "Lies die Seite gern", 'Lies |HYPERLINK "a"|die Seite|{+ gern+}'),
        (["Lies ", LINK, ". Gut."], "Gut.", '[-Lies |HYPERLINK "a"|die Seite|. -]Gut.'),
        (
            [run("a b c", '<w:rPrChange w:id="1" w:author="Kim"><w:rPr/></w:rPrChange>')],
            "a x c",
            "a [-b-]{+x+} c",
        ),
    ],
)
def test_in_word_marks_links_and_bold_type_stay_with_their_words(runs, new, expected):
    data = docx(paragraph(*runs))
    copy, unplaced = written(data, "a.docx", (read_document(data, "a.docx").prose[:-1], new))
    assert (tracked(copy), unplaced) == (expected, [])


def test_in_markdown_they_do_so_too_when_clauses_change_places():
    old = "Weil es regnet[^1], lesen wir **nicht** das *Heft*.\n\n[^1]: Oft.\n"
    new = "Wir lesen **nicht** das *Heft*.  \nDenn es regnet[^1].\n\n[^1]: Oft.\n"
    pair = "Weil es regnet, lesen wir nicht das Heft.", "Wir lesen nicht das Heft.\nDenn es regnet."
    assert written(old.encode(), "a.md", pair) == (new.encode(), [])


CONDITION = "Sie bekommen {} Euro, wenn Sie umziehen.", "Sie ziehen um?\nDann bekommen Sie{}Euro."
PICTURE = "<w:r><w:drawing><w:inline/></w:drawing></w:r>"


@pytest.mark.parametrize(
    ("name", "thing"),
    [
        *(("a.md", thing) for thing in ("{{ betrag }}", "`10`", "![10](a.png)", "~~20~~")),
        *(("a.html", thing) for thing in ("<code>10</code>", "<img src=a>", "<!-- 10 -->")),
        *(("a.docx", thing) for thing in (PICTURE, run("20", "<w:strike/>"))),
    ],
)
def test_what_the_prose_lacks_keeps_its_words_and_blanks(name, thing):
    before, after = CONDITION[0].split("{}")
    data = (before + thing + after).encode()
    data = docx(paragraph(before, thing, after)) if name == "a.docx" else data
    old = read_document(data, name).prose.strip()
    for blanks in (" ", "  "):
        assert written(data, name, (old, CONDITION[1].format(blanks))).data == data
    for pair in (("bekommen", "erhalten"), ("Euro", "Franken"), (", wenn", ".\nDenn")):
        copy, unplaced = written(data, name, pair)
        assert not unplaced and (name == "a.docx" or f" {thing} ".encode() in copy)


@pytest.mark.parametrize(
    ("old", "new", "copy"),
    [
        ("Sie bekommen Geld, wenn Sie **umziehen**.", "Sie ziehen um?\nDann bekommen Sie Geld.", 0),
        ("Wenn Sie **umziehen**, rufen Sie an.", "Sie ziehen um?\nDann rufen Sie an.", 0),
        ("Das ist **gut** so.", "Dies ist schön so!", "Dies ist **schön** so!"),
        ("Er kommt, weil er <kbd>F1</kbd> drückt.", "Er drückt F1.", "Er drückt <kbd>F1</kbd>."),
    ],
)
def test_emphasis_moves_with_its_words_or_the_edit_is_named(old, new, copy):
    data, unplaced = written(old.encode(), "a.md", (re.sub(r"\*|<.*?>", "", old), new))
    assert (data.decode(), bool(unplaced)) == (copy or old, not copy)


def test_an_emptied_heading_goes_and_a_picture_keeps_its_line():
    heading = paragraph("Die Frage", style="berschrift1")
    data = docx(heading, paragraph("Das ist gut so."), paragraph(PICTURE), paragraph("Ende"))
    copy, unplaced = written(data, "a.docx", ("Die Frage", ""), (" so", ""), ("\nEnde", "Ende"))
    assert tracked(copy) == "¶[-Die Frage-]Das ist gut[- so-].Ende" and len(unplaced) == 1


def test_a_link_goes_with_its_icons():
    link = b'Lies <a href="a"><i class="pdf"></i>das Heft<svg><path/></svg></a>. '
    data = b"<p>%sGut.</p>" % link
    assert written(data, "a.html", ("Lies das Heft. ", "")) == (b"<p>Gut.</p>", [])


def test_many_refusals_keep_no_other_edit_out(monkeypatch):
    monkeypatch.setattr("stage_lab.documents.editing.write_back.MOST_TRIALS", 2)
    data = "".join(
        f"<div>Eins {n}</div><p>Zwei {n}<p>Satz {n} ist alt." for n in range(20)
    ).encode()
    pairs = [(f"\nZwei {n}\n", f" Zwei {n}\n") for n in range(20)]
    copy, unplaced = written(
        data, "a.html", *pairs, *((f" {n} ist alt", f" {n} ist neu") for n in range(20))
    )
    assert copy == data.replace(b"alt", b"neu") and len(unplaced) == 20


def test_a_letter_that_the_encoding_lacks_is_named():
    data = "Schöne Grüße".encode("cp1252")
    assert written(data, "a.txt", ("Grüße", "Größe")) == ("Schöne Größe".encode("cp1252"), [])
    assert written(data, "a.txt", ("Grüße", "😀")) == (data, [Edit(7, "Grüße", "😀")])


def test_a_locked_control_takes_no_edit():
    data = (CASES / "word-locked-control.docx").read_bytes()
    copy, [edit] = written(data, "a.docx", ("vierzehn", "14"), ("Zeit", "Frist"))
    assert edit.old == "vierzehn" and tracked(copy) == "Sie haben vierzehn Tage [-Zeit-]{+Frist+}."


def test_a_change_of_our_own_change_leaves_no_trace():
    copy, _ = written(docx(paragraph("Das ist alt.")), "a.docx", ("alt", "ganz neu"))
    assert tracked(written(copy, "a.docx", ("ganz", "sehr")).data) == (
        "Das ist [-alt-]{+sehr+}{+ neu+}."
    )


def test_changes_are_dated_in_local_time(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-5")
        time.tzset()
        copy, _ = edited("a.docx", SPLIT)
    time.tzset()
    body = zipfile.ZipFile(io.BytesIO(copy)).read("word/document.xml").decode()
    ahead = datetime.fromisoformat(re.search('date="(.*?)"', body)[1]) - datetime.now(UTC)
    assert round(ahead / timedelta(hours=1)) == 5


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs both"
)
def test_libreoffice_opens_each_word_copy(tmp_path):
    cases = {path.name: path.read_bytes() for path in CASES.glob("*.docx")}
    cases["all.docx"] = file_of([(kind, "Sie ziehen um.", "Das Amt.") for kind in KINDS], "a.docx")
    for name, data in cases.items():
        document = read_document(data, name)
        ends = re.finditer(r"\.$", document.prose, re.MULTILINE)
        copy, unplaced = with_edits(data, document, [Edit(e.end(), "", "\nNeu.") for e in ends])
        lines = re.finditer(r"\w+", read_document(copy, name).prose)
        (tmp_path / name).write_bytes(with_comments(copy, [Comment(*w.span(), "?") for w in lines]))
        assert not unplaced
    save_as(tmp_path, {f"{name}.odt": name for name in cases} | {"a.pdf": "word-justified.docx"})
    for name in cases:
        assert "Neu." in read_file(tmp_path / f"{name}.odt").prose
    words = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "a.pdf", "-"], text=True)
    assert float(re.search(r'xMax="([\d.]+)"[^>]*>Urlaub', words)[1]) < 300  # Half the page.


def test_the_text_alone_has_real_bullets_and_whole_paragraphs():
    prose = "Amt 3\nWeg 4\nSie brauchen:\n\uf0b7\tein Foto"
    document = Document(prose, prose, {12: Opening.PARAGRAPH, 26: Opening.BLOCK})
    assert plain_text(document).decode() == "Amt 3\nWeg 4\n\nSie brauchen:\n\n•\tein Foto\n"
    copy = read_document(plain_docx(document), "a.docx")
    found = [block.lines for _, block in blocks(copy)]
    assert found == [("Amt 3", "Weg 4"), ("Sie brauchen:",), ("• ein Foto",)]


def test_a_pdf_takes_no_edit_but_its_text_becomes_a_word_file():
    data = pdf([text_at(72, 200, "Anna liest.")])
    assert written(data, "a.pdf", ("Anna", "Ali")).unplaced
    document = read_document(FILES["a.md"], "a.md")
    copy = read_document(plain_docx(document), "a.docx")
    assert copy.prose.split() == document.prose.split()
    assert copy.is_heading(0) and not copy.is_heading(len("Der Markt\n"))
