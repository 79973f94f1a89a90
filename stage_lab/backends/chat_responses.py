"""Replies and errors in the shapes that OpenAI-compatible endpoints send."""

import re
from typing import Any, NamedTuple

from stage_lab.backends.chat import Reply

_CUT_OFF = ("length", "model_length")
_QUOTA = re.compile("insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded")
_FILTER = re.compile("content_filter|content_policy_violation|invalid_prompt")
_PAYMENT_REQUIRED, _BAD_GATEWAY = 402, 502


class Fault(NamedTuple):
    sent_status: int
    message: str
    is_quota: bool
    is_filter: bool


def read_reply(body: Any) -> tuple[Reply, int]:
    """The reply, and the prompt's number of tokens, or 0 if the server does not count them."""
    choice, tokens = _at(body, "choices", 0), _at(body, "usage", "prompt_tokens")
    content, ending = _at(choice, "message", "content"), _at(choice, "finish_reason")
    # The content may be null, or a list of parts of which only some are the answer.
    if isinstance(content, list):
        parts = [part for part in content if _at(part, "type") in ("text", None)]
        content = "".join(str(_at(part, "text") or "") for part in parts)
    # What came before a filter stepped in is no whole answer.
    text = content.strip() if isinstance(content, str) and ending != "content_filter" else ""
    return Reply(text, ending in _CUT_OFF), tokens if isinstance(tokens, int) else 0


def read_fault(response: Any) -> Fault:
    error = _error(response)
    message = error if isinstance(error, str) else _at(error, "message") or response.text
    kind = f"{_at(error, 'type')} {_at(error, 'code')}"
    return Fault(
        response.extensions.get("sent_status", response.status_code),
        str(message),
        bool(_QUOTA.search(kind)) or response.status_code == _PAYMENT_REQUIRED,
        bool(_FILTER.search(kind)),
    )


def steer_retries(response: Any) -> None:
    """A hook for the openai client, which decides on a retry by the status and one header."""
    response.read()
    # A gateway sends its 200 before the model starts, so a later failure comes in the body.
    if response.is_success and (error := _error(response)):
        code = str(_at(error, "code"))
        response.extensions["sent_status"] = response.status_code
        response.status_code = int(code) if code in map(str, range(400, 600)) else _BAD_GATEWAY
    if response.is_error and ((fault := read_fault(response)).is_quota or fault.is_filter):
        response.headers["x-should-retry"] = "false"


def _error(response: Any) -> Any:
    try:
        body = response.json()
    except ValueError:
        return None
    choice = _at(body, "choices", 0)
    if error := _at(body, "error") or _at(choice, "error"):
        return error
    if _at(body, "object") == "error":
        return body
    return "the model failed while writing" if _at(choice, "finish_reason") == "error" else None


def _at(value: Any, *path: str | int) -> Any:
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
