"""The predictor behind `model=llm`."""

import functools
import itertools
import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from stage_lab.backends.chat import Chat
from stage_lab.backends.chat_endpoint import EndpointChat, check_url, require_trust
from stage_lab.backends.chat_local import LocalChat
from stage_lab.errors import StageLabError, require_one_of
from stage_lab.files import read_json, write_json
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.llm import answers
from stage_lab.predictors.llm.asking import Outcome, Question, ask, log_rates
from stage_lab.predictors.llm.known_cases import score_probes
from stage_lab.predictors.llm.prompt import Prompt, Shot
from stage_lab.support.signatures import checked
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Example, Sentence

log = logging.getLogger(__name__)


class Task(NamedTuple):
    write: Callable[[Example], str | None]
    read: Callable[..., Annotation | None]
    one_statement: Annotation
    max_tokens: int


TASKS = {
    "count": Task(answers.write_count, answers.read_count, Annotation(1), 8),
    "spans": Task(answers.write_spans, answers.read_spans, Annotation(1, ()), 128),
}
PROBE_TOKENS = 8
REASONING_TOKENS = 512


@dataclass
class PromptedLLM(Predictor):
    """Asks `chat_model` about each sentence: at `base_url`, or without one on this machine."""

    chat_model: str | None = None
    base_url: str | None = None
    task: str = "count"
    prompts: str = "v1"
    shots: NonNegativeInt = 6
    reasoning: bool = False
    max_tokens: PositiveInt | None = None
    probes: bool = False
    seed: int = 0
    device: str = "auto"
    concurrency: PositiveInt = 4
    timeout: PositiveFloat = 60
    retries: NonNegativeInt = 4
    request_fields: dict[str, Any] = field(default_factory=dict)

    needs_trust = True

    def __post_init__(self) -> None:
        # Checked before a run logs its settings, as a URL with a login in it must not be logged.
        if self.base_url is not None:
            check_url(str(self.base_url))

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        self._check_settings()
        self.shots_ = choose_shots(examples, TASKS[self.task], self.shots, self.seed)
        monitor.note("shots", " ".join(sentence.id for sentence, _ in self.shots_))
        return self

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        task = TASKS[self.task]
        prompt = Prompt(self.prompts, self.task, self.reasoning, self.shots_)
        asked = {sentence.tokens: sentence for sentence in sentences if word_indices(sentence)}
        questions = [
            Question(prompt.question(sentence), functools.partial(task.read, sentence=sentence))
            for sentence in asked.values()
        ]
        outcomes = ask(self._chat(), prompt, questions, self._budget(task.max_tokens))
        by_tokens = dict(zip(asked, outcomes, strict=True))
        self.outcomes_ = [by_tokens.get(s.tokens, Outcome(task.one_statement)) for s in sentences]
        if unusable := sum(outcome.answer is None for outcome in self.outcomes_):
            log.warning(
                "%d of %d sentences got no usable reply; "
                "try a higher model.max_tokens or a stronger model",
                unusable,
                len(sentences),
            )
        unanswered = replace(task.one_statement, answered=False)
        return [outcome.answer or unanswered for outcome in self.outcomes_]

    def diagnose(self, scored: Sequence[Example], monitor: Monitor) -> None:
        log_rates(self.outcomes_, monitor)
        rows = [
            {"sent-id": e.sentence.id, "usable": o.answer is not None, "replies": list(o.replies)}
            for e, o in zip(scored, self.outcomes_, strict=True)
        ]
        monitor.table("replies", rows)
        if self.probes:
            prompt = Prompt(self.prompts, "probe", self.reasoning)
            score_probes(self._chat(), prompt, self._budget(PROBE_TOKENS), monitor.under("probes/"))

    def save_state(self, folder: Path) -> None:
        write_json(folder / "shots.json", [[s.id, s.tokens, answer] for s, answer in self.shots_])

    def load_state(self, folder: Path) -> None:
        self._check_settings()
        if self.base_url is not None:
            require_trust(self.base_url)
        saved = read_json(folder / "shots.json")
        self.shots_ = [(Sentence(id, tuple(tokens)), answer) for id, tokens, answer in saved]

    def _check_settings(self) -> None:
        if not self.chat_model:
            raise StageLabError(
                "choose a chat model: set model.chat_model=NAME for a local transformers model, "
                "and also model.base_url=URL for one at an OpenAI-compatible endpoint"
            )
        require_one_of(TASKS, "model.task", self.task)
        vars(self).update(checked(type(self), self.settings(), "model."))

    def _budget(self, answer_tokens: int) -> int:
        return self.max_tokens or answer_tokens + (REASONING_TOKENS if self.reasoning else 0)

    def _chat(self) -> Chat:
        if self.base_url is None:
            return LocalChat(str(self.chat_model), self.device)
        return EndpointChat(
            self.base_url,
            str(self.chat_model),
            seed=self.seed,
            request_fields=self.request_fields,
            concurrency=self.concurrency,
            timeout=self.timeout,
            retries=self.retries,
        )


def choose_shots(examples: Sequence[Example], task: Task, number: int, seed: int) -> list[Shot]:
    """Original training rows, drawn in turn from those with one, two and more statements."""
    shuffler = random.Random(seed)
    by_count: dict[int, list[Shot]] = {1: [], 2: [], 3: []}
    for example in shuffler.sample(examples, len(examples)):
        count, answer = example.annotation.count, task.write(example)
        if example.source_id is None and count > 0 and answer is not None:
            by_count[min(count, 3)].append((example.sentence, answer))
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*by_count.values()))
    shots = [shot for shot in in_turn if shot][:number]
    # Or the model would continue the pattern 1, 2, 3.
    shuffler.shuffle(shots)
    return shots
