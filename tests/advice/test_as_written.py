"""Some text stays as it is written, whichever rule would change it."""

import pytest
from advice_stand_ins import checker_counting, with_scarf_rule

from stage_lab.advice.settings import Settings
from stage_lab.documents.readers import read_document

CHECKER = checker_counting(1)
WORD = "Krankenversicherung"


def fixes(source, name="a.txt"):
    text = read_document(source.encode(), name), Settings(ignore=("sentence_per_line",))
    [findings] = CHECKER.analyze_documents([text], None)
    return [issue.fix for finding in findings for issue in finding.issues if issue.fix]


@pytest.mark.parametrize(
    "text",
    [
        "Gehen Sie auf behindertenbeauftragter.berlin.",
        f"Öffnen Sie {WORD}.PDF oder C:\\Daten\\{WORD} oder {WORD}_neu.",
        f"Lesen Sie die Seite [[{WORD}]].",
        "Im Gesetz steht: „Die Würde des Menschen ist unantastbar.“",
        "Klicken Sie auf den Knopf »Optionen«.",
        'Anna sagt: "Das Amt ist zu.\nWir benötigen zwei Tage, weil es regnet.\nGeh heim."',
        "Wir zeigen den Film „Die drei Musketiere“.",
        "Bitte fragen Sie Anna Hinterleitnerbauer.",
        "Das Amt ist in Niederösterreich.",
        "Das zahlt die Deutsche Rentenversicherung.",
        "Der Thron Karls des Großen steht in Aachen.",
        "Der Zentralrat der Muslime lädt alle ein.",
        "Ihr Vertrag läuft bei der Nordstern Lebensversicherung AG.",
        "Schreiben Sie an die Müller & Söhne GmbH & Co. KG.",
        "Wir wohnen in der Kindergartenstrasse.",
        "Die Adresse ist Feuerwehrgerätehaus 2, 12345 Musterstadt.",
        "Sie zahlen an $Zahlungsempfänger.",
        "> Sie zahlen 5 € für die Krankenversicherung.",
        "Die Abkürzung z. B. steht für zum Beispiel.",
        "This option is relevant for permanent residents.",
        "Please send the relevant documents within 14 days & pay 20 € at the counter.",
        "The permanent exhibition is open from Monday to Friday.",
        "Your application is incomplete, and we need more information.",
        "Veuillez apporter votre passeport et payer 20 € au guichet.",
        "Le bureau est ouvert du lundi au vendredi, et la consultation est gratuite.",
        "Un titre de séjour permanent coûte 50 €.",
        "Başvuru için 20 € ödemeniz gerekiyor.",
    ],
)
def test_nothing_rewrites(text):
    assert fixes(text) == []


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "Lesen Sie [hier](#Krankenversicherung-f%C3%BCr-alle).\n\n# {} für alle"),
        ("a.md", "Lesen Sie [{}].\n\n[Krankenversicherung]: https://example.org"),
        ("a.md", "> Wir zahlen die {}."),
        ("a.html", '<html lang="en"><p>Wir zahlen die <span lang="nl">{}</span>.'),
        ("a.html", "<p>Wir lesen das Heft <cite>Ihre {}</cite>."),
    ],
)
def test_markup_keeps_its_words_and_no_others(name, source):
    assert fixes(source.format(WORD), name) == []
    other = "\n\n<p>Wir zahlen die Pflegeversicherung.</p>"
    assert fixes(source.format(WORD) + other, name) == ["Pflege-Versicherung"]


def test_a_heading_that_no_link_leads_to_is_fixed():
    assert fixes("# Schwerbehindertenausweis", "a.md") == ["Schwer-Behinderten-Ausweis"]


def test_a_new_rule_needs_to_know_nothing_of_it(tmp_path):
    with with_scarf_rule(tmp_path):
        assert fixes("Der Schal heißt „Roter Schal“.") == ["Hut"]


def test_a_clause_may_move_with_a_name_or_a_quantity():
    [fix] = fixes("Anna bleibt hier, weil Ali 2 bis 3 km läuft.")[:1]
    assert fix == "Anna bleibt hier.\nDenn Ali läuft 2 bis 3 km."


@pytest.mark.parametrize(
    "text", ["Il y a des responsabilités importantes.", "Les enfants des écoles mangent ici."]
)
def test_no_rule_of_german_grammar_judges_another_language(text):
    assert [issue.rule for finding in CHECKER.analyze(text) for issue in finding.issues] == []
