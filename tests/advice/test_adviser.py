import re

import pytest
from advice_stand_ins import Answering, checker_counting, finding_for
from hypothesis import given, settings
from hypothesis import strategies as st

from stage_lab.advice.rule_book import rules
from stage_lab.advice.settings import Settings
from stage_lab.checker.checker import Checker
from stage_lab.checker.server.replacements import replacement
from stage_lab.types import Annotation

TWO_CLAUSES = "Wenn Sie umziehen, müssen Sie sich ummelden."


def test_a_plain_clause_is_reported_even_if_the_model_counts_one():
    finding = finding_for(TWO_CLAUSES, count=1)
    assert (finding.count, finding.flagged, finding.level) == (1, False, "split")
    assert finding.as_json()["explanation"] == finding.explain("en") != finding.explain("de")


def test_a_detail_is_reported_only_if_the_model_counts_it():
    text = "Sie bekommen einen neuen Ausweis."
    assert finding_for(text, count=1).level is None
    note = finding_for(text, count=2)
    assert [note.reaches(level) for level in ("split", "consider", "note")] == [False, False, True]


def test_an_adjective_makes_a_stack_of_two_phrases_if_the_model_counts_it():
    text = "Anna kauft am Montag im Markt einen teuren Schal."
    assert [finding_for(text, count).level for count in (2, 3)] == ["note", "consider"]


@pytest.mark.parametrize(
    "text",
    [
        "Gurken, Möhren, Bohnen und anderes Gemüse kommen in die kühlen Fächer.",
        "Stärken Sie Ihr Herz mit flottem Gehen und viel Schlaf.",
    ],
)
def test_a_list_or_one_phrase_is_no_stack(text):
    assert "stacked" not in [issue.rule for issue in finding_for(text, 4).issues]


@pytest.mark.parametrize(
    ("text", "is_sure"),
    [
        ("Der Bus fällt aus, aber die Bahn fährt nach Plan.", True),
        ("Das Amt prüft den Antrag und Sie bekommen einen Brief.", True),
        ("Füllen Sie das Formular aus und schicken Sie es an uns.", True),
        ("Die Ärztin untersucht Sie und schreibt ein Rezept.", False),
        ("Leider hat das Bad zu und die Sauna bleibt kalt.", False),
        ("Sie rauchen nicht und Ihr Kind bleibt gesund.", False),
        ("Anna kauft das Brot, Ali kocht die Suppe.", False),
        ("Haben Sie Fieber, bleiben Sie zu Hause.", False),
        ("Das Bad bleibt zu, weil die Heizung kaputt ist.", False),
    ],
)
def test_only_a_stop_between_two_whole_clauses_is_sure(text, is_sure):
    issue = finding_for(text).issues[0]
    assert (issue.fix is not None, issue.sure) == (True, is_sure)


@pytest.mark.parametrize(
    ("text", "is_offered"),
    [
        ("Wenn sie Hunger haben, weinen sie.", False),
        ("Wenn ihre Zähne wachsen, weinen sie.", False),
        ("Ich weiß, dass sie bald kommen.", False),
        ("Ich weiß, dass sie bald kommt.", True),
        ("Wenn Sie Hunger haben, essen Sie.", True),
    ],
)
def test_no_new_capital_turns_others_into_the_reader(text, is_offered):
    assert bool(finding_for(text).rewrite) == is_offered


def test_no_word_of_a_rules_examples_fails_alone_or_at_an_edge():
    texts = [re.sub(r"[\[\]]", "", text).split() for r in rules().values() for text in r.examples]
    cuts = [(words[:n], words[-n:], words[n : n + 1]) for words in texts for n in (1, 2)]
    scraps = sorted({" ".join(scrap).capitalize() for cut in cuts for scrap in cut} | {"Zwei"})
    for findings in checker_counting(2).analyze_many(scraps):
        assert all(finding.words_of(issue) for finding in findings for issue in finding.issues)


def test_what_follows_a_new_list_starts_a_line():
    text = "Wir grillen Würste, Mais und Käse. Das Fest ist toll."
    finding = checker_counting(1).analyze(text)[0]
    edit = replacement(text, finding, finding.issues[0])
    assert (edit.text + text[edit.end :]).splitlines()[-2:] == [
        "• und Käse.",
        "Das Fest ist toll.",
    ]


@pytest.mark.parametrize(
    ("text", "count", "level"),
    [
        (TWO_CLAUSES, 2, None),
        (TWO_CLAUSES, 3, "split"),
        ("Wenn Sie krank sind und nicht arbeiten können, brauchen Sie ein Attest.", 1, "split"),
    ],
)
def test_no_level_within_a_higher_limit(text, count, level):
    assert finding_for(text, count, max_statements=2).level == level


@pytest.mark.parametrize(
    "text",
    [
        "Die Mitarbeiterinnen und Mitarbeiter helfen Ihnen.",
        "Wir fragen den Arzt oder die Ärztin.",
        "Das Ministerium für Familie, Senioren, Frauen und Jugend zahlt das Geld.",
        "Menschen mit Lern·schwierigkeiten haben Rechte.",
        "Der Kurs heißt „Kochen, Backen und Essen“.",
        "Wir warten auf den Bescheid vom Amt.",
        "Das heißt: Sie müssen nichts bezahlen.",
        "Das heißt, Sie müssen warten.",
        "Die Ministerin sagt: Die Renten steigen.",
        "Nehmen Sie ein bis zwei Tabletten.",
        "Wir warten 2 oder 3 Tage.",
    ],
)
def test_what_raises_no_level(text):
    finding = finding_for(text)
    assert (finding.flagged, finding.level, finding.explain("de")) == (True, None, None)


@pytest.mark.parametrize(
    "text",
    [
        "Was Sie wissen müssen",
        "Der Antrag ist leicht zu verstehen.",
        "Der Antrag muss geprüft werden.",
        "Der Kurs ist am Montag, den 3. Mai.",
        "Sehr geehrte Frau Kern, Sie haben Post.",
        "Die Mitarbeiter(innen) helfen.",
    ],
)
def test_what_only_looks_like_a_further_statement(text):
    assert finding_for(text, count=1).level is None


def test_a_gender_pair_does_not_turn_a_note_into_a_stack():
    text = "Bürgerinnen und Bürger kaufen im Markt einen teuren Schal."
    assert finding_for(text, 3, ((0, 3, 4, 5, 8), (2,), (7,))).level == "note"


def test_an_overlong_sentence_is_to_be_split():
    finding = finding_for("Wort " * 300)
    assert (finding.count, finding.level, finding.kind) == (None, "split", "too_long")


@pytest.mark.parametrize(
    ("text", "spans", "phrases"),
    [
        (
            "Am Montag kauft Anna im Markt einen roten Schal.",
            ((0, 1), (2, 3, 4, 5, 7, 8)),
            ["Am Montag", "kauft Anna im Markt einen roten Schal"],
        ),
        (
            "Der Bus fährt nicht und die Bahn fällt aus.",
            ((1, 2), (6, 7)),
            ["Der Bus fährt nicht", "die Bahn fällt aus"],
        ),
        ("Wir haben keine Äpfel oder Birnen.", ((3,), (5,)), ["keine Äpfel", "keine … Birnen"]),
    ],
)
def test_statements_are_shown_as_whole_phrases(text, spans, phrases):
    finding = finding_for(text, 2, spans)
    assert finding.statement_texts() == phrases
    assert len(finding.statements) == 2


PIECES = (
    "Wenn weil dass damit , , und oder ( ) „ “ : - . Sie der die einen Hund Amt für kleinen hat "
    "kommt gehen zu im Jahr 1990 nicht dann bitte Rat·haus 🙂"
)


@settings(max_examples=12)
@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=9), min_size=10, max_size=10))
def test_any_jumble_gets_advice_that_fits_together(jumbles):
    for findings in checker_counting(2, ((0,), (0,))).analyze_many(map(" ".join, jumbles)):
        for finding in findings:
            assert bool(finding.level) == bool(finding.kind) == bool(finding.explanation)
            assert finding.rewrite is None or (finding.level and "\n" in finding.rewrite)


def test_advice_survives_the_spacy_component_and_its_bytes():
    import spacy
    from spacy.tokens import Doc

    import stage_lab.checker.component  # noqa: F401

    nlp = spacy.blank("de")
    marker = nlp.add_pipe("stage_statements")
    marker.checker = checker_counting(2, ((0, 1, 2), (3, 4, 5, 6)))
    (restored,) = Doc(nlp.vocab).from_bytes(nlp(TWO_CLAUSES).to_bytes())._.findings
    assert [restored] == marker.checker.analyze(TWO_CLAUSES)
    assert restored.rewrite and restored.phrases


def test_a_sentence_keeps_every_issue_and_the_weightiest_leads():
    text = "Wir kaufen Brot, Milch und Käse, weil der Besuch (Oma) kommt."
    finding = finding_for(text)
    marked = {i.rule: [text[slice(*place)] for place in i.ranges] for i in finding.issues}
    assert marked == {
        "subordinate": ["weil der Besuch", "kommt"],
        "list": ["Brot, Milch und Käse"],
        "parenthesis": ["(Oma)"],
    }
    assert (finding.kind, finding.level) == ("subordinate", "split")
    assert finding.explanation == finding.issues[0].message


@pytest.mark.parametrize(
    "text", ["Anna liest.", "Er geht, " * 40 + "er geht."], ids=["short", "long"]
)
def test_a_sentence_that_the_model_left_unanswered_does_not_pass(text):
    [finding] = Checker(Answering(Annotation(1, answered=False))).analyze(text)
    assert any("no usable answer" in issue.message for issue in finding.issues_from("consider"))


def test_a_long_sentence_with_many_statements_is_to_be_split_without_any_clause():
    short = "Am Freitag gab es in Hamburg vor dem Rathaus eine große Demo."
    long = f"{short[:-1]} mit vielen bunten Fahnen aus der ganzen Stadt."
    levels = [finding_for(text, count).level for text, count in [(long, 4), (long, 3), (short, 4)]]
    assert levels == ["split", "consider", "consider"]


@pytest.mark.parametrize(("ignore", "level"), [((), "note"), (("statements",), "consider")])
def test_a_sentence_to_split_is_not_shown_again_for_its_length(ignore, level):
    text = "Sie können den Antrag bei uns im Amt abgeben, wenn Sie am Montag Zeit haben."
    [finding] = checker_counting(2).analyze(text, settings=Settings(ignore=ignore))
    assert [issue.level for issue in finding.issues if issue.rule == "long_sentence"] == [level]
