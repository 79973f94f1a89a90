"""The writer's edits go from the page back into her file."""

import shutil
import zipfile
from pathlib import Path

import pytest
from browsing import (
    LETTER,
    drop,
    holds,
    in_both_browsers,
    marks,
    paste,
    press,
    saved,
    shows,
    violations,
)
from libreoffice import save_as
from playwright.sync_api import expect
from served import CLAUSES, LIST, PLAIN, REWRITE
from writer_files import docx, paragraph, pdf, run, table, text_at

from stage_lab.documents.readers import read_document, read_file

pytestmark = pytest.mark.slow

CASES = Path(__file__).parents[2] / "documents" / "fixes"
RICH = docx(
    paragraph(
        "Wir kaufen das ",
        run("Brot", "<w:b/>"),
        " und Sie kochen die ",
        f'<w:hyperlink w:anchor="Rezept">{run("Suppe")}</w:hyperlink>',
        ".",
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
    ),
    table([paragraph(CLAUSES), paragraph(LIST)]),
    paragraph(PLAIN),
    footnotes='<w:footnote w:type="separator" w:id="0"><w:p/></w:footnote>'
    '<w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>'
    f'<w:footnote w:id="2">{paragraph("Das steht im Buch.")}</w:footnote>',
)


def split_both(page):
    for left in (2, 1):
        expect(page.locator("#findings .card.split")).to_have_count(left)
        expect(page.locator("#pending")).to_be_hidden()
        page.locator("#findings .split .primary").first.press("Enter")
    expect(page.locator("#findings .card.split")).to_have_count(0)


def lines(text):
    return sorted(line.strip() for line in text.splitlines() if line.strip())


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_word_gets_tracked_changes_that_libreoffice_accepts_and_rejects(page, tmp_path):
    drop(page, "Brief.docx", RICH)
    split_both(page)
    page.reload()
    name, copy = saved(page)
    (tmp_path / name).write_bytes(copy)
    with zipfile.ZipFile(tmp_path / name) as parts:
        assert parts.read("word/comments.xml").count(b"<w:comment ") == 1  # On the list.
    save_as(tmp_path, {"accepted.odt": name, "rejected.odt": name})
    original = read_document(RICH, name).prose
    for stem, text in [("accepted", original.replace(CLAUSES, REWRITE)), ("rejected", original)]:
        assert lines(read_file(tmp_path / f"{stem}.odt").prose) == lines(text)
        with zipfile.ZipFile(tmp_path / f"{stem}.odt") as parts:
            content = parts.read("content.xml").decode()
        assert "<text:change" not in content
        assert all(
            kept in content for kept in ("<table:table ", "#Rezept", "<text:note ", '"bold"')
        )


@pytest.mark.parametrize(
    ("name", "source", "breaks"),
    [
        (
            "a.md",
            "# Markt\r\n\r\n{}\r\n\r\n| A | B |\r\n|-|-|\r\n| {} | *b* |\r\n",
            ("  \r\n", "<br>"),
        ),
        (
            "a.html",
            "<!-- x --><P class=a>{}\n<table><tr><td>{}<td>&auml;</table>",
            ("<br>", "<br>"),
        ),
    ],
    ids=["markdown", "html"],
)
def test_markup_changes_only_where_it_was_edited(page, name, source, breaks):
    drop(page, name, source.format(CLAUSES, CLAUSES).encode())
    split_both(page)
    fixed = source.format(*(REWRITE.replace("\n", each) for each in breaks))
    assert saved(page) == (name.replace(".", "-checked."), fixed.encode())


def retype(page, old, new):
    """Select the words, and type others."""
    page.evaluate(
        """async (old) => {
            const { view } = await import("./static/sheets.js");
            const anchor = view.state.doc.toString().indexOf(old);
            view.dispatch({ selection: { anchor, head: anchor + old.length } });
            view.focus();
        }""",
        old,
    )
    page.keyboard.press("Backspace")
    page.keyboard.type(new)


def kinds(page):
    return page.locator(".cm-line").evaluate_all("all => all.map((line) => line.dataset.kind)")


def test_each_suggestion_stays_in_its_cell_item_or_paragraph(page):
    source = (CASES / "page-suggestions.md").read_text()
    drop(page, "a.md", source.encode())
    expect(page.locator("#findings .card.split")).to_have_count(4)
    while page.locator("#findings .split .primary").count():
        page.locator("#findings .split .primary").first.press("Enter")
        expect(page.locator("#pending")).to_be_hidden()
    copy = saved(page)[1].decode()
    assert "| Absage | Sie sagen ab?<br>Dann rufen Sie uns bitte vorher an. |\n" in copy
    assert "- einen Antrag\n\nSie ziehen um?  \nDann gehen Sie zum Amt.\n\n# Kosten" in copy
    assert "Formular.\n2. Sie ziehen aus?  \n   Dann bringen Sie" in copy
    assert "1 Euro |\n\nSie heiraten?  \nDann bekommen Sie" in copy


def test_retyped_headings_sentences_and_cells_keep_their_blocks(page):
    source = (CASES / "page-hand-edits.md").read_text()
    drop(page, "a.md", source.encode())
    shows(page, "#text", "Beratung")
    for old, new, line_end in [
        ("Antragstellung", "Der Antrag", ""),
        ("Der Antrag ist schriftlich zu stellen.", "Antragstellung\nSchreiben Sie.", "  \n"),
        ("Gebührenübersicht", "Es werden Gebühren", ""),
        ("Es werden keine Gebühren erhoben.", "Das ist frei.", ""),
        ("Es werden keine Kosten berechnet.", "Erstberatung\nKeine Kosten.", "<br>"),
    ]:
        retype(page, old, new)
        source = source.replace(old, new.replace("\n", line_end))
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    page.reload()
    press(page, "Undo")
    assert saved(page)[1].decode() == source


def test_a_sentence_is_saved_with_all_of_its_edits_or_none(page):
    source = (CASES / "page-half-an-edit.html").read_bytes()
    drop(page, "a.html", source)
    shows(page, "#text", "Lesen")
    retype(page, "Lesen", "Sie ziehen um?\nDann lesen")
    retype(page, ", wenn Sie umziehen", "")
    retype(page, "alles", "gut")
    press(page, "Save")
    copy = saved(page, "Save the file without these", "dialog")[1]
    assert copy == source.replace(b"alles", b"gut")


def test_the_editor_shows_what_a_line_is_and_keeps_blocks_apart(page):
    things = '<w:r><w:drawing><w:inline/></w:drawing><w:br w:type="page"/></w:r>'
    body = paragraph("Kopf", style="berschrift1"), paragraph("Eins", style="Punkte")
    body += table([paragraph("Links"), paragraph("Rechts")]), paragraph(things, "Ende")
    footer = '<w:sectPr><w:footerReference w:type="default" r:id="footer"/></w:sectPr>'
    drop(page, "a.docx", docx(*body, footer, footer=paragraph("Unten")))
    holds(page, "Kopf\nEins\nLinks\nRechts\n\nEnde\nUnten")
    for label in ("Picture", "Page break"):
        expect(page.locator(f'.thing[title="{label}"]')).to_be_visible()
    retype(page, "Rechts", "")
    page.keyboard.press("Backspace")
    shows(page, "#told", "stay apart")
    retype(page, "Kopf", "")
    retype(page, "Unte", "Oben\nUnte")
    page.keyboard.press("Control+a")
    paste(page, "Alles neu")
    holds(page, "\nEins\nLinks\n\n\nEnde\nOben\nUnten")
    assert kinds(page) == ["Heading", "List item", "Cell", "Cell", "¶", "↳", "Footer", "↳ Footer"]
    prose = read_document(saved(page)[1], "a.docx").prose
    assert prose == "Eins\nLinks\n\n\nEnde\nOben\nUnten\n"


@pytest.mark.parametrize(
    ("footer", "keys"),
    [(["Amt"], "\nViele Grüße\nKim"), (["Amt", ""], "Viele Grüße\nKim")],
    ids=["after Enter", "in an empty last line"],
)
def test_a_closing_line_at_the_very_end_closes_the_body(page, footer, keys):
    section = '<w:sectPr><w:footerReference w:type="default" r:id="footer"/></w:sectPr>'
    drop(page, "a.docx", docx(paragraph(PLAIN), section, footer="".join(map(paragraph, footer))))
    shows(page, "#text", "Amt")
    page.press("#text", "Control+End")
    page.keyboard.type(keys)
    holds(page, "\n".join([PLAIN, "Viele Grüße", "Kim", *footer]))
    copy = read_document(saved(page)[1], "a.docx")
    parts = [copy.location(copy.prose.index(word)).part for word in ("Grüße", "Kim", "Amt")]
    assert parts == [None, None, "footer"]


def test_an_edit_that_cannot_be_placed_is_named_first(page):
    drop(page, "a.txt", "Grüße an Tom.".encode("cp1252"))
    shows(page, "#text", "Grüße")
    paste(page, "😀 ")  # The file's encoding has no such character.
    press(page, "Save")
    shows(page, "dialog li", "😀 Grüße")
    assert violations(page) == []
    press(page, "Show in the text", "dialog")
    assert page.evaluate("String(getSelection())") == "😀 "
    press(page, "Save")
    assert saved(page, "As a text file", "dialog")[1].decode() == "😀 Grüße an Tom."


def test_a_pdf_says_that_only_its_text_can_be_saved_or_copied(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    drop(page, "a.pdf", pdf([text_at(72, 200, PLAIN)]))
    shows(page, "#notices", "Only the text can be saved")
    paste(page, f"{LIST} ")
    press(page, "Copy")
    shows(page, "#told", "Copied")
    assert page.evaluate("navigator.clipboard.readText()").strip() == f"{LIST} {PLAIN}"
    press(page, "Save")
    name, copy = saved(page, "As a new Word file", "dialog")
    assert (name, read_document(copy, name).prose.strip()) == ("a-checked.docx", f"{LIST} {PLAIN}")


@in_both_browsers
def test_the_commented_copy_leaves_out_what_was_accepted(page, downloads):
    drop(page, "Brief.docx", LETTER)
    marks(page, CLAUSES, LIST)
    press(page, "Accept as it is", "#findings .consider")
    # Chromium reports the download and saves it under a random name. Firefox only saves it.
    reported, earlier = [], set(downloads.iterdir())
    page.on("download", lambda download: reported.append(download.suggested_filename))
    press(page, "Save")
    for _ in range(300):
        page.wait_for_timeout(100)
        new = [path for path in downloads.iterdir() if path.suffix in ("", ".docx")]
        if saved := [path for path in new if path not in earlier and zipfile.is_zipfile(path)]:
            break
    assert "Brief-checked.docx" in [*reported, saved[0].name]
    with zipfile.ZipFile(saved[0]) as copy:
        comments = copy.read("word/comments.xml").decode()
    assert comments.count("<w:comment ") == 1 and "Sie kochen die Suppe." in comments
