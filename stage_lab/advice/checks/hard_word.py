"""Official, foreign and rare words, unless the text explains them."""

import functools
import re
import tomllib
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import NamedTuple

from stage_lab.advice.rule import Fault, Message, Rule
from stage_lab.advice.vocabulary.compounds import parts
from stage_lab.advice.vocabulary.habits import in_own_spelling, is_explained
from stage_lab.advice.vocabulary.rarity import has_known_end, is_foreign, is_rare
from stage_lab.advice.vocabulary.word_list import look_up
from stage_lab.advice.vocabulary.wording import LETTER, Wording, capitalised, wording
from stage_lab.german.lexicon import ADJECTIVE_ENDINGS

_AUXILIARIES = ("haben", "sein", "werden")
_RARE = Message(
    "This word is rare; use a better known one, or explain it.",
    "Das Wort ist selten. Nehmen Sie ein bekanntes Wort. Oder erklären Sie das Wort.",
)


class _Plain(NamedTuple):
    """`form` can take the hard word's place, where that is a word of this `kind`."""

    hint: str
    form: str | None = None
    kind: str = ""


_Table = dict[str, list[tuple[tuple[str, ...], _Plain]]]
"""By its first word: a hard phrase's words, and what to say for it."""


def _find(text: Wording) -> Iterator[Fault]:
    sentence, done = text.sentence, 0
    tables = _own(tuple(sentence.settings.replacements.items())), _official()
    for index, run in enumerate(text.runs):
        if run.start() < done:
            continue
        key = run[0].lower()
        if found := [(t, *hit) for t in tables if key in t for hit in _listed(text, index, t)]:
            table, done, plain = found[0]
            is_own = table is tables[0]
            if is_own or not (run[0][0].isupper() and is_explained(sentence, run[0])):
                yield _with_plain_word(text, run.start(), done, plain, is_own)
        elif len(key) > 3 and (fault := _unlisted(text, run)) and not is_explained(sentence, key):
            yield fault


def _unlisted(text: Wording, run: re.Match[str]) -> Fault | None:
    word = run[0]
    if _is_official(word, text.sentence.settings.max_letters):
        return Fault((text.range(*run.span()),))
    if not (is_rare(word) and _is_ordinary_word(text, run)):
        return None
    marks, is_hard = (text.range(*run.span()),), is_foreign(word) or _is_opaque_noun(text, run)
    return Fault(marks) if is_hard else Fault(marks, level="note", message=_RARE)


@functools.lru_cache(maxsize=2**14)
def _is_official(word: str, limit: int) -> bool:
    """A compound is as hard as its parts, with or without hyphens."""
    found = parts(word, limit) if len(word) > limit or not look_up(word).frequency else ()
    pieces = {form for part in (word, *found) for form in (part, part.removesuffix("s"))}
    is_listed = len(found) > 1 and any(piece.lower() in _official() for piece in pieces)
    return is_listed or any(look_up(piece).is_official for piece in pieces)


def _is_opaque_noun(text: Wording, run: re.Match[str]) -> bool:
    """Its parts give no clue, and its article shows that it is no name."""
    is_noun = run[0].istitle() and look_up(run[0]).is_noun
    return is_noun and text.has_article(run.start()) and not has_known_end(run[0])


def _is_ordinary_word(text: Wording, run: re.Match[str]) -> bool:
    """No name, abbreviation or piece of a word."""
    word, entry, tag = run[0], look_up(run[0]), text.word(run.start()).tag
    signs_of_a_noun = entry.is_noun + is_foreign(word) + (tag != "NE")
    is_name = "E" in entry.kinds or (word[0].isupper() and signs_of_a_noun < 2)
    is_piece = re.match(r"\. *\w", text.after(run.end())) or text.is_joined(*run.span())
    return word[1:].islower() and not (is_name or is_piece)


def _listed(text: Wording, index: int, table: _Table) -> Iterator[tuple[int, _Plain]]:
    """Where each listed phrase that starts at this run ends."""
    first = text.runs[index]
    for words, plain in table[first[0].lower()]:
        runs = text.runs[index : index + len(words)]
        if tuple(run[0] for run in runs[1:]) != words[1:]:
            continue
        # "Komplex" is not "komplex", nor "ableben" "Ableben".
        is_same_case = first[0][0].isupper() == words[0][0].isupper() or first[0].isupper()
        if is_same_case or re.search(r"(?:^|:)\W*\Z", text.before(first.start())):
            yield runs[-1].end(), plain


def _with_plain_word(text: Wording, start: int, end: int, plain: _Plain, is_own: bool) -> Fault:
    hint = plain.hint.replace("·", "")
    message = Message(
        f"This word is hard; try “{hint}”.", f"Das Wort ist schwer. Leichter ist: „{hint}“."
    )
    fix = plain.form if _fits(text, start, end, plain) else None
    if fix and not is_own:
        fix = in_own_spelling(text.sentence, fix)
    if fix and text.text[start].isupper() and fix.split()[0].islower():
        fix = capitalised(fix) if text.opens_sentence(start) or plain.kind != "noun" else fix
    return Fault((text.range(start, end),), fix, message=message)


def _fits(text: Wording, start: int, end: int, plain: _Plain) -> bool:
    word, hard, sentence = text.word(start), text.text[start:end], text.sentence
    if not plain.form or text.is_joined(start, end) or (hard.isupper() and plain.kind != "noun"):
        return False
    if plain.kind == "verb":
        # "Benötigt" may be "braucht" or "gebraucht".
        may_be_participle = hard.endswith("t") and (
            word.tag != "VVFIN" or any(other.lemma in _AUXILIARIES for other in sentence.words)
        )
        return word.tag.startswith("VV") and not may_be_participle
    if plain.kind == "noun":
        genders = look_up(hard).genders, look_up(re.split(r"\W", plain.form)[-1]).genders
        differ = all(genders) and genders[0].isdisjoint(genders[1])
        return not (differ and text.has_article(start))
    return True


@functools.cache
def _official() -> _Table:
    data = files("stage_lab.advice.vocabulary").joinpath("hard_words.toml").read_text("utf-8")
    lists = tomllib.loads(data)
    forms = _forms(lists["hints"] | lists["verbs"], exact=False) | _forms(lists["same_place"])
    for hard, plain in lists["adjectives"].items():
        forms |= {hard + end: _Plain(plain, plain + end) for end in ("", *ADJECTIVE_ENDINGS)}
    for hard, plain in lists["verbs"].items():
        pairs = zip(_present(hard), _present(plain), strict=True)
        forms |= {old: _Plain(plain, new, "verb") for old, new in pairs}
    return _table(forms)


@functools.lru_cache(maxsize=8)
def _own(replacements: tuple[tuple[str, str], ...]) -> _Table:
    return _table(_forms(dict(replacements)))


def _forms(plain_words: Mapping[str, str], exact: bool = True) -> dict[str, _Plain]:
    """Each word in any form. Only the very form that is listed gets a fix."""
    forms: dict[str, _Plain] = {}
    for hard, plain in plain_words.items():
        stems = [hard]
        if hard.islower() and hard.endswith(("en", "ln", "rn")):
            stems += _present(hard)
        forms |= {
            stem + end: _Plain(plain)
            for stem in stems
            for end in ("", "n", "s", *ADJECTIVE_ENDINGS)
        }
    if exact:
        for hard, plain in plain_words.items():
            forms[hard] = _Plain(plain, plain, "noun" if hard[:1].isupper() else "")
    return forms


def _present(verb: str) -> tuple[str, str, str]:
    """Of a regular verb: with "wir", "er" and "ich"."""
    stem = verb.removesuffix("n").removesuffix("e")
    return verb, stem + ("et" if stem.endswith(("d", "t")) else "t"), stem + "e"


def _table(forms: dict[str, _Plain]) -> _Table:
    table: _Table = {}
    for hard in sorted(forms, key=len, reverse=True):
        if words := tuple(re.findall(f"{LETTER}+", hard)):
            table.setdefault(words[0].lower(), []).append((words, forms[hard]))
    return table


RULE = Rule(
    id="hard_word",
    name=Message("Hard word", "Schweres Wort"),
    level="consider",
    en="This word is hard; use a plain one, or explain it.",
    de="Das Wort ist schwer. Nehmen Sie ein leichtes Wort. Oder erklären Sie das Wort.",
    pattern=("Wir machen einen Workshop.", "Wir machen eine Arbeits-Gruppe."),
    about_words=True,
    find=lambda sentence: _find(wording(sentence)),
    examples={
        "Sie [benötigen] [lediglich] ein [Lichtbild].": "Sie brauchen nur ein Foto.",
        "[Zudem] fehlen die [erforderlichen] Papiere.": "Außerdem fehlen die nötigen Papiere.",
        "Der Pass wird [benötigt].": None,
        "Sie sind zur [Mitwirkung] verpflichtet.": None,
        "Ihre Anmeldung ist [verbindlich].": None,
        "Die [Subsidiarität] ist wichtig.": None,
    },
    traps=(
        "Wir wollen Inklusion. Inklusion bedeutet: Alle gehören dazu.",
        "Frau Kowalczyk aus Wanne-Eickel kauft eine Gießkanne.",
        "Die Kinder telefonieren im Gartenhäuschen.",
    ),
)
