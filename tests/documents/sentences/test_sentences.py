import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.documents.document import Document
from stage_lab.documents.sentences.passages import split_sentences
from stage_lab.documents.sentences.spelling import corpus_spelling
from stage_lab.types import LINE_BREAK

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("writer-cases.jsonl").read_text("utf-8").splitlines()
]


def sentences(text):
    passages = split_sentences(Document.plain(text))
    return [text[p.tokens[0].start : p.tokens[-1].end] for p in passages]


def phrases(text):
    return [passage.phrase for passage in split_sentences(Document.plain(text))]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n", "\u2028"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_writer_cases(case, line_end):
    expected = [sentence.replace("\n", line_end) for sentence in case["sentences"]]
    assert sentences(case["text"].replace("\n", line_end)) == expected


# Each sentence stands in ⟦ ⟧.
LAYOUTS = [
    "⟦Das Fest geht vom 1. bis 3. Juni.⟧ ⟦Anna feiert ihren 80. Geburtstag.⟧",
    "⟦Wir treffen uns jeden 2. Montag.⟧ ⟦Heute ist Montag, 9. Mai.⟧",
    "⟦Das Büro ist in Zimmer 12.⟧ ⟦Kommen Sie pünktlich.⟧ ⟦Tom ist 18.⟧ ⟦Anna ist 20.⟧",
    "⟦Rufen Sie die 112.⟧ ⟦Dann kommt Hilfe.⟧",
    "⟦Wir kommen am 9.5.2024.⟧ ⟦Anna hat am 9.5. Geburtstag.⟧",
    "⟦Wir feiern am\n9. Mai.⟧",
    "⟦9. Mai ist ein Feiertag.⟧",
    "⟦Es kostet 2.500 Euro.⟧ ⟦Wir öffnen um 9.30 Uhr.⟧",
    "⟦Wir essen z.B. Brot, d. h. Sie müssen u. a. Mehl kaufen.⟧",
    "⟦Wir essen z.\u00a0B.\u202fBrot.⟧",
    "⟦Frau Dr. A. Meier wohnt Hauptstr. 3 bzw. Nr. 5.⟧",
    "⟦Es gibt Äpfel, Birnen usw.⟧ ⟦Anna kauft sie.⟧",
    "⟦Der Lebenshilfe e. V. hilft.⟧ ⟦Obst hat Vitamin C.⟧ ⟦Das ist gesund.⟧",
    "⟦Das ist Max.⟧ ⟦Max kennt Jan.⟧ ⟦Peter kommt am 3. Jan. Kuchen essen.⟧ ⟦Max. 5 Euro.⟧",
    "⟦Ludwig XIV. war König.⟧",
    '⟦„Kommst du mit?“ fragt Ali.⟧ ⟦»Ja!«, sagt Eva.⟧ ⟦Tom sagt: "Nein."⟧ ⟦Ali geht.⟧',
    "⟦„Kommst du mit?“\nfragt Ali.⟧",
    "⟦Er sagt: « Komm mit. »⟧ ⟦Wir gehen.⟧",
    "⟦Das ist (wirklich!) gut.⟧ ⟦Ich weiß … nicht.⟧ ⟦Was?!⟧ ⟦Na gut ...⟧ ⟦Wir gehen.⟧",
    "⟦Lesen Sie www.Beispiel.de/Amt.⟧ ⟦Das hilft.[1]⟧ ⟦Es ist leicht.²⟧ ⟦Gut.⟧",
    "⟦Wir warten.1⟧ ⟦Anna kommt.[^anna]⟧ ⟦Lesen Sie Abs.2 genau.⟧",
    "⟦Wir kommen.⟧⟦Dann essen wir.⟧",
    "⟦Wir kommen.⟧ ⟦iPhones sind teuer.⟧",
    "⟦Anna kauft einen roten\nSchal.⟧",
    "⟦Das heißt:⟧\n⟦der Eintritt ist frei.⟧ ⟦Wichtig: Sie zahlen nichts.⟧",
    "⟦Wir gehen in den\nPark.⟧",
    "⟦Morgen bekommen\nSie Geld.⟧",
    "⟦Wenn es regnet,\nDann bleiben wir hier.⟧",
    "⟦Sie bekommen Geld,\n\nwenn Sie keine Arbeit haben.⟧",
    "⟦Am nächsten Montag nach der großen Pause gibt die neue Lehrerin\nAnna ein Buch.⟧",
    "⟦Der neue Ausweis⟧\n⟦Jeder braucht einen Ausweis.⟧",
    "⟦Der neue Ausweis⟧\n⟦Sie brauchen einen Ausweis.⟧",
    "⟦So geht es weiter⟧\n⟦Wir rufen Sie an.⟧",
    "⟦Der neue Ausweis⟧\n================\n⟦Kinder brauchen keinen.⟧",
    "⟦Öffnungs-Zeiten:⟧\n \n⟦Wir sind da.⟧",
    "⟦Liebe Frau Meier,⟧\n⟦wir laden Sie ein.⟧",
    "⟦Sie brauchen:⟧\n- ⟦einen Stift,⟧\n* ⟦ein Blatt und⟧\n– ⟦Zeit.⟧",
    "⟦So geht es:⟧\n1. ⟦Füllen Sie alles aus⟧\n2) ⟦Antrag abgeben⟧\nc) ⟦warten⟧\n⟦Anna hilft.⟧",
    "⟦Sie brauchen:⟧\n·\t⟦Brot⟧\no\t⟦frisches Obst⟧\n\uf0b7\t⟦einen Korb⟧\n?\t⟦etwas Geld⟧",
    "⟦Sie brauchen:⟧ • ⟦Brot,⟧ •⟦Obst.⟧",
    "• ⟦ein Foto,\n  das neu ist⟧\n• ⟦einen neuen\n  Ausweis⟧",
    "⟦§ 5 gilt für alle.⟧",
    "\ufeff⟦Wir lesen.⟧\u200b \u200b⟦Ihr schreibt.⟧\x1a",
    "",
    " \n… --- \n",
]


@pytest.mark.parametrize("marked", LAYOUTS)
def test_layouts(marked):
    expected = [part.partition("⟧")[0] for part in marked.split("⟦")[1:]]
    assert sentences(marked.replace("⟦", "").replace("⟧", "")) == expected


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        *((f"Fahrer{mark}innen", "Fahrerinnen") for mark in ("*", ":", "_", "/", "/-", "·")),
        ("FahrerInnen", "Fahrerinnen"),
        ("Fahrer(innen),", "Fahrerinnen,"),
        ("Fahrer*innen-Sitz", "Fahrerinnen-Sitz"),
        ("jede*r", "jeder"),
        ("Der*die", "Der"),
        ("Rat·haus", "Rathaus"),
        ("Bundes∙Teilhabe·Gesetz", "Bundesteilhabegesetz"),
        ("EU·Land", "EU-Land"),
        ("Haus\u00admei\u200bs\x1fter", "Hausmeister"),
        ("E\u2011Mail", "E-Mail"),
        ("fu\u0308r", "für"),
        ("gut.[12]", "gut."),
        ("9:30", "9:30"),
        ("km/h", "km/h"),
        ("Fahr-stuhl", "Fahr-stuhl"),
    ],
)
def test_spelling(written, plain):
    assert corpus_spelling(written) == plain


def test_line_breaks_reach_the_model_as_in_the_corpus():
    assert phrases("Er sagt, \r\n  er ist frei.") == ["Er sagt, \\newline er ist frei."]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("die Kranken-\nkasse", "die Krankenkasse"),
        ("die Kranken\u00ad\nkasse", "die Krankenkasse"),
        ("die Kranken·\nKasse", "die Krankenkasse"),
        ("die Kranken-\nKasse", "die Kranken-Kasse"),
        ("der Ein-\nund Ausgang", "der Ein- \\newline und Ausgang"),
    ],
)
def test_a_word_divided_at_the_end_of_a_line(text, phrase):
    assert phrases(text) == [phrase]


@given(st.sampled_from(LAYOUTS[:-3]), st.randoms())
def test_invisible_spelling_changes_nothing_for_the_model(marked, random):
    text = marked.replace("⟦", "").replace("⟧", "")
    disguised = ""
    for letter, following in zip(text, text[1:] + " ", strict=True):
        disguised += {" ": random.choice(" \u00a0"), "\n": "\r\n"}.get(letter, letter)
        if letter.islower() and following.islower():
            disguised += random.choice(["", "", "", "\u00ad", "\u200b", "·"])
    assert phrases(unicodedata.normalize("NFD", disguised)) == phrases(text)


@given(st.text() | st.text("aB1.,:-·•*„“ \t\r\n\u00ad\u200b\u0308"))
def test_tokens_are_in_order_and_hold_their_letters(text):
    end = 0
    for passage in split_sentences(Document.plain(text)):
        for token in passage.tokens:
            assert end <= token.start < token.end <= len(text)
            end = token.end
            assert token.spelling and " " not in token.spelling
            if token.spelling != LINE_BREAK:
                written = unicodedata.normalize("NFC", text[token.start : token.end])
                assert [c for c in written.casefold() if c.isalpha()] == [
                    c for c in token.spelling.casefold() if c.isalpha()
                ]


@pytest.mark.parametrize("word", ["49-Euro-Ticket", "Covid-19", "3-mal"])
def test_a_hyphen_beside_a_digit_stays_at_the_end_of_a_line(word):
    [passage] = split_sentences(
        Document.plain(f"Wir nennen {word.replace('-', '-' + chr(10), 1)}.")
    )
    assert passage.phrase == f"Wir nennen {word}."
