"""Noticing a server that drops the oldest messages when its context is full, as Ollama does."""

from collections.abc import Callable, Sequence

from stage_lab.backends.chat import Message

PADDING_WORDS = 256


class ContextCheck:
    """The server's tokenizer is unknown, so this relies on a word taking at least one token.

    A count below the number of words shows a large loss. A small loss shows when the prompt is
    sent again with some more words: in a full context, the count does not grow with them.
    """

    def __init__(self, count_tokens: Callable[[Sequence[Message]], int]) -> None:
        self._count_tokens = count_tokens
        self._characters_that_fit = 0

    def has_dropped_text(self, messages: Sequence[Message], tokens: int) -> bool:
        text = " ".join(message["content"] for message in messages)
        if not tokens:
            return False
        if tokens < len(text.split()):
            return True
        if len(text) > self._characters_that_fit:
            *earlier, last = messages
            longer = last | {"content": last["content"] + " word" * PADDING_WORDS}
            if 0 < self._count_tokens([*earlier, longer]) < tokens + PADDING_WORDS // 2:
                return True
            # There is room for half the padding, and a token seldom has under two characters.
            self._characters_that_fit = len(text) + PADDING_WORDS
        return False
