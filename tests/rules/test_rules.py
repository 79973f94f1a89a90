"""One case per rule of the annotation guidelines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.backends.dependency import parse
from stage_lab.german.parse import Parse, Word
from stage_lab.predictors.rule_parser import RuleParser
from stage_lab.rules import apply_rules, has_verb
from stage_lab.types import Annotation, Sentence

PIPELINE = "de_core_news_sm"
PP = "prepositional_phrase"

ADDS_ONE = {
    "subordinate clause": (
        "Wir bleiben hier, weil es regnet.",
        [("clause", "Wir bleiben hier,"), ("clause", "weil es regnet.")],
    ),
    "subject clause": (
        "Wer Hunger hat, bekommt eine Suppe.",
        [("clause", "Wer Hunger hat,"), ("clause", "bekommt Suppe.")],
    ),
    "relative clause": (
        "Ich kenne eine Frau, die gut singt.",
        [("clause", "Ich kenne Frau,"), ("clause", "die gut singt.")],
    ),
    "infinitive clause": (
        "Er spart, um ein Auto zu kaufen.",
        [("clause", "Er spart,"), ("clause", "um Auto zu kaufen.")],
    ),
    "coordinated clause": (
        "Der Vater kocht und die Tochter liest.",
        [("clause", "Vater kocht"), ("clause", "Tochter liest.")],
    ),
    "conjuncts": (
        "Wir kaufen Brot, Milch und Käse.",
        [("clause", "Brot,"), ("conjunct", "Milch"), ("conjunct", "Käse.")],
    ),
    "coordinated adjectives": (
        "Sie verkauft rote und blaue Hüte.",
        [("clause", "rote"), ("conjunct", "blaue")],
    ),
    "adjective": (
        "Sie kauft ein rotes Auto.",
        [("clause", "Sie kauft Auto."), ("adjective", "rotes")],
    ),
    "adjectives in a row": (
        "Sie kauft das kleine rote Auto.",
        [("clause", "Sie kauft Auto."), ("adjective", "kleine"), ("adjective", "rote")],
    ),
    "adverb of manner": (
        "Er öffnet die Tür vorsichtig.",
        [("clause", "Er öffnet Tür"), ("adverbial", "vorsichtig.")],
    ),
    "adverb of time": (
        "Er hat gestern einen Brief geschrieben.",
        [("clause", "Er hat Brief geschrieben."), ("adverbial", "gestern")],
    ),
    "phrase on a verb": (
        "Die Kinder essen im Garten einen Kuchen.",
        [("clause", "Kinder essen Kuchen."), (PP, "im Garten")],
    ),
    "phrase on a noun": (
        "Das ist ein Zimmer mit einem Balkon.",
        [("clause", "Das ist Zimmer"), (PP, "mit Balkon.")],
    ),
    "stacked phrases": (
        "Wir haben nach der Arbeit mit dem Chef einen Kaffee getrunken.",
        [("clause", "Wir haben Kaffee getrunken."), (PP, "nach Arbeit"), (PP, "mit Chef")],
    ),
    "stack with one required phrase": (
        "Wir fahren mit dem Bus in die Stadt.",
        [(PP, "mit Bus"), ("clause", "in Stadt.")],
    ),
    "parenthesis": (
        "Das Amt (im Rathaus und im Bahnhof) hilft Ihnen.",
        [("clause", "Amt hilft Ihnen."), ("parenthesis", "(im Rathaus im Bahnhof)")],
    ),
    "date": (
        "Am 3. Mai 2019 hat sie den Laden eröffnet.",
        [("date", "Am 3. Mai 2019"), ("clause", "hat sie Laden eröffnet.")],
    ),
    "bare year": (
        "Sie hat 2019 den Laden eröffnet.",
        [("clause", "Sie hat Laden eröffnet."), ("date", "2019")],
    ),
    "date beside a birthplace": (
        "Sie wurde am 3. Mai 1980 in Bremen geboren.",
        [("date", "am 3. Mai 1980"), ("clause", "in Bremen")],
    ),
    "speaker who is no bare opener": (
        "Die Ärztin sagt: Sie sind gesund.",
        [("clause", "Ärztin sagt:"), ("clause", "Sie sind gesund.")],
    ),
}

ADDS_NONE = {
    "required arguments": "Die Frau gibt dem Kind einen Apfel.",
    "auxiliary and modal": "Der Brief muss unterschrieben werden.",
    "bare infinitive": "Das Kind versucht zu schlafen.",
    "Das heißt": "Das heißt: Der Eintritt ist frei.",
    "Manche sagen": "Manche sagen, der Winter ist vorbei.",
    "quantifier": "Wir haben viele verschiedene Bücher.",
    "number": "Sie hat 3 Kinder.",
    "fillers": "Darum lacht er auch sehr oft.",
    "filler that ends like an adverb of manner": "Er kennt die Antwort wirklich.",
    "set phrase": "Wir essen zum Beispiel einen Apfel.",
    "comparative": "Sie sucht eine billigere Wohnung.",
    "superlative": "Wir suchen Bremens schönsten Garten.",
    "vague times": "Manchmal trinkt er Tee.",
    "vague time that ends like an adverb of manner": "Er besucht seine Mutter häufig.",
    "grading adjective": "Das ist eine gute Idee.",
    "adjective of something known": "Sie kauft das rote Auto.",
    "adjective in a name": "Wir lernen Erste Hilfe.",
    "adjective on an empty noun": "Das ist ein französisches Wort.",
    "required adjective": "Die Musik macht mich glücklich.",
    "possible compound": "Die Tür vom Haus ist offen.",
    "phrase on an empty noun": "Moneten ist ein Wort für Geld.",
    "phrase that the verb needs": "Wir wohnen in einem Dorf.",
    "goal of a movement": "Sie hat das Buch auf den Tisch gelegt.",
    "bare noun": "Er hat das Glas aus Versehen zerbrochen.",
    "fronted phrase": "Im Zoo sehen die Kinder einen Löwen.",
    "date of birth": "Sie wurde am 3. Mai 1980 geboren.",
    "date of existence": "Den Verein gibt es seit dem Jahr 1980.",
    "unclosed parenthesis": "Das Amt hilft ( Ihnen.",
}


def predict(phrase):
    return RuleParser(PIPELINE).predict([Sentence.from_phrase("1", phrase)])[0]


@pytest.mark.parametrize(("phrase", "expected"), ADDS_ONE.values(), ids=ADDS_ONE)
def test_adds_a_statement(phrase, expected):
    annotation, tokens = predict(phrase), phrase.split(" ")
    texts = [" ".join(tokens[i] for i in span) for span in annotation.spans]
    assert list(zip(annotation.rules, texts, strict=False)) == expected
    assert annotation.count == len(expected)


@pytest.mark.parametrize("phrase", ADDS_NONE.values(), ids=ADDS_NONE)
def test_adds_no_statement(phrase):
    assert predict(phrase) == Annotation(1, (), ("clause",))


def test_spans_count_blank_tokens_and_line_breaks_but_leave_them_out():
    assert predict("Wir  bleiben hier, \\newline weil es regnet.").spans == ((0, 2, 3), (5, 6, 7))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Der Bus kommt.", True),
        ("Wasch dir die Hände!", True),
        ("Lies das Buch.", True),
        ("Komm bitte mit.", True),
        ("Bitte bring deinen Ausweis.", True),
        ("Trink viel Wasser.", True),
        ("Ruf morgen an!", True),
        ("Ruf an!", True),
        ("Bring den Brief mit!", True),
        ("Füllen Sie den Antrag aus.", True),
        ("Du lobst mich.", True),
        ("Pflege meine Blumen.", True),
        ("Klicke auf das Bild.", True),
        ("Nutze Seife.", True),
        ("Rede mit deinen Eltern.", True),
        ("Danach spüle mit Wasser.", True),
        ("Tipp: Vermeide Stress.", True),
        ("Rede von der Ministerin", False),
        ("Pflege zu Hause", False),
        ("Du selbst", False),
        ("Der neue Ausweis", False),
        ("Hilfe der Stadt", False),
        ("Beispiel: ein Foto", False),
        ("Informationen für Eltern", False),
        ("• ein Foto", False),
        ("Herzlichen Glückwunsch!", False),
        ("", False),
    ],
)
def test_has_verb(phrase, expected):
    assert has_verb(parse([Sentence.from_phrase("1", phrase)], PIPELINE)[0]) is expected


@st.composite
def any_parse(draw):
    """A forest with arbitrary labels, worse than any parser's mistakes."""
    order = draw(st.permutations(range(draw(st.integers(0, 12)))))
    words = []
    for place, i in enumerate(order):
        head = draw(st.sampled_from(order[: place + 1]))
        text = draw(st.sampled_from(["Das", "heißt", "(", ")", "in", "1990", "rot", "gern", ":"]))
        tag = draw(st.sampled_from(["VVFIN", "VVPP", "NN", "ADJA", "ADJD", "APPR", "CARD", "ART"]))
        dep = draw(st.sampled_from(["mo", "mnr", "nk", "cj", "cd", "oc", "oa", "sb"]))
        words.append(Word(i, i * 2 // 3, text, text, "X", tag, "", dep, head))
    return Parse(sorted(words))


@given(any_parse())
def test_any_parse_gives_a_valid_annotation(parsed):
    annotation = apply_rules(parsed)
    assert len(annotation.rules) == annotation.count >= 1
    assert len(annotation.spans) == (annotation.count if annotation.count > 1 else 0)
    assert list(annotation.spans) == sorted(annotation.spans)
    for span in annotation.spans:
        assert span and list(span) == sorted(set(span))
        assert set(span) <= {word.token for word in parsed.words}
