"""A fix is built from the writer's own characters."""

import re

import pytest
from advice_stand_ins import checker_counting, finding_for
from hypothesis import given, settings
from hypothesis import strategies as st

from stage_lab.advice.rule_book import rules

FIXED = [
    re.sub(r"[\[\]]", "", example)
    for rule in rules().values()
    for example, fixed in rule.examples.items()
    if fixed
]
GAPS = ["\u00a0", "\u202f", " \u200b ", "\u200b ", " \u2060", " "]


@pytest.mark.parametrize(
    ("text", "rewrite"),
    [
        (
            "Der Kurs fällt am \u200b aus, weil die Lehrerin krank ist.",
            "Der Kurs fällt am \u200b aus.\nDenn die Lehrerin ist krank.",
        ),
        ("Ich gehe heim, weil es 5\u00a0€ kostet.", "Ich gehe heim.\nDenn es kostet 5\u00a0€."),
        ("Der Kurs fällt aus, \u200b weil die Lehrerin krank ist.", None),
        ("Der Kurs fällt aus [1], weil die Lehrerin krank ist.", None),
    ],
)
def test_what_stands_between_words_stays_or_there_is_no_fix(text, rewrite):
    assert finding_for(text).rewrite == rewrite


@settings(max_examples=8)
@given(st.randoms(use_true_random=True))
def test_no_fix_drops_an_anchor_or_loosens_a_no_break_space(random):
    texts = [
        re.sub(" ", lambda _: random.choice(GAPS) if random.random() < 0.2 else " ", text)
        for text in random.sample(FIXED, 25)
    ]
    findings = (finding for found in checker_counting(2).analyze_many(texts) for finding in found)
    fixed = [(f.text, i.applied_to(f.text)) for f in findings for i in f.issues if i.fix]
    assert len(fixed) > 5
    for old, new in fixed:
        assert sorted(re.findall("[\u200b\u2060]", new)) == sorted(
            re.findall("[\u200b\u2060]", old)
        )
        for left, right in re.findall(r"(?=\b(\w+)[\u00a0\u202f](\w+))", old):
            loose = rf"\b{left} {right}\b"
            assert len(re.findall(loose, new)) <= len(re.findall(loose, old))
