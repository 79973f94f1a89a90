"""A chat model behind an OpenAI-compatible endpoint."""

import json
import logging
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from stage_lab.backends.chat import Chat, Message, Reply
from stage_lab.backends.chat_responses import read_fault, read_reply, steer_retries
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.support.cache import fingerprint

log = logging.getLogger(__name__)

# Not OPENAI_API_KEY: that one is meant for a single company's host.
KEY_VARIABLE = "STAGE_LAB_LLM_KEY"
TRUST_VARIABLE = "STAGE_LAB_LLM_TRUSTED_URL"
_PLAIN_HEADERS = {"accept", "content-length", "content-type", "host", "user-agent"}
_VISIBLE_ASCII = re.compile("[!-~]*")
# Servers that need no key are often given one like "1", which replies hold by chance.
_SHORTEST_SECRET = 8
_PADDING_WORDS = 256
_RESUME = "run again later; the replies so far are cached"


def check_url(url: str) -> None:
    """The messages never quote the URL, which may hold a key."""
    if set(url) & set("@?#"):
        raise StageLabError(
            f"model.base_url is logged, so it takes no login or query; put a key in {KEY_VARIABLE}"
        )
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not _VISIBLE_ASCII.fullmatch(url):
        raise StageLabError("model.base_url is no URL; write it like http://localhost:8000/v1")


def require_trust(url: str) -> None:
    """Refuse an endpoint that a saved model names, unless the user has named it too."""
    if os.environ.get(TRUST_VARIABLE, "").rstrip("/") != url.rstrip("/"):
        raise StageLabError(
            f"this model would send your sentences and {KEY_VARIABLE} to {url}; "
            f"to allow that, set {TRUST_VARIABLE}={shlex.quote(url)}"
        )


class EndpointChat(Chat):
    """The openai client retries timeouts, 429 and 5xx, and waits as Retry-After asks."""

    def __init__(
        self,
        base_url: str,
        model: str,
        *,
        seed: int,
        request_fields: Mapping[str, Any],
        concurrency: int,
        timeout: float,
        retries: int,
        check_context: bool = True,
    ) -> None:
        import openai

        # Also keeps an empty URL from reaching the client, which has a default host.
        check_url(base_url)
        super().__init__(fingerprint(base_url.rstrip("/"), model, seed, request_fields))
        self.concurrency = concurrency
        self._url, self._model = base_url, model
        self._defaults: dict[str, Any] = {"seed": seed, "temperature": 0}
        self._chosen = dict(request_fields)
        is_newer = self._chosen.get("max_completion_tokens") is not None
        self._length_field = "max_completion_tokens" if is_newer else "max_tokens"
        self._check_context, self._characters_that_fit = check_context, 0
        self._warned: set[str] = set()
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not _VISIBLE_ASCII.fullmatch(self._key):
            raise StageLabError(f"{KEY_VARIABLE} holds a blank or an odd character; copy it again")
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key="set in _set_headers",
            timeout=timeout,
            max_retries=retries,
            # A redirect would take the sentence to a host that the user did not choose.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                event_hooks={"request": [self._set_headers], "response": [steer_retries]},
            ),
        )

    def _set_headers(self, request: Any) -> None:
        """Drop what the client takes from OPENAI_* variables, which belong to another host."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _generate(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        reply, tokens = self._request(messages, max_tokens)
        if tokens and self._check_context and self._has_dropped_text(messages, tokens):
            raise StageLabError(
                f"{self._url} counted only {tokens} tokens of the prompt, so its context is full "
                "and it drops text; lower model.shots, or enlarge the context (in Ollama, with "
                "OLLAMA_CONTEXT_LENGTH). If it only miscounts, set model.check_context=false"
            )
        return reply

    def _has_dropped_text(self, messages: Sequence[Message], tokens: int) -> bool:
        """Ollama drops the oldest messages when its context is full, and does not say so.

        The server's tokenizer is unknown, so this relies on a word taking at least one token.
        A count below the number of words shows a large loss. A small loss shows when the prompt is
        sent again with some more words: in a full context, the count does not grow with them.
        """
        text = " ".join(message["content"] for message in messages)
        if tokens < len(text.split()):
            return True
        if len(text) <= self._characters_that_fit:
            return False
        *earlier, last = messages
        padded = [*earlier, last | {"content": last["content"] + " word" * _PADDING_WORDS}]
        try:
            if 0 < self._request(padded, 1)[1] < tokens + _PADDING_WORDS // 2:
                return True
        except Unavailable:
            raise
        except StageLabError:  # A server that refuses a long prompt does not cut it silently.
            pass
        # There is room for half the padding, and a token seldom has under two characters.
        self._characters_that_fit = len(text) + _PADDING_WORDS
        return False

    def _request(self, messages: Sequence[Message], max_tokens: int) -> tuple[Reply, int]:
        """The reply, and the number of tokens that the server says it read."""
        import openai

        fields = {self._length_field: max_tokens, **self._defaults, **self._chosen}
        fields = {name: value for name, value in fields.items() if value is not None}
        request = {"model": self._model, "messages": messages, **fields}
        try:
            body = self._client.post("/chat/completions", body=request, cast_to=str)
        # `from None`, because the client's errors quote the server, which may quote the key.
        except openai.APIStatusError as error:
            if (fault := read_fault(error.response)).is_filter:  # It concerns this sentence alone.
                self._warn_once("has a content filter that blocks some sentences")
                return Reply(""), 0
            if error.status_code == 400 and self._adapt(fields, fault.message):
                return self._request(messages, max_tokens)
            raise self._refusal(error.response) from None
        except openai.APITimeoutError:
            raise Unavailable(f"{self._url} timed out; raise model.timeout or {_RESUME}") from None
        except openai.APIConnectionError:
            raise Unavailable(f"cannot reach {self._url}; check the URL or {_RESUME}") from None
        try:
            sent = json.loads(body)
        except ValueError:
            if body.strip() and not body.lstrip().startswith("{"):
                raise Unavailable(
                    f"{self._url} sent a page, not a chat reply; check model.base_url"
                ) from None
            return Reply("", cut_off=True), 0  # The JSON broke off.
        reply, tokens = read_reply(sent)
        if reply.cut_off and not reply.text and max_tokens > 1:
            self._warn_once("ran out of tokens before its answer began; raise model.max_tokens")
        return reply._replace(text=self._without_key(reply.text)), tokens

    def _adapt(self, sent: Mapping[str, Any], complaint: str) -> bool:
        """Reasoning models reject two of our own fields. Whether the next request will differ."""
        ours = sent.keys() - self._chosen.keys()
        if "max_tokens" in ours and "max_completion_tokens" in complaint:
            self._length_field = "max_completion_tokens"
        elif "temperature" in ours and "temperature" in complaint:
            self._defaults["temperature"] = None
            self._warn_once("takes no temperature of 0, so its replies may vary")
        else:
            return False
        return True

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning("%s %s", self._model, message)

    def _refusal(self, response: Any) -> StageLabError:
        status, fault = response.status_code, read_fault(response)
        answered = f"{self._url} answered HTTP {fault.sent_status}"
        if status == 401:  # Its message often holds a part of the key.
            return StageLabError(f"{answered}; set {KEY_VARIABLE} to a key that it accepts")
        if status < 400:
            return StageLabError(f"{answered}, a redirect; set model.base_url to the final address")
        if fault.message:
            answered += f" ({self._without_key(fault.message)[:300]!r})"
        if fault.is_quota:
            return Unavailable(f"{answered}; add credit or raise the quota, and {_RESUME}")
        if status == 403:
            return StageLabError(f"{answered}; set {KEY_VARIABLE} to a key that it accepts")
        if status in (408, 409, 429) or status >= 500:
            return Unavailable(f"{answered}; lower model.concurrency or {_RESUME}")
        return StageLabError(
            f"{answered}; check model.base_url, model.chat_model and model.request_fields"
        )

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text
