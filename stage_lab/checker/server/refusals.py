"""Every error leaves the server as one line, and none as a traceback."""

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.requests import ClientDisconnect

from stage_lab.documents.unreadable import UnreadableFile
from stage_lab.errors import StageLabError

REFUSED = RequestValidationError, StageLabError, ClientDisconnect


def refusal(request: Request, detail: str, status: int) -> Response:
    detail = detail.encode(errors="replace").decode()
    if request.scope["path"].startswith("/v2/"):  # As LanguageTool words it.
        return PlainTextResponse(f"Error: {detail}", status)
    return JSONResponse({"detail": detail}, status)


async def refuse(request: Request, error: Exception) -> Response:
    """A route has it worded in another language by setting `request.state.language`."""
    if isinstance(error, RequestValidationError):  # Without a copy of the writer's text.
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        return refusal(request, f"{place}: {first['msg']}; see /openapi.json", 422)
    if isinstance(error, UnreadableFile):
        message = error.message(getattr(request.state, "language", "en"))
        return refusal(request, message, 413 if error.reason.startswith("too_") else 422)
    return refusal(request, str(error), 499 if isinstance(error, ClientDisconnect) else 503)
