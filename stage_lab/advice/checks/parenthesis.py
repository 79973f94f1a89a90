"""Words in brackets: an example, an abbreviation or a whole sentence."""

from stage_lab.advice.rule import Construction, Message

RULE = Construction(
    id="parenthesis",
    name=Message("Brackets", "Klammern"),
    level="consider",
    rank=6,
    en="Brackets interrupt the sentence; say their content in a sentence of its own.",
    de="Klammern stören beim Lesen. Schreiben Sie den Inhalt in einen eigenen Satz.",
    pattern=(
        "Der Kurs (8 Stunden) ist kostenlos.",
        "Der Kurs ist kostenlos.\nDer Kurs dauert 8 Stunden.",
    ),
    statements=lambda sentence: {
        bracket[0]: bracket for bracket in sentence.brackets if bracket[1].i not in sentence.fixed
    },
    is_plain=True,
    examples={
        "Die Europäische Union [(EU)] hat 27 Länder.": None,
        "Der Eintritt kostet 5 Euro [(Kinder zahlen nichts)].": None,
        "Olaf Scholz [(SPD)] war Kanzler.": None,
        "Essen Sie keine Nüsse [(zum Beispiel Erdnüsse)].": None,
    },
)
