"""Yes/no questions about single guidelines, scored on a small model-labelled set."""

import csv
import logging
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from stage_lab.backends.chat import Chat
from stage_lab.monitor import Monitor
from stage_lab.predictors.llm.answers import read_yes_no
from stage_lab.predictors.llm.asking import Question, ask, log_rates
from stage_lab.predictors.llm.prompt import Prompt
from stage_lab.types import Sentence

log = logging.getLogger(__name__)

PROBE_FILE = Path(__file__).parent / "known_cases.csv"


@dataclass(frozen=True)
class Probe:
    rule: str
    applies: bool
    sentence: Sentence


def read_probes() -> list[Probe]:
    with PROBE_FILE.open(encoding="utf-8", newline="") as file:
        return [
            Probe(row["rule"], row["applies"] == "yes", Sentence.from_phrase(str(n), row["phrase"]))
            for n, row in enumerate(csv.DictReader(file), 1)
        ]


def score_probes(chat: Chat, prompt: Prompt, max_tokens: int, monitor: Monitor) -> None:
    """Report the accuracy per rule. An unusable reply counts as no: the rule changes nothing."""
    probes = read_probes()
    questions = [Question(prompt.question(p.sentence, p.rule), read_yes_no) for p in probes]
    outcomes = ask(chat, prompt, questions, max_tokens)

    rows, hits = [], defaultdict(list)
    for probe, outcome in zip(probes, outcomes, strict=True):
        hits[probe.rule].append(bool(outcome.answer) == probe.applies)
        row = {"rule": probe.rule, "phrase": probe.sentence.phrase, "applies": probe.applies}
        rows.append(row | {"answer": outcome.answer, "reply": outcome.replies[-1]})
    hits["all"] = [hit for of_rule in hits.values() for hit in of_rule]

    log.info("Accuracy on %d model-labelled rule probes (chance is 0.500):", len(probes))
    for rule, of_rule in hits.items():
        log.info("  %-22s%.3f", rule, fmean(of_rule))
        monitor.metric(f"accuracy/{rule}", fmean(of_rule))
    if unusable := sum(outcome.answer is None for outcome in outcomes):
        log.warning("%d of %d probes got no usable reply and count as no", unusable, len(probes))
    log_rates(outcomes, monitor)
    monitor.table("answers", rows)
