"""The clauses of a sentence, and their fields."""

import pytest

from stage_lab.documents.document import Document
from stage_lab.documents.sentences.reading import read_in_batches
from stage_lab.german.analysis import Analysis


def clauses(text):
    [[reading]] = read_in_batches([Document.plain(text)])
    return Analysis(reading.tree, set()).clauses


def said(words):
    return " ".join(word.text for word in words)


def test_each_clause_has_its_fields():
    found = clauses("Morgen holt Anna das Paket ab, weil der Bote nicht kommen kann.")
    fields = ("opener", "front", "finite", "middle", "cluster", "subject")
    assert [[said(getattr(clause, name)) for name in fields] for clause in found] == [
        ["", "Morgen", "holt", "Anna das Paket", "ab", "Anna"],
        ["weil", "", "kann", "der Bote nicht", "kommen", "der Bote"],
    ]


def test_a_clause_goes_on_after_an_inserted_one():
    found = clauses("Wir fragen, ob der Mann, der dort wohnt, krank ist.")
    assert [said(c.words) for c in found] == [
        "Wir fragen",
        "ob der Mann krank ist",
        "der dort wohnt",
    ]


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("Haben Sie Fieber, bleiben Sie zu Hause.", "subordinate main"),
        ("Treten Schmerzen auf, gehen Sie zum Arzt.", "subordinate main"),
        ("Hast du Hunger, iss einen Apfel.", "subordinate main"),
        ("Sind Sie krank und können nicht kommen, rufen Sie an.", "subordinate subordinate main"),
        ("Kommen Sie vorbei, bringen Sie Freunde mit und feiern Sie.", "main main main"),
        ("Wenn Sie husten oder Ihr Kopf schmerzt, rufen Sie an.", "subordinate subordinate main"),
        ("Wir suchen Männer, die Autos waschen und Reifen wechseln.", "main relative relative"),
        ("Wir suchen Helfer, die „gut zuhören“.", "main relative"),
        ("Hier gibt es Kurse die nichts kosten.", "main relative"),
        ("Menschen die schlecht sehen bekommen Hilfe.", "main relative"),
        ("Wir zeigen Kindern die Stadt.", "main"),
        ("Wir trinken Kaffee und essen Kuchen.", "main main"),
        ("Wir trinken Wasser und weißen Wein.", "main"),
        ("Die Bahn, auch Tram genannt, fährt oft.", "main"),
        ("Wir bitten Sie, den Pass, ein Foto und Geld mitzubringen.", "main infinitive"),
        ("Wie viel Geld fehlt?", "main"),
        ("Brot und Käse", "verbless"),
    ],
)
def test_roles(text, roles):
    assert " ".join(clause.role for clause in clauses(text)) == roles
