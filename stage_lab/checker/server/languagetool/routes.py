"""`/v2/check`, and the routes by which a client learns about the server."""

import asyncio
import re
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, PlainTextResponse

from stage_lab import __version__
from stage_lab.checker.server.languages import is_english
from stage_lab.checker.server.languagetool.matches import matches
from stage_lab.checker.server.languagetool.question import Malformed, Question
from stage_lab.checker.server.languagetool.relay import Relay
from stage_lab.checker.server.refusals import refusal
from stage_lab.checker.server.shared_checker import SharedChecker
from stage_lab.checker.server.uploads import MAX_CHARACTERS, MAX_TEXT_BYTES, refuse_if_too_long

GERMAN = {
    "de-DE": "German (Germany)",
    "de-AT": "German (Austria)",
    "de-CH": "German (Swiss)",
    "de": "German",
    "de-DE-x-simple-language": "Simple German",
}
SOFTWARE = {
    "name": "stage-lab",
    "version": __version__,
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}


def languagetool_routes(checker: SharedChecker, relay: Relay | None) -> APIRouter:
    routes = APIRouter(prefix="/v2")

    def is_own(request: Request) -> bool:
        return relay is not None and request.headers.get("via") == relay.via

    @routes.get("/languages")
    async def languages(request: Request) -> Response:
        ours = [{"name": name, "code": "de", "longCode": code} for code, name in GERMAN.items()]
        theirs = await relay.languages() if relay and not is_own(request) else []
        return JSONResponse(ours + [each for each in theirs if each.get("longCode") not in GERMAN])

    @routes.get("/info")
    async def info() -> Response:
        return JSONResponse({"software": SOFTWARE})

    @routes.get("/maxtextlength")
    async def longest_text() -> Response:
        return PlainTextResponse(str(MAX_CHARACTERS))

    @routes.api_route("/check", methods=["GET", "POST"], max_body_size=2 * MAX_TEXT_BYTES)
    async def check(request: Request) -> Response:
        if is_own(request):
            return refusal(request, "--languagetool names this server itself", 508)
        form = request.scope["query_string"], await request.body()
        try:
            question = await run_in_threadpool(Question.of, *form)
        except Malformed as error:
            return refusal(request, str(error), 400)
        refuse_if_too_long(question.document.prose)
        relayed = asyncio.create_task(relay.check(question.fields)) if relay else None
        try:
            answer = await own_answer(request, question)
            reply = await relayed if relayed else None
        finally:
            if relayed:
                relayed.cancel()
        if reply:
            # That server tells languages apart better than we do.
            ours = answer["matches"] if _is_german(reply.language.code) else []
            answer = reply.model_dump() | {"software": SOFTWARE}
            answer["matches"] = sorted(answer["matches"] + ours, key=lambda match: match["offset"])
        elif relay:
            answer["warnings"]["incompleteResults"] = True
        return JSONResponse(answer)

    async def own_answer(request: Request, question: Question) -> dict[str, Any]:
        code = question.language
        if code == "auto":
            in_english = await run_in_threadpool(is_english, question.document.prose)
            code = question.variant("en-US" if in_english else "de-DE")
        findings = await checker.findings(request, question.document) if _is_german(code) else []
        language = {"name": GERMAN.get(code, code), "code": code}
        return {
            "software": SOFTWARE,
            "warnings": {"incompleteResults": False},
            "language": {**language, "detectedLanguage": {**language, "confidence": 0.5}},
            "matches": matches(question, findings, checker.level),
        }

    return routes


def _is_german(code: str) -> bool:
    return re.split("[-_]", code.lower())[0] == "de"
