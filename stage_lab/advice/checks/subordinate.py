"""A subordinate clause: a reason, a concession, a condition, a purpose or reported speech."""

import re
from typing import NamedTuple

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.rewriting.questions import can_be_asked
from stage_lab.advice.rewriting.word_order import (
    MainClause,
    after_adverb,
    as_main_clause,
    main_clause,
    opening_phrase,
    refers_to_others,
    verb_first,
)
from stage_lab.advice.rule import Construction, Message
from stage_lab.german.inflection.verbs import as_present
from stage_lab.german.lexicon import MODALS, NEGATIONS, SCOPE_WORDS, words
from stage_lab.german.plain_clauses import clauses_of, opens_with_should
from stage_lab.german.surface import Words

_ADVERBS = {
    "weil": "Deshalb",
    "da": "Deshalb",
    "obwohl": "Trotzdem",
    "wenn": "Dann",
    "falls": "Dann",
}
# These point to the other clause, or make "wenn" mean something else than a condition.
_POINTERS = words("deshalb deswegen darum daher dann so trotzdem dennoch dafür dazu daran davon")
_PARTICLES = words("auch aber also doch jedoch schon überhaupt je jemals nämlich hingegen dagegen")
_REPORTING = words(
    "sagen erklären berichten schreiben betonen erzählen meinen glauben denken finden vermuten "
    "wissen hoffen herausfinden feststellen merken"
)
# With these nobody speaks, so "ich" and "Sie" stay who they are after the colon.
_SHOWING = words("bedeuten heißen zeigen beachten")
_JUDGEMENT = re.compile(
    "es ((?:ist|war) (?:sehr |ganz )?(?:gut|schön|toll|prima|schade|traurig|ärgerlich|erfreulich))"
)
_JOY = re.compile("(ich|wir) (freuen?) ((?:mich|uns)(?: sehr)?)")
_PERSONAL = re.compile(
    "ich|du|wir|mir|mich|dir|dich|uns|euch|Sie|Ihnen|(mein|dein|unser|Ihr)(e[mnrs]?)?"
)


class _Parts(NamedTuple):
    main: MainClause
    conjunction: str
    clause: Words
    leads: bool


def _rewrite(sentence: Parsed) -> list[str] | None:
    if opens_with_should(sentence, sentence.words):
        return _should(sentence)
    parts = _parts(sentence)
    if parts is None:
        return None
    # "Weil es so kalt ist" leans on the other clause.
    if has_any(parts.clause, words("so")):
        return None
    if parts.leads:
        return _clause_first(sentence, parts)
    # "Nicht …, weil" and "nur …, wenn" are about the link itself, which a cut would lose.
    if has_any(parts.main.words, NEGATIONS, SCOPE_WORDS, _POINTERS):
        return None
    if parts.conjunction in ("weil", "da"):
        reason = as_main_clause(sentence, parts.clause)
        if not reason or not parts.main.rest or has_any(parts.clause, words("nämlich aber")):
            return None
        return [line(sentence.text(parts.main.words)), line("Denn", reason)]
    if parts.conjunction == "damit":
        return _purpose(sentence, parts)
    if parts.conjunction == "dass":
        return _judged(sentence, parts) or _reported(sentence, parts)
    return _clause_first(sentence, parts)


def _parts(sentence: Parsed) -> _Parts | None:
    body, shape = sentence.body, sentence.shape_of(sentence.body)
    if shape.count(",") != 1 or "(" in shape:
        return None
    first, second = body[: shape.index(",")], body[shape.index(",") + 1 :]
    leads = shape.startswith("S")
    clause, rest = (first, second) if leads else (second, first)
    if leads and rest[0].text in ("dann", "so"):
        rest = rest[1:]
    main = main_clause(sentence, rest)
    if not main or sentence.shape[clause[0].i] != "S" or (leads and main.front):
        return None
    # With two verbs in the main clause, nothing tells which of them the other clause is about.
    if re.search("[Vv]K", sentence.shape_of(rest)):
        return None
    return _Parts(main, clause[0].text.lower(), clause[1:], leads)


def _clause_first(sentence: Parsed, parts: _Parts) -> list[str] | None:
    """ "Es regnet. Trotzdem …", or a condition as a question: "Sie ziehen um? Dann …"."""
    main, adverb = parts.main, _ADVERBS.get(parts.conjunction)
    first = as_main_clause(sentence, parts.clause)
    second = sentence.text(main.words) if parts.leads else after_adverb(sentence, main)
    if not (adverb and first and second) or has_any(main.words, words(adverb.lower())):
        return None
    # A pronoun must not come a sentence before its noun.
    has_noun = re.search("[NE]", sentence.shape_of(main.subject if parts.leads else main.words))
    if has_noun and refers_to_others(parts.clause):
        return None
    if adverb == "Dann" and not _is_condition(parts):
        return None
    end = "?" if adverb == "Dann" else "."
    return [line(first, end=end), line(adverb, second, end=sentence.stop)]


def _should(sentence: Parsed) -> list[str] | None:
    """ "Sollten Sie umziehen, …". After "Sie", the infinitive is also the finite form."""
    body = sentence.body
    match = re.fullmatch("VR([^,:KV]*[vV]),x?(V[^,:]*)", sentence.shape_of(body))
    if not match or body[1].text != "Sie":
        return None
    clause, main = body[2 : match.end(1)], main_clause(sentence, body[match.start(2) :])
    lead = sentence.text(body[match.end(1) + 1 : match.start(2)])
    if not main or lead not in ("", "dann", "so") or not can_be_asked("falls", clause):
        return None
    if clause[-1].text == "sein":
        asked: str | None = f"sind {sentence.text(clause[:-1])}".strip()
    else:
        asked = verb_first(sentence, clause) if clause[-1].text.endswith("n") else None
    if not asked or has_any(clause, _PARTICLES) or has_any(main.words, words("dann")):
        return None
    then = line("Dann", sentence.text(main.words), end=sentence.stop)
    return [line("Sie", asked, end="?"), then]


def _judged(sentence: Parsed, parts: _Parts) -> list[str] | None:
    """ "Es ist gut, dass …" takes its clause for a fact. "Es ist wichtig, dass …" does not."""
    opinion = sentence.text(parts.main.words).lower()
    fact = as_main_clause(sentence, parts.clause)
    if fact and (judgement := _JUDGEMENT.fullmatch(opinion)):
        return [line(fact), line("Das", judgement[1], end=sentence.stop)]
    if fact and (joy := _JOY.fullmatch(opinion)):
        return [line(fact), line("Darüber", joy[2], joy[1], joy[3], end=sentence.stop)]
    return None


def _is_condition(parts: _Parts) -> bool:
    main = parts.main
    is_past = main.is_past or "Tense=Past" in parts.clause[-1].morph
    if is_past or has_any(parts.clause, _PARTICLES):
        return False
    if not can_be_asked(parts.conjunction, parts.clause):
        return False
    # In "Es ist schön, wenn …" and "Man sagt …, wenn" the clause is what the sentence is about.
    if parts.leads:
        return not (main.verb.lemma == "sein" and has_any(main.subject, words("es")))
    is_personal = main.is_command or has_any(main.subject, words("ich du wir sie"))
    return is_personal and not has_any(main.rest, _PARTICLES, words("es immer"))


def _purpose(sentence: Parsed, parts: _Parts) -> list[str] | None:
    opening, verb = opening_phrase(sentence, parts.clause), parts.clause[-1]
    known = as_present(verb.text)
    plain = known and known.particle + known.infinitive
    if not opening or not plain or parts.main.is_past or refers_to_others(opening[0]):
        return None
    # Of oneself it would be "wollen".
    if has_any(opening[0], words("man ich du wir")):
        return None
    # "Damit" after "müssen" names a need, not somebody's wish.
    if has_any([parts.main.verb], MODALS) or parts.main.verb.lemma == "brauchen":
        return None
    modal = "sollen" if verb.text in (plain, "sind") else "soll"
    aim = sentence.text(opening[0]), modal, sentence.text(opening[1][:-1]), plain
    return [line(sentence.text(parts.main.words)), line("Denn", *aim)]


def _reported(sentence: Parsed, parts: _Parts) -> list[str] | None:
    main = parts.main
    verbs = [word for word in main.words if sentence.shape[word.i] in "Vv"]
    verb, said = verbs[-1].lemma.lower(), as_main_clause(sentence, parts.clause)
    if not said or has_any(verbs, MODALS) or has_any(main.rest, words("es")):
        return None
    if "Z" in sentence.shape_of(main.rest) or (verb == "finden" and len(main.words) > 3):
        return None
    shifts = refers_to_others(parts.clause) or any(
        _PERSONAL.fullmatch(w.text) for w in parts.clause
    )
    speaks_self = has_any(main.subject, words("ich wir"))
    if verb in _SHOWING or (verb in _REPORTING and (speaks_self or not shifts)):
        return [line(sentence.text(main.words), end=":"), line(said)]
    return None


RULE = Construction(
    id="subordinate",
    name=Message("Subordinate clause", "Nebensatz"),
    level="split",
    rank=1,
    en="This sentence has a subordinate clause; make it a sentence of its own.",
    de="Der Satz hat einen Nebensatz. Machen Sie daraus einen eigenen Satz.",
    pattern=(
        "Sie bekommen Geld, wenn Sie wenig verdienen.",
        "Sie verdienen wenig?\nDann bekommen Sie Geld.",
    ),
    statements=lambda sentence: clauses_of(sentence, "subordinate"),
    rewrite=_rewrite,
    is_plain=True,
    examples={
        "Es ist gut, [dass Sie viel schlafen].": "Sie schlafen viel.\nDas ist gut.",
        "Wir freuen uns, [dass Sie mitmachen].": "Sie machen mit.\nDarüber freuen wir uns.",
        "Es ist wichtig, [dass Sie viel trinken].": None,
        "[Sollten Sie umziehen], sagen Sie uns Bescheid.": (
            "Sie ziehen um?\nDann sagen Sie uns Bescheid."
        ),
        "[Sollten Sie krank sein], dann rufen Sie an.": "Sie sind krank?\nDann rufen Sie an.",
        "[Wenn Sie sterben], bekommt Ihr Kind eine Rente.": None,
        "[Wenn der Kurs endet], bekommen Sie ein Zeugnis.": None,
        "[Wenn es dunkel wird], gehen die Lampen an.": None,
        "Bitte anrufen, [wenn Sie krank sind].": None,
        "Die Geräte helfen, [weil iPhones Texte vorlesen].": None,
        "iPads sind teuer, [weil sie neu sind].": "iPads sind teuer.\nDenn sie sind neu.",
        "[Wenn Sie am Kurs teilnehmen], bekommen Sie ein Zeugnis.": (
            "Sie nehmen am Kurs teil?\nDann bekommen Sie ein Zeugnis."
        ),
        "Rufen Sie uns an, [wenn Sie Fragen haben].": "Sie haben Fragen?\nDann rufen Sie uns an.",
        "[Wenn Sie Helfer*innen brauchen],\nfragen Sie im Rat·haus.": (
            "Sie brauchen Helfer*innen?\nDann fragen Sie im Rat·haus."
        ),
        "Die Straße ist gesperrt, [weil dort ein Unfall passiert ist].": (
            "Die Straße ist gesperrt.\nDenn dort ist ein Unfall passiert."
        ),
        "Das Spiel findet statt, [obwohl es schneit].": (
            "Es schneit.\nTrotzdem findet das Spiel statt."
        ),
        "Nehmen Sie die Tabletten, [damit das Fieber sinkt].": (
            "Nehmen Sie die Tabletten.\nDenn das Fieber soll sinken."
        ),
        "Das bedeutet, [dass Sie nichts bezahlen müssen].": (
            "Das bedeutet:\nSie müssen nichts bezahlen."
        ),
        "Nur [wenn Sie angemeldet sind], dürfen Sie wählen.": None,
        "Sie bekommen das Geld nur, [wenn Sie einen Antrag stellen].": None,
        "[Wenn ich reich wäre], würde ich ein Haus kaufen.": None,
        "[Wenn Sie möchten], helfen wir Ihnen.": None,
        "Wir schließen nicht, [weil wir Urlaub machen].": None,
        "[Weil er krank ist], bleibt Tom zu Hause.": None,
        "Die Ärztin sagt, [dass ich krank bin].": None,
        "Er bezweifelt, [dass der Plan gut ist].": None,
        "[Wer krank ist], bleibt zu Hause.": None,
    },
)
