"""Files on their way into the page, and out of it with the writer's edits."""

import base64
import hashlib
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from stage_lab.checker.reports.word_report import commented_copy
from stage_lab.checker.reports.wording import Language
from stage_lab.checker.server.page_edits import edits_of
from stage_lab.checker.server.page_layout import for_editor, from_editor
from stage_lab.checker.server.page_requests import EditedFile, EditorText
from stage_lab.checker.server.page_wording import in_both_languages
from stage_lab.checker.server.shared_checker import SharedChecker
from stage_lab.checker.server.uploads import (
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    read_upload,
    refuse_if_too_long,
)
from stage_lab.documents.document import LINE_END
from stage_lab.documents.editing.edits import Edit, applied, trimmed
from stage_lab.documents.editing.plain_copy import plain_docx
from stage_lab.documents.editing.write_back import with_edits

_EDITED_FILE_BYTES = MAX_FILE_BYTES * 4 // 3 + 2 * MAX_TEXT_BYTES
_CONTEXT = 30


def file_routes(checker: SharedChecker) -> APIRouter:
    routes = APIRouter(prefix="/page")

    @routes.post("/read", max_body_size=MAX_FILE_BYTES)
    async def read(request: Request, name: str, language: Language, whole_page: bool) -> Response:
        request.state.language = language
        data = await request.body()
        document = await read_upload(data, name, whole_page)
        file = {"digest": hashlib.sha256(data).hexdigest(), "can_write_back": bool(document.kind)}
        content = await run_in_threadpool(for_editor, data, document)
        return JSONResponse(content | file | {"notices": in_both_languages(document.notices)})

    @routes.post("/save", max_body_size=_EDITED_FILE_BYTES)
    async def save(request: Request, body: EditedFile) -> Response:
        data, unplaced = await _written_back(request, body)
        if data.startswith(b"PK\x03\x04"):  # Word also gets comments on what is still open.
            document, settings = await read_upload(data, body.name), body.added_to(checker.settings)
            findings = await checker.findings(request, document, settings=settings)
            data = await run_in_threadpool(
                commented_copy, data, findings, body.language, checker.level
            )
        return JSONResponse({"data": base64.b64encode(data).decode(), "unplaced": unplaced})

    @routes.post("/word", max_body_size=2 * MAX_TEXT_BYTES)
    def as_word(body: EditorText) -> Response:
        data = plain_docx(from_editor(body.text, body.lines))
        return JSONResponse({"data": base64.b64encode(data).decode()})

    return routes


async def _written_back(request: Request, body: EditedFile) -> tuple[bytes, list[dict[str, Any]]]:
    """The copy, and each edit that it lacks."""
    request.state.language = body.language
    refuse_if_too_long(body.text)
    document = await read_upload(body.data, body.name, body.whole_page)
    edits = await run_in_threadpool(edits_of, document, body)
    if edits is None:
        data, unplaced = body.data, (edits := [trimmed(Edit(0, document.prose, body.text))])
    else:
        data, unplaced = await run_in_threadpool(
            with_edits, body.data, document, edits, body.whole_page
        )
    return data, [_described(edit, edits, document.prose) for edit in unplaced]


def _described(edit: Edit, edits: list[Edit], prose: str) -> dict[str, Any]:
    """With the words around it, and its place in the editor's text."""
    before = prose[max(0, edit.start - _CONTEXT) : edit.start]
    after = prose[edit.end : edit.end + _CONTEXT]
    words = " → ".join(f"„…{before}{text}{after}…“".replace("\n", " ↵ ") for text in edit[1:])
    above = applied(prose[: edit.start], (other for other in edits if other < edit))
    start, size = (len(LINE_END.sub("\n", t).encode("utf-16-le")) // 2 for t in (above, edit.new))
    return {"words": words, "range": [start, start + size]}
