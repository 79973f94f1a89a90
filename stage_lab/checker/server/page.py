"""The writer's page, and the check that only it uses."""

import dataclasses
import mimetypes
import secrets
from pathlib import Path

import jinja2
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from stage_lab.advice.levels import LEVELS, at_least
from stage_lab.advice.rule_book import in_force, rules
from stage_lab.checker.reports.sign_off import raised_limit
from stage_lab.checker.reports.wording import Language
from stage_lab.checker.server.guards import POLICY
from stage_lab.checker.server.page_findings import for_page
from stage_lab.checker.server.page_layout import from_editor, without_tags
from stage_lab.checker.server.page_requests import TextToCheck
from stage_lab.checker.server.page_wording import PAGE_WORDING, SEARCH_PHRASES, in_both_languages
from stage_lab.checker.server.shared_checker import SharedChecker
from stage_lab.checker.server.uploads import MAX_FILE_BYTES, MAX_TEXT_BYTES, read_upload
from stage_lab.checker.server.utf16 import code_points
from stage_lab.documents.document import Document
from stage_lab.documents.readers import SUFFIXES, is_html

TEMPLATE = Path(__file__).with_name("templates") / "page.html"


def static_files() -> StaticFiles:
    # Python asks the system, and Windows may answer that a script is plain text.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    return StaticFiles(directory=Path(__file__).with_name("static"))


def page_routes(checker: SharedChecker) -> APIRouter:
    routes = APIRouter()
    template = jinja2.Template(
        TEMPLATE.read_text("utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )

    @routes.get("/")
    async def page(request: Request, language: Language | None = None) -> Response:
        prefers_german = request.headers.get("accept-language", "").lower().startswith("de")
        language = language or ("de" if prefers_german else "en")
        words, nonce = PAGE_WORDING[language], secrets.token_urlsafe()
        config = {
            "words": words,
            "nonce": nonce,  # For the one style sheet that CodeMirror writes.
            "leadingLevels": [level for level in LEVELS if at_least(level, checker.level)],
            "rules": [
                {"id": rule.id, "name": rule.name.said_in(language), "pattern": rule.pattern}
                for rule in rules().values()
            ],
            "rulesInForce": {rule.id: None for rule in in_force(checker.settings)},
            "maxStatements": checker.settings.max_statements,
            "searchPhrases": SEARCH_PHRASES[language],
            "maxFileBytes": MAX_FILE_BYTES,
            "maxTextBytes": MAX_TEXT_BYTES,
        }
        text = template.render(language=language, words=words, config=config, suffixes=SUFFIXES)
        policy = f"{POLICY}; style-src 'self' 'nonce-{nonce}'"
        return HTMLResponse(text, headers={"Content-Security-Policy": policy})

    @routes.post("/page/check", max_body_size=2 * MAX_TEXT_BYTES)
    async def check(request: Request, body: TextToCheck) -> Response:
        request.state.language = body.language
        document, notices = await _document(body)
        settings = body.added_to(checker.settings)
        findings = await checker.findings(request, document, settings=settings)
        answer = {
            "findings": await run_in_threadpool(for_page, findings, document, body),
            "is_excerpt": document.excerpt is not None,
            "rules": {
                rule.id: raised_limit(rule, settings, body.language)
                for rule in in_force(settings, document.name)
            },
            "notices": notices,
        }
        return await run_in_threadpool(JSONResponse, answer)

    return routes


async def _document(body: TextToCheck) -> tuple[Document, list[dict[str, str]]]:
    text = body.text
    if not body.lines and is_html(text):
        # The mark outweighs a charset that the source declares.
        document = await read_upload(text.encode("utf-8-sig"), "HTML.html", whole_page=True)
        notices = [dataclasses.replace(notice, name="") for notice in document.notices]
        is_source = {key: words["html_source"] for key, words in PAGE_WORDING.items()}
        return document, [is_source, *in_both_languages(notices)]
    points = code_points(text)
    return dataclasses.replace(
        from_editor(without_tags(text), body.lines),
        source=text,
        name=body.name,
        excerpt=body.excerpt and (points(body.excerpt[0]), points(body.excerpt[1])),
        verbatim=[(points(start), points(end)) for start, end in body.verbatim],
    ), []
