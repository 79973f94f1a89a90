"""The user's own LanguageTool server, for spelling and grammar beside our findings."""

import logging
import re
import secrets
from typing import Any, TypeVar

import anyio
import requests
from pydantic import AnyHttpUrl, BaseModel, TypeAdapter, ValidationError

from stage_lab.errors import StageLabError

log = logging.getLogger(__name__)
T = TypeVar("T")

SECONDS = 8
"""LibreOffice gives up after 10. A long text gets more."""
CHARACTERS_PER_SECOND = 5000


class _Match(BaseModel, extra="allow"):
    offset: int


class _Language(BaseModel, extra="allow"):
    code: str


class Reply(BaseModel, extra="allow"):
    """Only what we read is checked. The rest is passed on as it came."""

    language: _Language
    matches: list[_Match]
    warnings: dict[str, Any] = {}


class Relay:
    def __init__(self, url: str) -> None:
        try:
            address = AnyHttpUrl(url)
        except ValidationError as error:
            message = f"--languagetool {url}: give an address like http://localhost:8081"
            raise StageLabError(message) from error
        self._base = re.sub(r"(/v2(/check)?)?/*$", "", url) + "/v2"
        self._name = f"{address.host}:{address.port}"
        self._is_away = False
        self._threads = anyio.CapacityLimiter(64)
        self.via = f"1.1 stage-lab-{secrets.token_hex(8)}"
        """Marks our requests, so that one that comes back to us is not passed on for ever."""

    async def check(self, fields: dict[str, str]) -> Reply | None:
        """None if that server fails. The writer then still gets our findings."""
        return await self._ask("POST", "check", fields, TypeAdapter(Reply))

    async def languages(self) -> list[dict[str, Any]]:
        return await self._ask("GET", "languages", {}, TypeAdapter(list[dict[str, Any]])) or []

    async def _ask(
        self, method: str, route: str, fields: dict[str, str], shape: TypeAdapter[T]
    ) -> T | None:
        def ask() -> T:
            with requests.Session() as session:
                # No proxy and no redirect: the text goes to the chosen server alone.
                session.trust_env = False
                response = session.request(
                    method,
                    f"{self._base}/{route}",
                    data=fields,
                    headers={"Via": self.via},
                    allow_redirects=False,
                    timeout=SECONDS + sum(map(len, fields.values())) / CHARACTERS_PER_SECOND,
                )
            response.raise_for_status()
            return shape.validate_json(response.content)

        try:
            answer = await anyio.to_thread.run_sync(
                ask, abandon_on_cancel=True, limiter=self._threads
            )
        except (requests.RequestException, ValueError) as error:
            self._warn_once(error)
            return None
        self._is_away = False
        return answer

    def _warn_once(self, error: Exception) -> None:
        """The error's own words may quote the writer's text."""
        if isinstance(error, requests.HTTPError):
            cause = f"answers with status {error.response.status_code}"
        else:
            cause = "is no such server" if isinstance(error, ValueError) else "does not answer"
        if not self._is_away:
            message = "LanguageTool at %s %s, so its matches are missing; check --languagetool"
            log.warning(message, self._name, cause)
        self._is_away = True
