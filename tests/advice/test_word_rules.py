"""What the examples in the word rules' own files cannot show: settings, files and odd input."""

import tomllib

import pytest
from advice_stand_ins import checker_counting
from hypothesis import given, settings
from hypothesis import strategies as st

from stage_lab.advice.rule_book import rules
from stage_lab.advice.settings import Settings
from stage_lab.advice.vocabulary.compounds import parts
from stage_lab.advice.vocabulary.word_list import PATH
from stage_lab.german.abbreviations import read_as
from stage_lab.german.lexicon import words

WORD_RULES = tuple(rule.id for rule in rules().values() if rule.about_words)
CHECKER = checker_counting(1)


def found(text, select=WORD_RULES, **options):
    """The marked words of each issue, with its fix."""
    findings = CHECKER.analyze(text, settings=Settings(select=select, **options))
    return {finding.words_of(issue): issue.fix for finding in findings for issue in finding.issues}


@pytest.mark.parametrize(
    ("before", "separator", "fix"),
    [
        ("", None, "Kranken-Versicherung"),
        ("", "·", "Kranken·versicherung"),
        ("Das Rat·haus schreibt eine E-Mail.", None, "Kranken·versicherung"),
        ("Das Rat·Haus ist zu.", None, "Kranken·Versicherung"),
        ("Das Rat·haus ist zu.", "-", "Kranken-Versicherung"),
    ],
)
def test_parts_are_joined_as_the_settings_say_or_else_as_the_document_does(before, separator, fix):
    text = f"{before}\nDie Krankenversicherung zahlt."
    assert found(text, separator=separator) == {"Krankenversicherung": fix}


@pytest.mark.parametrize(
    "split",
    [
        "Arbeits-unfähigkeits-bescheinigung",
        "Sonnen-einstrahlung",
        "Schwieger-tochter",
        "Weihnachts-feier-tage",
        "Geschwindigkeitsbegrenzung",  # Its first part would still be too long.
        "Eisenbahn-verbindung",
        "Berücksichtigung",
        "Schwangerschaften",
        "Schadstoffemissionen",  # Or "Schadstoffe-Missionen".
    ],
)
def test_a_compound_is_cut_between_its_words_only(split):
    assert "-".join(parts(split.replace("-", ""), 15)) == split


@pytest.mark.parametrize(
    ("text", "fixes"),
    [
        ("Der Saal ist gross. Zudem ist er hell.", {"Zudem": "Ausserdem"}),
        ("Sie warten 5 min. vor der Tür.", {"min.": "Minuten"}),
        ("Im Kloster wohnt ein Abt. Er ist alt.", {}),
        ("Das steht in den Abs. 2 und 3.", {"Abs.": None}),
        ("Sie brauchen zwei bis dreihundert Euro.", {"zwei bis dreihundert": None}),
        ("Wir haben hundert zwanzig Gäste.", {"hundert zwanzig": None}),
        ("Im Teich schwimmen viel hundert Fische.", {"hundert": None}),
        ("Das steht in Teil I bis III.", {"I": None, "III": None}),
        ("Nehmen Sie ein bis maximal zwei Tabletten.", {"ein bis maximal zwei": None}),
        ("Wir öffnen tägl.", {"tägl.": "täglich."}),
        ("Wir öffnen Mo.–Fr. ab 8 Uhr.", {"Mo.": "Montag", "Fr.": "Freitag"}),
        ("Wir haben Mo.–Do. 8–12 Uhr geöffnet.", {"Mo.": "Montag", "Do.": "Donnerstag"}),
        ("Wir wohnen in der Lindenstraße 5 g in Bonn.", {}),
        ("Der Saft hat 5 mg/5 ml.", {"mg/5 ml": None}),
        ("Das kostet 3 Mio. € im Jahr.", {"3 Mio": None, "Mio. €": "Millionen Euro"}),
        ("Ab 38,5 °C nehmen Sie 50 µg.", {"°C": "Grad Celsius", "µg": "Mikrogramm"}),
        ("Das Mittel ist potenziell tödlich.", {"potenziell": None}),
    ],
)
def test_a_fix_fits_its_sentence_and_changes_a_quantity_whole(text, fixes):
    assert found(text) == fixes


@pytest.mark.parametrize(
    "text",
    [
        "Wir verleihen den Preis der Schülerin.",
        "Der Vertrag endet mit Ablauf des Jahres.",
        "Der Beruf des Bäckers ist anstrengend.",
        "Wir brauchen den Namen der*des Mieter*in.",
        "Nahe der Stadt Hamburg liegt ein See.",
        "Den Großteil seiner Gemüseimporte bezieht das Land aus Spanien.",
        "Der Blauwal ist das größte Tier der Welt.",
    ],
)
def test_a_genitive_that_names_no_owner_gets_no_von(text):
    assert list(found(text, ("genitive",)).values()) == [None]


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("Wir zahlen die Krankenversicherung.", True),
        ("Wir lesen den Gesundheitsbericht 2020.", False),
        ("Wir gehen ins Hotel Sonnenblumengarten.", False),
        ("Das Mittel ist verschreibungspflichtig.", False),
        ("Es gibt z. B. Brot.", True),
        ("Das steht in Abs. 2.", False),
        ("Nehmen Sie 50 mg davon.", True),
        ("Wir sind nach 5 km da.", False),
        ("Sie haben vierzehn Tage Zeit.", True),
        ("Nehmen Sie von Vitamin B12 zwei Tropfen.", False),
        ("Wir lesen die drei Musketiere.", False),
        ("Das kostet 9 € im Monat.", True),
        ("Es gibt Kaffee & Kuchen.", False),
        ("Fünf Freunde ist ein Buch.", False),
        ("Deutsche Rentenversicherung ist der Name.", False),
        ("usw.: und so weiter", False),
        ("Wir kommen am So. wieder.", True),
        ("Sie benötigen einen Pass.", False),
        ("Wir brauchen eine Kopie des Vertrags.", False),
    ],
)
def test_a_fix_is_sure_only_if_it_cannot_change_meaning_or_grammar(text, sure):
    [finding] = CHECKER.analyze(text, settings=Settings(select=(*WORD_RULES, "genitive")))
    assert [issue.sure for issue in finding.issues if issue.fix] == [sure]


@pytest.mark.parametrize(
    "text",
    [
        "Nehmen Sie 500 mg bis 1 g am Tag.",
        "Nehmen Sie 5 mg pro kg Körpergewicht.",
        "Nehmen Sie zwei, höchstens drei Tabletten.",
        "Nehmen Sie drei Viertel davon.",
        "Das Kind wiegt 3 kg 200 g.",
        "Sie zahlen drei Euro fünfzig.",
        "Sprechstunde ist Mo., Mi. u. Fr. von 9 bis 12 Uhr.",
    ],
)
def test_no_fix_for_a_part_of_a_quantity_or_of_a_row_of_days_is_sure(text):
    [finding] = CHECKER.analyze(text, settings=Settings(select=WORD_RULES))
    assert {issue.sure for issue in finding.issues if issue.fix} == {False}


def test_the_limits_are_the_offices():
    text = "Der Kindergarten ist heute zu."
    assert found(text, max_letters=12) == {}
    assert found(text, max_letters=11) == {"Kindergarten": "Kinder-Garten"}
    assert found(text, ("long_sentence",), max_words=5) == {}
    assert found(text, ("long_sentence",), max_words=4) == {text[:-1]: None}


def test_the_offices_replacements_give_a_fix_where_form_and_gender_fit():
    own = {"Bescheid": "Brief", "Frist": "Termin", "im Nachgang": "später", "lediglich": "bloß"}
    text = "Im Nachgang kommt lediglich der Bescheid. Die Frist steht in den Bescheiden."
    assert found(text, replacements=own) == {
        "Im Nachgang": "Später",
        "lediglich": "bloß",
        "Bescheid": "Brief",
        "Frist": None,
        "Bescheiden": None,
    }


def test_the_offices_hard_word_is_no_name():
    text = "Morgen beginnt Onboarding für alle."
    assert found(text, replacements={"Onboarding": "Hilfe"}) == {"Onboarding": "Hilfe"}


def test_whatever_is_marked_can_be_kept_as_a_term():
    text = "Gemäß § 7 SGB II zahlen z. B. zwei Bedarfsgemeinschaften 3,5 % in Höhe von 9 €."
    marked = tuple(found(text))
    assert len(marked) == 11
    assert found(text, terms=marked) == {}


def test_a_term_holds_in_each_form_but_only_as_a_whole():
    terms = ("Bedarfsgemeinschaft", "SGB II")
    assert list(found("Bedarfsgemeinschaften stehen im SGB II.", terms=terms)) == []
    assert list(found("Das steht im SGB IX.", terms=terms)) == ["SGB", "IX"]


@pytest.mark.parametrize(
    ("term", "form"),
    [("Behindertenausweis", "Behindertenausweise"), ("Rehabilitation", "Rehabilitationen")],
)
def test_a_term_that_ends_like_an_ending_holds_in_the_plural(term, form):
    text = f"Es gibt viele {form}."
    assert found(text) and not found(text, terms=(term,))


def test_a_word_that_is_explained_further_down_is_not_hard():
    text = "Wir wollen Inklusion.\nDas Amt hilft.\n"
    assert found(text) == {"Inklusion": None}
    assert found(text + "Alle gehören dazu.\nDas nennt man Inklusion.") == {}


def test_a_paragraph_of_plain_sentences_passes():
    findings = CHECKER.analyze("Anna kauft einen Schal. Der Schal ist rot. Anna freut sich.")
    assert [issue.rule for f in findings for issue in f.issues] == ["sentence_per_line"] * 2
    assert not any(finding.reaches("consider") for finding in findings)


PIECES = [
    *words("z.B. usw. SGB II § % ; / & zwei acht 3,5 km Mo. Hauptstr. Krankenversicherung ist İß"),
    *words(
        "max. tägl. Mio. € mg °C Std. Nr. Fr. ein bis hundert mal 1/2 „ “ Anna der Amt für a.de"
    ),
    *"   \n-.\u00a0\u00ad\u200b\u0308",
]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(sorted(PIECES)), max_size=25).map("".join))
def test_marks_hold_something_to_see_and_fixes_change_something(text):
    for finding in CHECKER.analyze(text, settings=Settings(select=WORD_RULES)):
        for issue in finding.issues:
            assert finding.words_of(issue)
            assert issue.applied_to(finding.text) != finding.text


def test_no_word_that_a_fix_brings_in_raises_an_issue_itself():
    lists = tomllib.loads(PATH.with_name("hard_words.toml").read_text("utf-8"))
    new = [word for name in ("same_place", "adjectives", "verbs") for word in lists[name].values()]
    for where in ("anywhere", "number", "adverb", "unit", "day"):
        rows = (row for row in read_as(where).values() if row.grade != "hint")
        new += (form for row in rows for form in row.full.split("/"))
    new += ("Paragraf", "Prozent", "Promille", "Grad Celsius")
    findings = CHECKER.analyze_many(new, settings=Settings(select=WORD_RULES))
    assert [f.text for found in findings for f in found if f.reaches("consider")] == []
