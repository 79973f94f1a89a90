"""Putting questions to a chat model, with a second try for an unusable reply."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from statistics import fmean
from typing import Any

from stage_lab.backends.chat import Chat
from stage_lab.monitor import Monitor
from stage_lab.predictors.llm.prompt import Prompt
from stage_lab.support.terminal import progress


@dataclass(frozen=True)
class Question:
    """`read` gives the answer in a reply, or None if there is none."""

    text: str
    read: Callable[[str], Any]


@dataclass(frozen=True)
class Outcome:
    """`answer` is None if both replies were unusable."""

    answer: Any
    replies: tuple[str, ...] = ()


def ask(
    chat: Chat, prompt: Prompt, questions: Sequence[Question], max_tokens: int
) -> list[Outcome]:
    """An outcome per question. At most `chat.concurrency` requests are open at a time."""

    def settle(numbered: tuple[int, Question]) -> tuple[int, Outcome]:
        return numbered[0], _ask_one(chat, prompt, numbered[1], max_tokens)

    def settled() -> Iterator[tuple[int, Outcome]]:
        waiting = list(enumerate(questions))
        # The first goes alone, so that a wrong key or URL costs one request.
        alone = 1 if chat.concurrency > 1 else len(waiting)
        yield from map(settle, waiting[:alone])
        if waiting[alone:]:
            # Unlike an executor, this pool does not wait for a hung request on Ctrl-C or an error.
            with ThreadPool(chat.concurrency) as pool:
                yield from pool.imap_unordered(settle, waiting[alone:])

    outcomes = dict(progress(settled(), "Prompting", "prompts", len(questions)))
    return [outcomes[number] for number in range(len(questions))]


def _ask_one(chat: Chat, prompt: Prompt, question: Question, max_tokens: int) -> Outcome:
    replies: list[str] = []
    for remind in (False, True):
        reply = chat.reply(prompt.messages(question.text, remind), max_tokens)
        replies.append(reply.text)
        if reply.cut_off:  # Even if it looks whole: "1" may be the start of "12".
            max_tokens *= 2
        elif (answer := question.read(reply.text)) is not None:
            return Outcome(answer, tuple(replies))
    return Outcome(None, tuple(replies))


def log_rates(outcomes: Sequence[Outcome], monitor: Monitor) -> None:
    monitor.metric("retry_rate", fmean(len(outcome.replies) > 1 for outcome in outcomes))
    monitor.metric("fallback_rate", fmean(outcome.answer is None for outcome in outcomes))
