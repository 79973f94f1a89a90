"""The examples in the rules' own files, and the cases of rewrites.jsonl."""

import functools
import json
import re
import runpy
from pathlib import Path

import pytest
from advice_stand_ins import finding_for

import stage_lab
from stage_lab.advice.rule_book import rules

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("rewrites.jsonl").read_text(encoding="utf-8").splitlines()
]
NOT_REWRITTEN = ("adjective", "phrase", "date", "relative", "parenthesis")

bundled = functools.cache(stage_lab.load)


def found_by(rule, text):
    """The text with the rule's marks, and with its fixes if it has any."""
    marks, edits = set(), []
    for finding in bundled().analyze(text):
        for issue in (issue for issue in finding.issues if issue.rule == rule):
            marks.update(issue.ranges)
            edits += [(*issue.replaces, issue.fix)] if issue.replaces else []
    brackets = [(start, end, f"[{text[start:end]}]") for start, end in marks]
    return edited(text, brackets), edited(text, edits) if edits else None


def edited(text, edits):
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


@pytest.mark.parametrize(
    ("rule", "example"),
    [(rule.id, example) for rule in rules().values() for example in rule.examples],
    ids=lambda value: value[:60],
)
def test_example(rule, example):
    text = re.sub(r"[\[\]]", "", example)
    assert found_by(rule, text) == (example, rules()[rule].examples[example])


@pytest.mark.parametrize("rule", rules().values(), ids=rules())
def test_a_rule_passes_its_traps_and_has_examples(rule):
    assert [found_by(rule.id, trap)[0] for trap in rule.traps] == list(rule.traps)
    assert rule.examples


def test_the_docs_list_the_rules_as_they_are():
    script = runpy.run_path(str(Path(__file__).parents[2] / "experiments/update_rule_list.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run update_rule_list.py"


@pytest.mark.parametrize("text", [case["text"] for case in CASES if case["rewrite"] is None])
def test_a_trap_gets_no_rewrite_even_if_the_model_flags_it(text):
    assert finding_for(text).rewrite is None


def test_the_other_cases_get_the_example_or_a_known_variant():
    offered = {case["text"]: finding_for(case["text"]).rewrite for case in CASES}
    others = [
        offered[case["text"]]
        for case in CASES
        if case["rewrite"] and case["kind"] not in NOT_REWRITTEN
        if offered[case["text"]] != "\n".join(case["rewrite"])
    ]
    assert others == [
        "Füllen Sie das Formular aus.\nUnd schicken Sie es an uns.",
        None,
        "Sie können bezahlen:\n• bar\n• oder mit Karte\n• oder mit dem Handy.",
        None,
    ]
