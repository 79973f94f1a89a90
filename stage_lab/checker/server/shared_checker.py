"""The one checker behind every route. Checks take turns, so that a long one holds nobody up."""

import anyio
from fastapi import Request
from starlette.requests import ClientDisconnect

from stage_lab.advice.levels import DEFAULT_LEVEL
from stage_lab.advice.settings import Settings
from stage_lab.checker.checker import Checker
from stage_lab.checker.findings import Finding
from stage_lab.checker.server.uploads import refuse_if_too_long
from stage_lab.documents.document import Document

TOKENS_PER_TURN = 200
SHORT_TEXT = 2000
"""In characters. Such texts have a queue of their own, and so pass a crowd of long ones."""


class SharedChecker:
    def __init__(self, checker: Checker, settings: Settings) -> None:
        self.settings = settings
        self.level = settings.level or DEFAULT_LEVEL
        self._checker = checker
        # First come, first served. More threads would only fight for Python's interpreter.
        self._short, self._long = anyio.CapacityLimiter(1), anyio.CapacityLimiter(1)

    async def findings(
        self,
        request: Request,
        document: Document,
        max_statements: int | None = None,
        settings: Settings | None = None,
    ) -> list[Finding]:
        """Raises ClientDisconnect if the client leaves. The request's body must have been read."""
        refuse_if_too_long(document.prose)
        text = document, settings or self.settings
        steps = self._checker.stream([text], max_statements, TOKENS_PER_TURN)
        start, end = document.excerpt or (0, len(document.prose))
        queue = self._short if end - start <= SHORT_TEXT else self._long
        findings: list[Finding] = []
        while not await request.is_disconnected():
            step = await anyio.to_thread.run_sync(next, steps, None, limiter=queue)
            if step is None:
                return findings
            findings += (finding for _, finding in step)
        raise ClientDisconnect
