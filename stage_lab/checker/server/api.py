"""The server's application, and its JSON API."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Body, FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from stage_lab import __version__
from stage_lab.advice.settings import Settings
from stage_lab.checker.checker import Checker
from stage_lab.checker.findings import Finding, Summary
from stage_lab.checker.reports.wording import Language
from stage_lab.checker.server.guards import add_guards
from stage_lab.checker.server.languagetool.relay import Relay
from stage_lab.checker.server.languagetool.routes import languagetool_routes
from stage_lab.checker.server.page import page_routes, static_files
from stage_lab.checker.server.page_files import file_routes
from stage_lab.checker.server.page_requests import Text
from stage_lab.checker.server.page_wording import PAGE_WORDING
from stage_lab.checker.server.refusals import REFUSED, refuse
from stage_lab.checker.server.shared_checker import SharedChecker
from stage_lab.checker.server.uploads import (
    MAX_CHARACTERS,
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    read_upload,
)
from stage_lab.documents.document import Document

_LIMIT = "Statements allowed in a sentence; by default as in stage-lab.toml, or 1."


class TextToCheck(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Text = Field(description=f"Plain text of up to {MAX_CHARACTERS} characters.")
    max_statements: int | None = Field(None, ge=1, description=_LIMIT)
    language: Language = "en"


class Answer(BaseModel):
    findings: list[Finding] = Field(description="Offsets count Unicode code points.")
    summary: Summary
    notices: list[str] = Field(description="What was not checked, such as text in pictures.")


class Problem(BaseModel):
    detail: str


PROBLEMS: dict[int | str, dict[str, object]] = {
    413: {"description": "Past a size limit"},
    422: {"description": "An unreadable file or a malformed request", "model": Problem},
}


def create_app(
    checker: Checker,
    hosts: Sequence[str] = (),
    settings: Settings | None = None,
    relay: Relay | None = None,
) -> FastAPI:
    """`hosts` are the names under which it may be reached, beside those of this machine."""
    app = FastAPI(
        title="stage-lab",
        version=__version__,
        description=PAGE_WORDING["en"]["advice"],
        docs_url=None,  # These two pages load their scripts from elsewhere.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(REFUSED, refuse),
    )
    add_guards(app, hosts)
    shared = SharedChecker(checker, settings or Settings())
    app.include_router(_api_routes(shared))
    app.include_router(page_routes(shared), include_in_schema=False)
    app.mount("/static", static_files())
    app.include_router(file_routes(shared), include_in_schema=False)
    app.include_router(languagetool_routes(shared, relay), include_in_schema=False)
    return app


def _api_routes(checker: SharedChecker) -> APIRouter:
    routes = APIRouter(prefix="/api", responses=PROBLEMS)

    @routes.post("/check", response_model=Answer, max_body_size=MAX_TEXT_BYTES)
    async def check_text(request: Request, body: TextToCheck) -> Response:
        """Find the statements of every sentence in a plain text."""
        request.state.language = body.language
        document = Document.plain(body.text)
        findings = await checker.findings(request, document, body.max_statements)
        return await run_in_threadpool(_answer, document, findings, body.language)

    @routes.post("/check-file", response_model=Answer, max_body_size=MAX_FILE_BYTES)
    async def check_file(
        request: Request,
        # A form upload would be spooled to the disk.
        data: Annotated[bytes, Body(media_type="application/octet-stream")] = b"",
        name: Annotated[str, Query(description="Its ending tells Markdown from text.")] = "file",
        max_statements: Annotated[int | None, Query(ge=1, description=_LIMIT)] = None,
        language: Language = "en",
        whole_page: Annotated[bool, Query(description="Keep a web page's navigation.")] = False,
    ) -> Response:
        """The same for a text, Markdown, HTML, Word, OpenDocument or PDF file, sent as the body."""
        request.state.language = language
        document = await read_upload(data, name, whole_page)
        findings = await checker.findings(request, document, max_statements)
        return await run_in_threadpool(_answer, document, findings, language)

    return routes


def _answer(document: Document, findings: list[Finding], language: Language) -> Response:
    answer = {
        "findings": [finding.as_json(language) for finding in findings],
        "summary": vars(Summary.of(findings)),
        "notices": [notice.message(language) for notice in document.notices],
    }
    return JSONResponse(answer)
