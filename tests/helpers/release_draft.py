"""Writes checker/server/drafts/COMMIT.json: what the page of a release keeps in the browser.

Usage: python tests/helpers/release_draft.py COMMIT URL, with that release serving at URL.
"""

import json
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

DRAFTS = Path(__file__).parents[1] / "checker" / "server" / "drafts"
FILE = b"# Markt\n\nDas Amt ist da.\n\n- Brot\n- Milch\n"
TYPED = "Wir kaufen das Brot und Sie kochen die Suppe."

if __name__ == "__main__":
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{sys.argv[2]}/?language=en")
        page.type("#text", TYPED)
        page.get_by_role("button", name="Accept").first.click()
        page.set_input_files("#file", {"name": "a.md", "mimeType": "text/plain", "buffer": FILE})
        page.locator(".cm-line", has_text="Brot").filter(has_not_text="Wir").click()
        page.keyboard.type(" und Salz\nund Mehl")
        page.reload()
        stores = page.evaluate(
            "({ localStorage: { ...localStorage }, sessionStorage: { ...sessionStorage } })"
        )
    (DRAFTS / f"{sys.argv[1]}.json").write_text(json.dumps(stores, indent=1) + "\n")
