"""The page loses nothing: not to a reload, another tab, another file or a slip of the hand."""

import json

import pytest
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
    saved,
    shows,
    tabs,
)
from playwright.sync_api import expect
from release_draft import DRAFTS, FILE, TYPED
from served import CLAUSES, LIST, PLAIN, REWRITE
from writer_files import docx, paragraph

pytestmark = pytest.mark.slow

# As 9753bb1 stored it.
FIRST_FORMAT = {
    "sheets": [
        {
            **{"name": "", "notices": [], "is_word": False, "edited": True},
            **{"text": f"{CLAUSES}\n{LIST}", "layout": {"lines": [], "places": []}},
            "accepted": [LIST],
        },
        {
            **{"name": "Brief.docx", "notices": [], "is_word": True, "edited": True},
            "text": f"{HEADING}\n{LIST}",
            "layout": {
                "lines": [
                    {"at": 0, "opening": 3, "heading": True, "bold": False},
                    {"at": len(HEADING) + 1, "opening": 2, "heading": False, "bold": False},
                ],
                "places": [{"at": 0, "page": None, "heading": HEADING, "part": None}],
            },
            "accepted": [],
        },
    ],
    "current": 1,
    "limit": "1",
}

IS_UNCOVERED = """async () => {
    for (const frame of [1, 2]) await new Promise(requestAnimationFrame);
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    return box("#messages").bottom <= box(".here").top && box(".here").bottom <= box(".popup").top;
}"""


def another_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


@in_both_browsers
def test_the_draft_outlasts_reload_back_and_language_until_it_is_cleared(page, server):
    paste(page, TEXT)
    press(page, "Accept as it is", "#findings")
    page.reload()
    holds(page, TEXT)
    marks(page, LIST)
    page.goto("about:blank")
    page.go_back()
    holds(page, TEXT)
    page.click("header a")
    shows(page, "#status", "Sätze: 4")
    other_tab = page.context.new_page()
    other_tab.goto(server.url)
    holds(other_tab, TEXT)
    other_tab.close()
    press(page, "Entwurf löschen")
    expect(page.locator(".cm-placeholder")).to_be_visible()
    page.reload()
    expect(page.locator(".cm-placeholder")).to_be_visible()
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_file_can_be_corrected_and_neither_text_discards_the_other(page):
    paste(page, LIST)
    drop(page, "Brief.docx", LETTER)
    shows(page, ".cm-line.heading", HEADING)
    marks(page, CLAUSES, LIST)
    press(page, "Apply", "#findings")
    marks(page, LIST)
    shows(page, "#findings .place", f"under “{HEADING}”, in a table")
    press(page, "Your text")
    page.focus("#text")
    page.keyboard.type(f" {PLAIN}")
    holds(page, f"{LIST} {PLAIN}")
    marks(page, LIST)
    page.reload()
    press(page, "Brief.docx")
    shows(page, "#text", "Wir kaufen das Brot.")
    marks(page, LIST)
    press(page, "Close this text")
    holds(page, f"{LIST} {PLAIN}")


def test_an_older_tab_does_not_overwrite_a_newer_one(page):
    paste(page, PLAIN)
    marks(page)
    other = another_tab(page)
    holds(other, PLAIN)
    paste(other, f" {LIST}")
    marks(other, LIST)
    other.close()
    press(page, "Your text")
    holds(page, f"{PLAIN} {LIST}")
    holds(another_tab(page), f"{PLAIN} {LIST}")


def test_a_text_changed_in_two_tabs_at_once_is_kept_twice(page):
    paste(page, PLAIN)
    marks(page)
    # As a tab that the browser has frozen, this one hears nothing of the other.
    page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    page.reload()
    other = another_tab(page)
    paste(other, f" {LIST}")
    marks(other, LIST)
    paste(page, f" {CLAUSES}")
    shows(page, "#told", "Both versions")
    page.reload()
    tabs(page, "Your text", "Your text (2)")
    holds(page, f"{PLAIN} {CLAUSES}")
    press(page, "Your text")
    holds(page, f"{PLAIN} {LIST}")


def test_emptying_another_tab_takes_no_text_from_this_one(page):
    paste(page, PLAIN)
    marks(page)
    other = another_tab(page)
    other.focus("#text")
    other.keyboard.press("Control+a")
    paste(other, LIST)
    tabs(other, "Your text", "Your text (2)")
    page.reload()
    holds(page, PLAIN)
    holds(other, LIST)
    press(other, "Clear the draft")
    page.reload()
    holds(page, PLAIN)


def test_a_new_text_leaves_the_first(page):
    paste(page, PLAIN)
    for _ in range(2):
        press(page, "New text")
    page.keyboard.type("Anna")
    page.reload()
    tabs(page, "Your text", "Your text (2)")
    holds(page, "Anna")
    press(page, "Your text")
    holds(page, PLAIN)


def test_a_draft_of_000d900_opens_whole_and_goes_back_into_its_file(page):
    for store, values in json.loads((DRAFTS / "000d900.json").read_text()).items():
        page.evaluate(f"values => void Object.assign({store}, values)", values)
    page.reload()
    holds(page, "Markt\nDas Amt ist da.\nBrot und Salz\nund Mehl\nMilch\n")
    drop(page, "a.md", FILE)  # The browser would have kept it too.
    shows(page, "#told", "already open")
    assert saved(page)[1] == FILE.replace(b"Brot", b"Brot und Salz  \n  und Mehl")
    press(page, "Undo")
    assert saved(page)[1] == FILE.replace(b"Brot", b"Brot und Salz")
    press(page, "Your text")
    holds(page, TYPED)
    shows(page, "#choices", "Your choices (1)")


def test_a_double_tap_on_the_popup_hits_nothing_beneath(page):
    page.set_viewport_size(PHONE)
    paste(page, CLAUSES)
    marks(page, CLAUSES)
    press(page, "Next finding")
    box = page.locator(".popup .primary").bounding_box()
    page.evaluate(
        """({ x, y, width, height }) => Object.assign(document.querySelector("#rules label").style,
        { position: "fixed", zIndex: 9, left: `${x}px`, top: `${y}px`, height: `${height}px` })""",
        box,
    )
    page.mouse.dblclick(box["x"] + 20, box["y"] + 20)
    holds(page, REWRITE)
    expect(page.locator("#rules input:enabled:not(:checked)")).to_have_count(0)


def test_drafts_of_9753bb1_open_whole(page):
    another_tabs = {"sheets": [FIRST_FORMAT["sheets"][0] | {"text": PLAIN}], "current": 0}
    for store, draft in [("sessionStorage", FIRST_FORMAT), ("localStorage", another_tabs)]:
        page.evaluate(f"text => {store}.setItem('stage-lab-draft-1', text)", json.dumps(draft))
    for _ in range(2):
        page.reload()
        tabs(page, "Your text", "Your text (2)", "Brief.docx")
        shows(page, ".cm-line.heading", HEADING)
    shows(page, "#notices", "Open the file again")
    drop(page, "Brief.docx", LETTER)
    expect(page.locator("#notices")).to_be_empty()
    holds(page, f"{HEADING}\n{LIST}")
    press(page, "Your text")
    marks(page, CLAUSES)
    press(page, "Your text (2)")
    holds(page, PLAIN)


def test_a_file_has_one_tab_and_its_namesake_another(page):
    drop(page, "Brief.docx", LETTER)
    press(page, "Apply", "#findings")
    press(page, "Accept as it is", "#findings .consider")
    page.click("header a")
    shows(page, "#status", "Sätze")
    drop(page, "Brief.docx", LETTER)
    shows(page, "#told", "schon offen")
    tabs(page, "Ihr Text", "Brief.docx")
    shows(page, "#text", "Wir kaufen das Brot.")
    shows(page, "#status", "Hinweise: 0")
    drop(page, "Brief.docx", docx(paragraph(PLAIN)))
    shows(page, "#told", "Brief.docx (2)")
    tabs(page, "Ihr Text", "Brief.docx", "Brief.docx (2)")


def test_the_whole_page_keeps_edits_and_choices(page):
    html = f"<nav><p>{CLAUSES}</p></nav><main><p>{CLAUSES}</p><p>{LIST}</p></main>"
    drop(page, "a.html", html.encode())
    press(page, "Apply", "#findings")
    press(page, "Accept as it is", "#findings .consider")
    press(page, "Check the whole page")
    marks(page, CLAUSES)
    tabs(page, "Your text", "a.html")
    assert page.locator(".cm-line").all_inner_texts()[:4] == [CLAUSES, *REWRITE.split("\n"), LIST]
    assert saved(page)[1].decode() == REWRITE.replace("\n", "<br>").join(html.rsplit(CLAUSES, 1))
    drop(page, "a.html", html.encode())
    shows(page, "#told", "already open")


def test_undo_outlasts_a_reload(page):
    expect(page.locator("#undo")).to_be_disabled()
    drop(page, "Brief.docx", LETTER)
    press(page, "Accept as it is", "#findings .consider")
    page.focus("#text")
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    page.reload()
    press(page, "Undo")
    shows(page, ".cm-line.heading", HEADING)
    marks(page, CLAUSES)
    press(page, "Undo")
    marks(page, CLAUSES, LIST)
    expect(page.locator("#undo")).to_be_disabled()


def test_neither_a_double_click_nor_enter_after_f8_changes_more(page):
    paste(page, f"{CLAUSES}\n{CLAUSES}")
    marks(page, CLAUSES, CLAUSES)
    page.locator("#findings .primary").first.dblclick()
    marks(page, CLAUSES)
    page.keyboard.press("F8")
    page.keyboard.press("Enter")
    expect(page.locator(".popup .primary")).to_be_focused()
    holds(page, f"{REWRITE}\n{CLAUSES}")


def test_a_file_that_opens_late_leaves_the_typing_alone(page, server):
    server.answering.clear()
    drop(page, "Brief.docx", LETTER)
    page.focus("#text")
    page.keyboard.type("Ann")
    server.answering.set()
    shows(page, "#told", "Brief.docx is now open")
    page.keyboard.type("a")
    holds(page, "Anna")


@pytest.mark.parametrize("size", [PHONE, {"width": 640, "height": 360}], ids=["phone", "zoomed"])
def test_on_a_small_screen_the_popup_covers_no_button_and_closes(page, size):
    text = TEXT + "\n" * 12
    page.set_viewport_size(size)
    paste(page, text)
    marks(page, CLAUSES, LIST)
    page.evaluate("scrollTo(0, 0)")
    box = page.locator("#next").bounding_box()
    for sentence in (CLAUSES, LIST):
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        highlights(page, sentence)
        for part in (".popup", ".popup .close", ".popup .primary", ".here"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert page.evaluate(IS_UNCOVERED)
    holds(page, text)
    heights = page.locator("button:visible").evaluate_all("all => all.map((b) => b.offsetHeight)")
    assert min(heights) >= 44
    press(page, "Close", ".popup")
    expect(page.locator(".popup")).to_be_hidden()
    press(page, "Next finding")
    page.focus("#clear")
    page.keyboard.press("Escape")
    expect(page.locator(".popup")).to_be_hidden()
