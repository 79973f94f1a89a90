"""What a writer does and sees in the page."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from served import CLAUSES, LIST, NOTE, PLAIN
from writer_files import docx, paragraph, table

TEXT = f"😀 {PLAIN}\n{CLAUSES}\n{NOTE}\n{LIST}"
HEADING = "Wir kaufen ein und wir kochen"
LETTER = docx(paragraph(HEADING, style="berschrift1"), paragraph(CLAUSES), table([paragraph(LIST)]))
MARKS = {CLAUSES: "und Sie kochen die Suppe", LIST: "Mehl, Eier, Milch und Zucker", NOTE: "blauen"}
LEVELS = {CLAUSES: "split", LIST: "consider", NOTE: "note"}
PHONE = {"width": 390, "height": 664}

# The options keep each browser from asking for any host name.
BROWSERS = {
    "chromium": (
        ("chromium", "chromium-browser"),
        {
            "args": [
                *("--disable-gpu", "--disable-quic", "--no-proxy-server"),
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ]
        },
    ),
    "firefox": (
        ("firefox-esr", "firefox"),
        {
            "channel": "moz-firefox",  # An ordinary Firefox, through WebDriver BiDi.
            "firefox_user_prefs": {
                "network.dns.disabled": True,
                "network.proxy.type": 0,
                # Dark, which cannot be switched once it runs.
                "layout.css.prefers-color-scheme.content-override": 0,
            },
        },
    ),
}


# For what browsers do differently: editing, storage, downloads and the keyboard.
in_both_browsers = pytest.mark.parametrize("browser", BROWSERS, indirect=True, scope="module")


def shows(page, selector, text):
    expect(page.locator(selector).first).to_contain_text(text)


def holds(page, text):
    expect(page.locator(".cm-line")).to_have_text(text.split("\n"))


def marks(page, *wanted):
    """Each is an underlined word, or a sentence that has a mark in the margin."""
    expect(page.locator("#pending")).to_be_hidden()
    expect(page.locator(".underline")).to_have_text([each for each in wanted if each not in MARKS])
    levels = [re.compile(LEVELS[each]) for each in wanted if each in MARKS]
    expect(page.locator(".margin")).to_have_class(levels)


def press(page, label, within="main"):
    page.locator(within).get_by_role("button", name=label, exact=True).first.click()


def paste(page, text):
    page.focus("#text")
    page.evaluate(
        """(text) => {
            const event = new Event("paste", { bubbles: true, cancelable: true });
            event.clipboardData = { getData: () => text };
            document.activeElement.dispatchEvent(event);
        }""",
        text,
    )


def drop(page, name, data):
    page.evaluate(
        """([name, bytes]) => {
            const event = new Event("drop", { bubbles: true, cancelable: true });
            event.dataTransfer = new DataTransfer();
            event.dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            document.getElementById("text").dispatchEvent(event);
        }""",
        [name, list(data)],
    )


def highlights(page, sentence):
    expect(page.locator(".here")).to_have_text([MARKS.get(sentence, sentence)])


def saved(page, label="Save", within="main"):
    """The name and content of what the button downloads."""
    with page.expect_download() as download:
        press(page, label, within)
    return download.value.suggested_filename, download.value.path().read_bytes()


def tabs(page, *labels):
    expect(page.locator("#sheets button")).to_have_text(list(labels))


def violations(page):
    return [(v["id"], v["nodes"][0]["html"]) for v in Axe().run(page).response["violations"]]
