"""The predictor behind `model=llm`."""

import functools
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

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
from stage_lab.predictors.llm.prompt import Prompt
from stage_lab.predictors.llm.shots import Shot, draw, most_similar
from stage_lab.predictors.llm.wording import read_wording
from stage_lab.predictors.rule_parser import RuleParser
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
    shots: NonNegativeInt | Literal["all"] = 6
    reasoning: bool = False
    max_tokens: PositiveInt | None = None
    probes: bool = False
    seed: int = 0
    device: str = "auto"
    concurrency: PositiveInt = 4
    timeout: PositiveFloat = 60
    retries: NonNegativeInt = 4
    request_fields: dict[str, Any] = field(default_factory=dict)
    similar: bool = False
    compact: bool = False
    rule_hints: bool = False
    check_context: bool = True

    needs_trust = True

    def __post_init__(self) -> None:
        # Checked before a run logs its settings, as a URL with a login in it must not be logged.
        if self.base_url is not None:
            check_url(str(self.base_url))

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        self._check_settings()
        self.wording_ = read_wording(self.prompts)
        number = None if self.shots == "all" or self.similar else self.shots
        self.shots_ = draw(examples, TASKS[self.task].write, number, self.seed)
        if number is not None:
            monitor.note("shots", " ".join(sentence.id for sentence, _ in self.shots_))
        return self

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        task = TASKS[self.task]
        asked = {sentence.tokens: sentence for sentence in sentences if word_indices(sentence)}
        prompt, questions = self._questions(list(asked.values()))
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

    def _questions(self, sentences: Sequence[Sentence]) -> tuple[Prompt, list[Question]]:
        task, hints = TASKS[self.task], {}
        if self.rule_hints:
            hinted = [*sentences, *(sentence for sentence, _ in self.shots_)]
            solved = map(Example, hinted, RuleParser().predict(hinted))
            hints = {example.sentence: str(task.write(example)) for example in solved}
        fixed = () if self.similar else self.shots_
        compact = self.compact or self.shots == "all"
        prompt = Prompt(self.wording_, self.task, self.reasoning, fixed, compact, hints)
        similar: Iterable[Sequence[Shot]] = [()] * len(sentences)
        if self.similar and self.shots_:
            similar = most_similar(self.shots_, sentences, int(self.shots))
        return prompt, [
            Question(prompt.question(s, similar=own), functools.partial(task.read, sentence=s))
            for s, own in zip(sentences, similar, strict=True)
        ]

    def diagnose(self, scored: Sequence[Example], monitor: Monitor) -> None:
        log_rates(self.outcomes_, monitor)
        rows = [
            {"sent-id": e.sentence.id, "usable": o.answer is not None, "replies": list(o.replies)}
            for e, o in zip(scored, self.outcomes_, strict=True)
        ]
        monitor.table("replies", rows)
        prompt, [first] = self._questions([scored[0].sentence])
        monitor.table("prompt", prompt.messages(first.text))
        if self.probes:
            prompt = Prompt(self.wording_, "probe", self.reasoning)
            score_probes(self._chat(), prompt, self._budget(PROBE_TOKENS), monitor.under("probes/"))

    def save_state(self, folder: Path) -> None:
        write_json(folder / "wording.json", self.wording_)
        write_json(folder / "shots.json", [[s.id, s.tokens, answer] for s, answer in self.shots_])

    def load_state(self, folder: Path) -> None:
        self._check_settings()
        if self.base_url is not None:
            require_trust(self.base_url)
        kept = folder / "wording.json"  # Older models name a bundled version instead.
        self.wording_ = read_json(kept) if kept.is_file() else read_wording(self.prompts)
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
        if self.similar and self.shots == "all":
            raise StageLabError("model.similar picks some examples; set model.shots to a number")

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
            check_context=self.check_context,
        )
