"""Every error leaves the server as one line, and none as a traceback."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.requests import ClientDisconnect

from stage_lab.documents.unreadable import UnreadableFile
from stage_lab.errors import StageLabError


def add_refusals(app: FastAPI) -> None:
    """A route words them in another language by setting `request.state.language`."""
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(UnreadableFile)(_unreadable)
    app.exception_handler(StageLabError)(_model_failed)
    app.exception_handler(ClientDisconnect)(_nobody_listens)


def refusal(request: Request, detail: str, status: int) -> Response:
    detail = detail.encode(errors="replace").decode()
    if request.scope["path"].startswith("/v2/"):  # As LanguageTool words it.
        return PlainTextResponse(f"Error: {detail}", status)
    return JSONResponse({"detail": detail}, status)


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    """Without a copy of the writer's text."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return refusal(request, f"{place}: {first['msg']}; see /openapi.json", 422)


async def _unreadable(request: Request, error: UnreadableFile) -> Response:
    language = getattr(request.state, "language", "en")
    return refusal(request, error.message(language), 413 if error.reason[:4] == "too_" else 422)


async def _model_failed(request: Request, error: StageLabError) -> Response:
    return refusal(request, str(error), 503)


async def _nobody_listens(request: Request, error: ClientDisconnect) -> Response:
    return Response(status_code=499)
