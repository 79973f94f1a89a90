"""The page in real browsers: Chromium and Firefox, each if it is on the PATH."""

import re
import shutil

import pytest
from browsing import BROWSERS
from playwright.sync_api import expect, sync_playwright
from served import Served


@pytest.fixture(scope="module")
def server():
    with Served() as server:
        yield server


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(request, downloads):
    name = getattr(request, "param", "chromium")
    names, options = BROWSERS[name]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip(f"needs {name} on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright[name].launch(
            executable_path=program, downloads_path=downloads, **options
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser, server):
    context = browser.new_context()
    page = context.new_page()
    errors, requested = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on(
        "console", lambda line: re.search("Content.Security", line.text) and errors.append(line)
    )
    page.on("request", lambda request: requested.append(request.url))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{server.url}/?language=en")
    yield page
    server.answering.set()
    context.close()
    assert not errors
    assert all(url.startswith(("http://127.0.0.1:", "data:", "blob:")) for url in requested)
