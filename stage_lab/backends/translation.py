"""Machine translation, online or by a local model. Each result is cached as it arrives."""

import re
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from typing import Any

from stage_lab.backends.huggingface import cached_runner, choose_device, loading, require_hub_model
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.support.cache import ResultCache, fingerprint
from stage_lab.support.text.words import PlainText, is_word
from stage_lab.types import Sentence

GOOGLE_CODES = {"zh": "zh-CN"}
MAX_FAILURES_IN_A_ROW = 5
MAX_PIECES = 512
# Google sends its error page with status 200, in the place of the translation.
_ERROR_PAGE = re.compile(r"Error \d{3} \(.*\)!!1")
_REMEDY = (
    "run again later, which resumes where this run stopped, or translate on this machine: "
    "augment/translator=local for round trips, and for AMR no translator=google"
)


class Translator(ABC):
    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str | None]:
        """Each text's translation, or None where it failed."""
        worded = [text for text in texts if is_word(text)]
        translated = dict(zip(worded, self._translate(worded, source, target), strict=True))
        return [translated.get(text, text) for text in texts]

    def round_trips(self, sentences: Sequence[Sentence], pivot: str) -> list[str | None]:
        there = self.translate([PlainText.of(s).text for s in sentences], "de", pivot)
        back = self.translate([text or "" for text in there], pivot, "de")
        return [text or None for text in back]

    @abstractmethod
    def _translate(self, texts: list[str], source: str, target: str) -> list[str | None]: ...


def _usable(translation: str | None) -> str | None:
    if not translation or not is_word(translation) or _ERROR_PAGE.match(translation):
        return None
    return " ".join(translation.split())


@dataclass
class GoogleTranslator(Translator):
    """Sends each text to Google Translate."""

    timeout_seconds: float = 10
    pause_seconds: float = 0.5  # Before each request. It doubles with each retry.
    retries: int = 4

    def _translate(self, texts: list[str], source: str, target: str) -> list[str | None]:
        failures = 0
        # What the releases cached may be an error page, so only the rest is taken over.
        unchecked = ResultCache("translation", fingerprint("google", source, target))

        def compute(batch: list[str]) -> list[str | None]:
            nonlocal failures
            [text] = batch
            translation = _usable(unchecked.get(text)) or self._with_retries(text, source, target)
            failures = 0 if translation else failures + 1
            if failures == MAX_FAILURES_IN_A_ROW:
                raise Unavailable(
                    f"Google Translate failed for {failures} sentences in a row; check the "
                    f"connection, and {_REMEDY}"
                )
            return [translation]

        cache = ResultCache("translation", fingerprint("google", source, target, "checked"))
        return cache.map(texts, compute, batch_size=1)

    def _with_retries(self, text: str, source: str, target: str) -> str | None:
        from deep_translator import GoogleTranslator as Client
        from deep_translator.exceptions import LanguageNotSupportedException, TooManyRequests

        try:
            client = Client(GOOGLE_CODES.get(source, source), GOOGLE_CODES.get(target, target))
        except LanguageNotSupportedException as error:
            raise StageLabError(
                f"Google Translate has no pair {source}-{target}; use codes such as fi or zh"
            ) from error
        for attempt in range(1 + self.retries):
            time.sleep(min(self.pause_seconds * 2**attempt, 60) if attempt else self.pause_seconds)
            try:
                # The client takes no timeout, so a request that hangs is left in its thread.
                with ThreadPool(1) as pool:
                    answer = pool.apply_async(client.translate, [text]).get(self.timeout_seconds)
            except Exception as error:
                # A 429 that outlasts the retries would meet every further sentence too.
                if isinstance(error, TooManyRequests) and attempt == self.retries:
                    raise Unavailable(
                        f"Google Translate answers 429, too many requests; {_REMEDY}"
                    ) from error
                continue
            if translation := _usable(answer):
                return translation
        return None


@dataclass
class LocalTranslator(Translator):
    """Sequence-to-sequence models by language pair, such as `de-fi`. OPUS-MT is the default."""

    models: dict[str, str] = field(default_factory=dict)
    prefixes: dict[str, str] = field(default_factory=dict)

    def _translate(self, texts: list[str], source: str, target: str) -> list[str | None]:
        pair = f"{source}-{target}"
        model = self.models.get(pair, f"Helsinki-NLP/opus-mt-{pair}")
        return _run(model, [self.prefixes.get(pair, "") + text for text in texts])


def _load(name: str) -> tuple[Any, Any]:
    require_hub_model(name)
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    with loading(name), warnings.catch_warnings(action="ignore"):
        model = AutoModelForSeq2SeqLM.from_pretrained(name).to(choose_device())
        return AutoTokenizer.from_pretrained(name), model


def _generate(texts: list[str], loaded: tuple[Any, Any]) -> list[str | None]:
    tokenizer, model = loaded
    inputs = tokenizer(
        texts, padding=True, truncation=True, max_length=MAX_PIECES, return_tensors="pt"
    ).to(model.device)
    outputs = model.generate(
        input_ids=inputs["input_ids"],
        attention_mask=inputs["attention_mask"],
        max_length=min(MAX_PIECES, 20 + 3 * inputs["input_ids"].shape[1]),
        do_sample=False,
    )
    return [_usable(text) for text in tokenizer.batch_decode(outputs, skip_special_tokens=True)]


_run = cached_runner("translation", _load, _generate, batch_size=16)
