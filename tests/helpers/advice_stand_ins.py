"""A checker with the real parser, whose model answers as a test tells it to."""

from contextlib import contextmanager
from dataclasses import replace

from stage_lab.advice import checks
from stage_lab.advice.rule_book import rules
from stage_lab.advice.settings import Settings
from stage_lab.checker.checker import Checker
from stage_lab.types import Annotation

SCARF_RULE = """
from stage_lab.advice.rule import Fault, Message, Rule

RULE = Rule(
    id="scarf",
    name=Message("Scarf", "Schal"),
    pattern=("ein Schal", "ein Hut"),
    level="consider",
    en="Say scarf otherwise.",
    de="Sagen Sie es anders.",
    find=lambda s: [Fault(s.ranges([w]), "Hut", sure=True) for w in s.words if w.text == "Schal"],
)
"""


@contextmanager
def with_scarf_rule(folder):
    """As if a file had been added to advice/checks."""
    (folder / "scarf.py").write_text(SCARF_RULE)
    checks.__path__.append(str(folder))
    rules.cache_clear()
    try:
        yield
    finally:
        checks.__path__.pop()
        rules.cache_clear()


class Answering:
    def __init__(self, annotation):
        self.annotation = annotation

    def predict(self, sentences):
        return [self.annotation] * len(sentences)


def checker_counting(count, spans=None):
    return Checker(Answering(Annotation(count, spans)))


def finding_for(text, count=2, spans=None, **options):
    """By the rules about statements alone."""
    options.setdefault("settings", Settings())
    options["settings"] = replace(options["settings"], select=("statements",))
    (finding,) = checker_counting(count, spans).analyze(text, **options)
    return finding
