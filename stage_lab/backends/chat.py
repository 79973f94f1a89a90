"""What every chat model offers: one cached reply per conversation."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from stage_lab.support.cache import ResultCache

Message = dict[str, str]
"""A `role` and its `content`."""


class Reply(NamedTuple):
    text: str
    cut_off: bool = False


class Chat(ABC):
    """`version` holds all that changes a reply, apart from the conversation and its length."""

    concurrency = 1

    def __init__(self, version: str) -> None:
        self._cache = ResultCache("chat", version)

    def reply(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        request = json.dumps([messages, max_tokens])
        if stored := self._cache.get(request):
            return Reply(*stored)
        reply = self._generate(messages, max_tokens)
        # An empty reply is more often the server's hiccup than the model's answer.
        if reply.text.strip():
            self._cache.put(request, reply)
        return reply

    @abstractmethod
    def _generate(self, messages: Sequence[Message], max_tokens: int) -> Reply: ...
