"""Another site that the writer has open must not be able to use the checker or keep it busy."""

import re
from collections.abc import Sequence

from fastapi import FastAPI
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
INSTALLED_PROGRAM = r"((chrome|moz|safari-web)-extension|vscode-(webview|file)|app)://[\w.-]+"
"""The origins of browser add-ons and of editors built on a browser. No site can take one."""

POLICY = (
    "default-src 'self'; img-src data:; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def add_guards(app: FastAPI, hosts: Sequence[str]) -> None:
    """The last one added sees a request first."""
    app.add_middleware(
        CORSMiddleware,
        allow_origin_regex=INSTALLED_PROGRAM,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
    )
    app.add_middleware(_NoOtherSites)
    app.add_middleware(TrustedHostMiddleware, [*LOOPBACK_NAMES, *hosts], www_redirect=False)


class _NoOtherSites:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self.app
        if scope["type"] == "http" and _is_from_another_site(scope):
            app = JSONResponse({"detail": "requests from other sites are refused"}, 403)
        await app(scope, receive, send_with_headers)


def _is_from_another_site(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    origin = headers.get("origin")
    if origin is not None:
        is_program = scope["path"].startswith("/v2/") and re.fullmatch(INSTALLED_PROGRAM, origin)
        return not is_program and origin.partition("://")[2] != headers["host"]
    # A picture or a link names no origin, and this is the one GET that starts a check.
    if (scope["method"], scope["path"]) != ("GET", "/v2/check"):
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in ("none", "same-origin")
    return headers.get("user-agent", "").startswith("Mozilla/")
