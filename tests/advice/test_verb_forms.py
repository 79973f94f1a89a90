import pytest

from stage_lab.german.verb_forms import divide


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
        ("übersetzt", None),
        ("abonnieren", None),
        ("staubsaugt", None),
    ],
)
def test_divide(verb, parts):
    assert divide(verb) == parts
