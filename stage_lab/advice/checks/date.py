"""A date or a year."""

import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.phrases import headed_by, phrases
from stage_lab.advice.rewriting.word_order import MainClause, is_sure_subject, main_clause
from stage_lab.advice.rule import Construction, Found, Message
from stage_lab.german.lexicon import MODALS, MONTHS, NEGATIONS, SCOPE_WORDS, words
from stage_lab.rules.prepositions import is_date, is_optional

_MONTH = f"(?:{'|'.join(sorted(MONTHS))})"
_DATE = re.compile(rf"am \d\d?\. {_MONTH}( \d{{4}})?|im (jahre?|{_MONTH}) \d{{3,4}}", re.IGNORECASE)
# With these, the rest holds only for that date: "1990 gab es noch zwei Staaten."
_RELATIVE_TO_DATE = words(
    "noch schon bereits wieder auch etwa ungefähr mehr und oder bis geboren zuerst zuletzt"
)


def _find(sentence: Parsed) -> Found:
    tree = sentence.tree
    dates = (word for word in phrases(sentence) if is_date(tree, word) and is_optional(tree, word))
    return headed_by(sentence, dates)


def _rewrite(sentence: Parsed) -> list[str] | None:
    main, found = main_clause(sentence, sentence.body), list(_find(sentence))
    if not main or main.is_command or len(found) != 1:
        return None
    date = sentence.tree.subtree(found[0])
    if not _DATE.fullmatch(sentence.text(date)) or date[-1].i - date[0].i >= len(date):
        return None
    if has_any(main.words, NEGATIONS, SCOPE_WORDS, MODALS, _RELATIVE_TO_DATE):
        return None
    if found[0].dep != "mo" or re.match("[PC]", sentence.shape[date[-1].i + 1 :]):
        return None
    tense = _tense(sentence, main)
    rest = [word for word in main.rest if word not in date]
    if list(main.front) == date and main.subject and rest[: len(main.subject)] == main.subject:
        if not rest[len(main.subject) :] or not is_sure_subject(sentence, main.subject):
            return None
        rest = [*main.subject, main.verb, *rest[len(main.subject) :]]
    elif list(main.front) == main.subject and date[0] in main.rest:
        rest = [*main.front, main.verb, *rest]
    else:
        return None
    return [line(sentence.text(rest)), line("Das", tense, sentence.inside(date))] if tense else None


def _tense(sentence: Parsed, main: MainClause) -> str | None:
    """ "War" or "ist" for an event that is complete without its date."""
    has_participle = any(word.tag == "VVPP" for word in main.rest)
    objects = [word for word in main.rest if word.dep == "oa" and sentence.shape[word.i] in "NE"]
    if has_participle and (main.verb.text in ("wurde", "wurden") or main.verb.lemma == "haben"):
        return "war" if objects or main.is_past else None
    if not objects or not main.verb.tag.startswith("VV") or main.verb.lemma == "geben":
        return None
    is_new = any(w.text.startswith("ein") for w in sentence.tree.children(objects[0]))
    # The tagger takes some past forms for the present, so only a day without a year gets "ist".
    has_year = any(re.fullmatch(r"\d{3,4}\.?", word.text) for word in main.words)
    return "war" if main.is_past else "ist" if is_new and not has_year else None


RULE = Construction(
    id="date",
    name=Message("Date", "Datum"),
    level="note",
    rank=10,
    en="A date adds a detail, which is usually fine.",
    de="Der Satz nennt zusätzlich ein Datum. Das ist meistens in Ordnung.",
    pattern=(
        "Seit 2020 hat die Stadt ein Bad.",
        "Die Stadt hat ein Bad.\nDas Bad gibt es seit 2020.",
    ),
    statements=_find,
    rewrite=_rewrite,
    examples={
        "[Im Jahr 1781] entdeckte man den Uranus.": (
            "Man entdeckte den Uranus.\nDas war im Jahr 1781."
        ),
        "[Seit 2020] hat die Stadt ein Bad.": None,
    },
)
