"""The page's findings, choices and looks."""

import re
import tomllib
from pathlib import Path

import pytest
from advice_stand_ins import with_scarf_rule
from browsing import (
    HEADING,
    LETTER,
    PHONE,
    TEXT,
    drop,
    highlights,
    holds,
    in_both_browsers,
    marks,
    paste,
    press,
    shows,
    violations,
)
from playwright.sync_api import expect
from served import CLAUSES, LIST, NOTE, PLAIN, REWRITE, Served, checker, few_rules
from typer.testing import CliRunner
from writer_files import docx, odt, pdf, text_at

import stage_lab
from stage_lab.advice.rule_book import rules
from stage_lab.advice.settings import Settings
from stage_lab.checker.server.api import create_app
from stage_lab.cli import app

pytestmark = pytest.mark.slow

LETTERS = Path(__file__).with_name("letters")


def test_findings_are_marked_and_minor_ones_shown_on_request(page):
    paste(page, TEXT)
    marks(page, CLAUSES, LIST)
    expect(page.locator(".card .badge")).to_have_text(["Split", "Consider"])
    shows(page, "#status", "Sentences: 4. To look at: 2. Minor: 1.")
    page.select_option("#filter", label="With minor ones (3)")
    marks(page, CLAUSES, NOTE, LIST)
    expect(page.locator(".card .sentence")).to_have_text([CLAUSES, NOTE, LIST])


@pytest.mark.parametrize("letter", sorted(LETTERS.iterdir()), ids=lambda path: path.name)
def test_an_official_letter_gets_one_card_a_sentence_and_no_mark_within_another(page, letter):
    with Served(create_app(stage_lab.load())) as server:
        page.goto(f"{server.url}/?language=en")
        drop(page, letter.name, letter.read_bytes())
        shows(page, "#status", "To look at")
    sentences = page.locator(".card .sentence").all_inner_texts()
    assert 3 < len(sentences) == len(set(sentences)) < page.locator(".issue").count()
    expect(page.locator(".issue[open]")).to_have_count(len(sentences))
    expect(page.locator(".underline .underline")).to_have_count(0)
    words = [len(text.split()) for text in page.locator(".underline").all_inner_texts()]
    assert max(words) <= 3 and sum(words) < len(page.inner_text("#text").split()) / 2


@in_both_browsers
def test_apply_and_accept_in_the_text_can_be_undone(page):
    paste(page, TEXT)
    page.click(".margin.split")
    shows(page, ".popup .reason", "sentence")
    press(page, "Apply", ".popup")
    holds(page, TEXT.replace(CLAUSES, REWRITE))
    marks(page, LIST)
    page.keyboard.press("Control+z")
    holds(page, TEXT)
    marks(page, CLAUSES, LIST)
    press(page, "Accept as it is", "#findings")
    marks(page, LIST)
    expect(page.locator("#findings .card")).to_be_focused()
    page.keyboard.press("Control+z")
    marks(page, CLAUSES, LIST)


def test_a_files_layout_follows_the_edits(page):
    drop(page, "Brief.docx", LETTER)
    marks(page, CLAUSES, LIST)
    page.locator(".cm-line").nth(1).click()
    page.keyboard.press("Home")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowUp")
    paste(page, LIST)
    marks(page, LIST, CLAUSES, LIST)
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    marks(page)
    press(page, "Undo")
    expect(page.locator(".cm-line.heading")).to_have_text([HEADING])
    marks(page, LIST, CLAUSES, LIST)


def test_the_other_formats_with_their_places(page):
    drop(page, "a.pdf", pdf([text_at(72, 200, PLAIN)], [text_at(72, 300, CLAUSES)]))
    shows(page, "#findings .place", "Page 2")
    data = odt(f"<text:p>{LIST}</text:p>")
    page.set_input_files("#file", {"name": "b.odt", "mimeType": "text/plain", "buffer": data})
    marks(page, LIST)
    drop(page, "c.html", f"<nav><p>{LIST}</p></nav><main><p>{CLAUSES}</p></main>".encode())
    shows(page, "#notices", "Only the main content")
    expect(page.locator("#notices")).not_to_contain_text("--whole-page")
    marks(page, CLAUSES)
    press(page, "Check the whole page")
    marks(page, LIST, CLAUSES)
    drop(page, "d.txt", f"{PLAIN}\r\n\r\n{LIST}".encode("utf-16"))
    marks(page, LIST)
    shows(page, "#findings .place", "Line 3")


def test_old_findings_keep_to_their_words_while_a_check_is_pending(page, server):
    paste(page, f"{CLAUSES} {LIST}")
    marks(page, CLAUSES, LIST)
    server.answering.clear()
    page.keyboard.press("Control+Home")
    page.keyboard.type(f"{PLAIN} ")
    page.keyboard.press("Control+End")
    page.keyboard.press("Backspace")
    expect(page.locator("#pending")).to_be_visible()
    expect(page.locator("#findings .sentence")).to_have_text([CLAUSES])
    press(page, "Show in the text")
    highlights(page, CLAUSES)


def test_an_update_leaves_the_focus_where_it_is(page, server):
    paste(page, CLAUSES)
    marks(page, CLAUSES)
    server.answering.clear()
    page.keyboard.press("Control+Home")
    paste(page, f"{LIST}\n")
    button = page.locator(".card.split .primary")
    button.focus()
    server.answering.set()
    marks(page, LIST, CLAUSES)
    expect(button).to_be_focused()


def test_the_page_recovers_from_a_timeout_and_a_restart(page, server):
    page.evaluate(
        """() => {
            const timeout = AbortSignal.timeout;
            AbortSignal.timeout = (ms) => timeout(ms / 30);
        }"""
    )
    server.answering.clear()
    paste(page, CLAUSES)
    shows(page, "[role=alert]", "takes too long")
    server.answering.set()
    marks(page, CLAUSES)
    server.stop()
    try:
        paste(page, f" {LIST}")
        shows(page, "[role=alert]", "does not answer")
    finally:
        server.start()
    marks(page, CLAUSES, LIST)
    expect(page.locator("[role=alert]")).to_be_empty()


def test_a_file_without_text_does_not_look_clean(page):
    for name, data in [
        ("leer.txt", b""),
        ("Bild.docx", docx("<w:p><w:r><w:drawing/></w:r></w:p>")),
    ]:
        drop(page, name, data)
        shows(page, "#notices", f"{name}: no readable text")
        expect(page.locator("#pending")).to_be_hidden()
        expect(page.locator("#status")).not_to_contain_text("No findings")


def test_pasted_html_is_read_as_html_and_stays_text(page):
    linked = CLAUSES.replace("Brot", '<a href="x">Brot</a>')
    picture = "<img src=x onerror=document.title='x'>"
    paste(page, f"<h1>😀 {HEADING}</h1>{picture}\n<p>{CLAUSES}</p>\n<p>{linked}</p>")
    marks(page, CLAUSES, CLAUSES)
    shows(page, "#notices", "HTML source")
    assert page.locator("main img[src], main h1").count() == 0 and page.title() != "x"
    expect(page.locator("#findings .primary")).to_have_count(1)
    press(page, "Apply")
    shows(page, "#text", "<p>Wir kaufen das Brot.<br>")


@in_both_browsers
def test_the_keyboard_alone(page):
    for _ in range(
        page.locator("header a, #editor, .writing > .bar:has(~ #editor) button").count()
    ):
        page.keyboard.press("Tab")
    page.keyboard.type(f"{CLAUSES} {NOTE} {LIST}")
    marks(page, CLAUSES, LIST)
    for key, sentence in [("F8", CLAUSES), ("F8", LIST), ("Shift+F8", CLAUSES)]:
        page.keyboard.press(key)
        highlights(page, sentence)
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(page.locator(".popup")).to_be_hidden()
    for key in ("F8", "Tab", "Enter"):
        page.keyboard.press(key)
    holds(page, f"{REWRITE} {NOTE} {LIST}")
    expect(page.locator("#text")).to_be_focused()


def test_messages_are_in_sight_on_a_phone(page):
    page.set_viewport_size(PHONE)
    paste(page, f"{CLAUSES}\n" * 8)
    shows(page, "#status", "To look at: 8")
    page.locator("#limit").scroll_into_view_if_needed()
    drop(page, "<b>.pdf", b"%PDF-")
    shows(page, "[role=alert]", "<b>.pdf: the PDF is damaged")
    for message in ("#status", "[role=alert] p"):
        expect(page.locator(message)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("scrollY > 500 && document.documentElement.scrollWidth <= innerWidth")


def test_the_default_model_and_a_new_rule(page, tmp_path):
    with (
        with_scarf_rule(tmp_path),
        Served(create_app(stage_lab.load(), settings=few_rules())) as default,
    ):
        page.goto(f"{default.url}/?language=en")
        paste(page, TEXT)
        marks(page, "Schal", CLAUSES, LIST)
        shows(page, "#findings .words", "Schal")
        shows(page, "#findings .reason", "Say scarf otherwise.")
        press(page, "Apply", "#findings")
        holds(page, TEXT.replace("Schal", "Hut"))
        marks(page, CLAUSES, LIST)


def test_the_sign_off_the_filter_and_the_switches(page):
    def row(name):
        return page.locator("#rules tr", has=page.get_by_label(name, exact=True))

    expect(row("List").locator("td")).to_have_text(["–", "–"])
    shows(page, "#sign-off", "No program checks")
    paste(page, f"{TEXT}\nSie brauchen einen Ausweis, um zu wählen.")
    expect(row("List").locator("td")).to_have_text(["1", "0"])
    expect(row("Adjective").locator("td")).to_have_text(["0", "1"])
    shows(page, "#findings .example", rules()["infinitive"].pattern[0])
    page.select_option("#filter", "adjective")
    marks(page, NOTE)
    expect(page.locator("#findings .sentence")).to_have_text([NOTE])
    row("Adjective").get_by_role("checkbox").uncheck()
    expect(row("Adjective")).to_contain_text("Not checked")
    shows(page, "#status", "To look at: 3. Minor: 0.")
    expect(page.locator("#findings .card")).to_have_count(3)
    press(page, "Undo")
    shows(page, "#status", "Minor: 1.")

    press(page, "Accept as it is", "#findings .consider")
    page.select_option("#limit", "2")
    expect(row("List")).to_contain_text("up to 2 statements allowed, 1 in accepted sentences")
    expect(row("List").locator("td")).to_have_text(["–", "–"])
    expect(row("List").locator("input:indeterminate")).to_be_visible()
    caveats = page.locator("#rules .quiet").all_inner_texts()
    assert caveats[0] == "Not checked" and caveats == sorted(caveats, key=lambda c: c != caveats[0])


def test_a_filter_ends_with_its_text(page):
    paste(page, TEXT)
    page.select_option("#filter", "list")
    page.press("#text", "Control+a")
    paste(page, f"{CLAUSES} {LIST}")
    marks(page, CLAUSES, LIST)


def test_the_popup_closes_when_the_focus_leaves_it(page):
    paste(page, CLAUSES)
    page.click(".margin")
    page.locator(".popup .close").focus()
    expect(page.locator(".popup")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.locator(".popup")).to_be_hidden()


def test_one_round_with_all_rules(page):
    word, parts = "Krankenhausrechnung", "Krankenhaus-Rechnung"
    rest = "\nDas kostet ggf. Geld.\nDas ist Ihr Schwerbehindertenausweis."
    with Served(create_app(checker())) as server:
        page.goto(f"{server.url}/?language=en")
        paste(page, f"Wir brauchen die {word} und Sie holen den Pass.{rest}")
        page.locator(".underline.consider", has_text=word).click()
        press(page, "Apply", ".popup")
        shows(page, "#findings .split .rewrite", parts)
        press(page, "Apply", "#findings .split")
        fixed = f"Wir brauchen die {parts}.\nUnd Sie holen den Pass.{rest}"
        marks(page, "ggf.", "Schwerbehindertenausweis")
        press(page, "Switch the rule off", "#findings")
        marks(page, "Schwerbehindertenausweis")
        press(page, "Keep as a term", "#findings")
        marks(page)
        page.reload()
        holds(page, fixed)
        shows(page, "#status", "No findings.")
        page.click("#choices summary")
        assert tomllib.loads(page.inner_text("#toml")) == {
            "ignore": ["abbreviation"],
            "terms": ["Schwerbehindertenausweis"],
        }
        press(page, "Undo")
        press(page, "Undo")
        page.reload()
        holds(page, fixed)
        marks(page, "ggf.", "Schwerbehindertenausweis")


def test_what_a_file_marks_as_another_language_gets_no_fix(page, tmp_path):
    with with_scarf_rule(tmp_path), Served() as server:
        page.goto(f"{server.url}/?language=en")
        drop(page, "a.html", '<p>😀 Ein Schal.<p>Kauf den <i lang="en">Schal</i> da.'.encode())
        shows(page, "#findings .rewrite", "Sure fix")
        paste(page, "Anna lacht. ")
        expect(page.locator("#pending")).to_be_hidden()
        expect(page.locator("#findings .primary")).to_have_count(1)
        press(page, "Apply")
        holds(page, "Anna lacht. 😀 Ein Hut.\nKauf den Schal da.")
        expect(page.locator("#pending")).to_be_hidden()
        expect(page.locator("#findings .primary")).to_have_count(0)


def test_a_repeated_word_is_one_card(page, tmp_path):
    with with_scarf_rule(tmp_path), Served() as server:
        page.goto(f"{server.url}/?language=en")
        paste(page, f"{PLAIN}\n" * 3)
        marks(page, *["Schal"] * 3)
        expect(page.locator("#findings .repeats")).to_have_text([re.compile(": 2")])
        press(page, "Apply")
        expect(page.locator("#findings .repeats")).to_have_text([re.compile(": 1")])
        press(page, "Apply in all 2 places")
        holds(page, "Anna kauft einen Hut.\n" * 3)


def test_an_edit_checks_only_its_surroundings(page):
    paste(page, f"😀 {LIST}\n" + f"{PLAIN}\n" * 12 + LIST)
    marks(page, LIST, LIST)
    page.locator(".cm-line").nth(6).click()
    # The whole text follows, and agrees.
    with page.expect_response(lambda answer: not answer.request.post_data_json["excerpt"]):
        with page.expect_response("**/page/check") as check:
            paste(page, f" {CLAUSES}")
        assert len(check.value.json()["findings"]) <= 6
        marks(page, LIST, CLAUSES, LIST)
        shows(page, "#status", "Sentences: 15.")
    marks(page, LIST, CLAUSES, LIST)


def test_english_and_a_stray_tag_get_no_all_clear(page):
    paste(page, f"{PLAIN}\nShe buys bread and he cooks.")
    shows(page, "#notices", "another language: 1")
    expect(page.locator("#status")).not_to_contain_text("No findings")
    page.keyboard.press("Control+a")
    paste(page, "Wir <b>kaufen</b> das Brot und Sie kochen die Suppe.")
    marks(page, CLAUSES)
    expect(page.locator("#notices")).to_be_empty()


def test_search_finds_what_is_out_of_sight(page):
    paste(page, "Ziel" + "\n" * 300 + "Ende")
    page.keyboard.press("Control+f")
    page.keyboard.type("ziel")
    page.keyboard.press("Enter")
    expect(page.locator(".cm-searchMatch-selected")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#text")).to_be_focused()


def test_the_settings_choose_what_leads(page):
    with Served(settings=Settings("note", accepted=(LIST,))) as strict:
        page.goto(f"{strict.url}/?language=en")
        paste(page, TEXT)
        marks(page, CLAUSES, NOTE)
        page.click("#choices summary")
        shows(page, "#choices li", "Accepted in stage-lab.toml")


@pytest.mark.parametrize(
    ("browser", "theme", "language"),
    [("chromium", "light", "en"), ("firefox", "dark", "en"), ("chromium", "dark", "de")],
    indirect=["browser"],
)
def test_axe_finds_nothing_in_either_theme(page, server, theme, language):
    page.emulate_media(color_scheme=theme)
    page.goto(f"{server.url}/?language={language}")
    red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red < 60) == (theme == "dark")
    assert violations(page) == []
    drop(page, "a.md", f"# Markt\n\n{TEXT}\n\n{LIST.replace('Wir', 'Sie')}\n\n    code".encode())
    page.locator("#findings .card").nth(2).locator("button:not(.primary)").first.click()
    page.select_option("#filter", "*")
    page.click("#choices summary")
    drop(page, "b.pdf", b"%PDF-")
    shows(page, "[role=alert]", "b.pdf")
    page.click("#search")
    page.click(".margin.split")
    expect(page.locator(".popup")).to_be_visible()
    assert violations(page) == []


def test_axe_finds_nothing_in_the_report(browser):
    report = CliRunner().invoke(app, ["check", "--format", "html"], input=TEXT).stdout
    page = browser.new_page()
    page.set_content(report)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    shows(page, "main", "Sie kochen")
    assert violations(page) == []
    page.close()
