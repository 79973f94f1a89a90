"""The forms from which the fixes are built."""

import pytest

from stage_lab.german.inflection.nouns import readings
from stage_lab.german.inflection.verbs import as_past, as_past_subjunctive, divide, verb_with


@pytest.mark.parametrize(
    ("form", "participle", "ending"),
    [
        ("gabst", "gegeben", "st"),
        ("teilnahmen", "teilgenommen", "n"),
        ("überwies", "überwiesen", ""),
        ("schuf", "geschaffen", ""),
        ("schaffte", "geschafft", ""),
        ("wandten", "gewandt", "n"),
        ("wusstet", "gewusst", "t"),
        ("liess", "gelassen", ""),
        ("digitalisierte", "digitalisiert", ""),
    ],
)
def test_a_past_gives_its_participle_and_person(form, participle, ending):
    past = as_past(form)
    assert (past.participle, past.ending) == (participle, ending)


@pytest.mark.parametrize("form", ["lasst", "arbeiten", "bitte", "käme", "heute"])
def test_other_forms_are_no_past(form):
    assert as_past(form) is None


def test_a_past_subjunctive_differs_from_every_indicative():
    forms = ["käme", "gäben", "ginge", "gingen", "sagte", "gebären"]
    assert [form for form in forms if as_past_subjunctive(form)] == ["käme", "gäben", "ginge"]


@pytest.mark.parametrize(
    ("participle", "present", "particle"),
    [("angeboten", "bietet", "an"), ("gehört", "hört", ""), ("zugelassen", "lässt", "zu")],
)
def test_a_participle_gives_the_present(participle, present, particle):
    verb = verb_with("participle", participle)
    assert (verb.present, verb.particle) == (present, particle)


@pytest.mark.parametrize(
    ("form", "gender", "singular"),
    [
        ("Wohngeldantrags", "M", "wohngeldantrag"),
        ("Busses", "M", "bus"),
        ("Jugendämtern", "N", "jugendamt"),
        ("Bewilligungen", "F", "bewilligung"),
    ],
)
def test_a_noun_inflects_like_its_last_part(form, gender, singular):
    assert [(noun.gender, noun.singular) for noun in readings(form)] == [(gender, singular)]


@pytest.mark.parametrize(
    ("verb", "parts"),
    [
        ("ausfällt", ("fällt", "aus")),
        ("zurückkommen", ("kommen", "zurück")),
        ("vorbereitet", ("bereitet", "vor")),
        ("umziehen", ("ziehen", "um")),
        ("antwortet", ("antwortet", "")),
        ("beantragen", ("beantragen", "")),
        ("herrscht", ("herrscht", "")),
        ("funktioniert", ("funktioniert", "")),
        ("umfahren", None),
        ("übersetzt", ("übersetzt", "")),
        ("abonnieren", ("abonnieren", "")),
        ("teilnimmst", ("nimmst", "teil")),
        ("downloadet", None),
    ],
)
def test_a_verb_parts_from_its_particle(verb, parts):
    assert divide(verb) == parts
