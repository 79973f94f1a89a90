"""More letters in a row than the limit."""

import itertools
import re
from collections.abc import Iterator

from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.advice.terms import is_institution
from stage_lab.advice.vocabulary.compounds import is_plain_compound, parts
from stage_lab.advice.vocabulary.habits import joint
from stage_lab.advice.vocabulary.word_list import look_up
from stage_lab.advice.vocabulary.wording import Wording, wording
from stage_lab.german.lexicon import ADJECTIVE_ENDINGS

# "Deutsche Rentenversicherung", and a way through a program's menus.
_IN_A_NAME = re.compile(r"(?:\b[A-ZÄÖÜ]\w+sche[mnrs]?|[>→]) \Z")
_NO_COMPOUND = Message(
    "This word is long; use a shorter one, or split it into its parts.",
    "Das Wort ist lang. Nehmen Sie ein kürzeres Wort. Oder trennen Sie es in seine Teile.",
)


def _find(text: Wording) -> Iterator[Fault]:
    limit = text.sentence.settings.max_letters
    for run in text.runs:
        if len(run[0]) > limit:
            marks, fix = (text.range(*run.span()),), _split(text, run, limit)
            sure = _is_plain_noun(text, run) and is_plain_compound(run[0], limit)
            yield Fault(marks, fix, message=None if fix else _NO_COMPOUND, sure=sure)


def _is_plain_noun(text: Wording, run: re.Match[str]) -> bool:
    """No office's name, nor perhaps part of one: "Hotel Gartenblick", "Gesundheitsreport 2020"."""
    word, shape = text.word(run.start()), text.sentence.shape
    beside = shape[word.i - 1 : word.i] + shape[word.i + 1 : word.i + 2]
    if is_institution(word) or re.search("[NE]", beside) or re.match(r" \d", text.after(run.end())):
        return False
    if _IN_A_NAME.search(text.before(run.start())):
        return False
    return word.tag == "NN" and run[0].istitle() and not text.is_joined(*run.span())


def _split(text: Wording, run: re.Match[str], limit: int) -> str | None:
    word, start, tag = run[0], run.start(), text.word(run.start()).tag
    as_noun = parts(word.capitalize(), limit)
    # The tagger takes a noun that stands alone for an adjective.
    may_be_adjective = word.endswith(ADJECTIVE_ENDINGS) or not look_up(as_noun[-1]).genders
    is_adjective = text.opens_sentence(start) and tag in ("ADJA", "ADJD") and may_be_adjective
    is_noun = word[0].isupper() and not is_adjective
    found = as_noun if is_noun else parts(word.lower(), limit)
    # Neither are a street and a verb such as "zusammengearbeitet" written in parts.
    if len(found) < 2 or word.endswith("str") or (not is_noun and tag.startswith("V")):
        return None
    edges = [*itertools.accumulate(map(len, found[:-1]), initial=start), run.end()]
    pieces = [text.written(*piece) for piece in itertools.pairwise(edges)]
    return joint(text.sentence).join(*pieces, is_noun=is_noun)


RULE = Rule(
    id="long_word",
    name=Message("Long word", "Langes Wort"),
    level="consider",
    en="This word is long; split it into its parts.",
    de="Das Wort ist lang. Trennen Sie es in seine Teile.",
    pattern=("Das ist selbstverständlich.", "Das ist klar."),
    about_words=True,
    find=lambda sentence: _find(wording(sentence)),
    examples={
        "Sie haben eine [Krankenversicherung].": "Sie haben eine Kranken-Versicherung.",
        "Das Rat·haus hat neue [Öffnungszeitenschilder].": (
            "Das Rat·haus hat neue Öffnungszeiten·schilder."
        ),
        "Ihr [Schwerbehindertenausweis]": "Ihr Schwer-Behinderten-Ausweis",
        "Die [Gebu\u0308hren\u00adbe\u00adfreiung] gilt.": (
            "Die Gebu\u0308hren-Be\u00adfreiung gilt."
        ),
        "Das Mittel ist [verschreibungspflichtig].": "Das Mittel ist verschreibungs-pflichtig.",
        "Sie hat einen [Hochschulabschluss].": "Sie hat einen Hochschul-Abschluss.",
        "[Verantwortlicher] ist der Verein.": None,
        "Wir haben [unterschiedliche] Ziele.": None,
    },
    traps=(
        "Die Kranken-Versicherung und die Pflege·versicherung zahlen.",
        "Die Mitarbeiter*innen helfen.",
        "Schreiben Sie an buergerbeauftragte@stadtverwaltung.de oder www.schwerbehinderung.de.",
        "Frau Leutheusser-Schnarrenbergerova wohnt in der Bürgermeisterstraße 12.",
    ),
)
