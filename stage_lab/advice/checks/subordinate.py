"""A subordinate clause: a reason, a concession, a condition or reported speech."""

import dataclasses
import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.rewriting import word_order
from stage_lab.advice.rewriting.questions import can_be_asked
from stage_lab.advice.rewriting.word_order import as_main_clause, refers_to_others, verb_first
from stage_lab.advice.rule import Construction, Message
from stage_lab.german.clauses import Clause
from stage_lab.german.lexicon import MODALS, NEGATIONS, SCOPE_WORDS, words

_ADVERBS = {"weil": "Deshalb", "da": "Deshalb", "obwohl": "Trotzdem"}
_ADVERBS |= dict.fromkeys(("wenn", "falls", ""), "Dann")
# These point to the other clause, or make "wenn" mean something else than a condition.
_POINTERS = words("deshalb deswegen darum daher dann so trotzdem dennoch dafür dazu daran davon")
_PARTICLES = words("auch aber also doch jedoch schon überhaupt je jemals nämlich hingegen dagegen")
_REPORTING = words(
    "sagen erklären berichten schreiben betonen erzählen meinen glauben denken finden vermuten "
    "wissen hoffen herausfinden feststellen merken"
)
# With these nobody speaks, so "ich" and "Sie" stay who they are after the colon.
_SHOWING = words("bedeuten heißen zeigen beachten")
_PERSONAL = re.compile(
    "ich|du|wir|mir|mich|dir|dich|uns|euch|Sie|Ihnen|(mein|dein|unser|Ihr)(e[mnrs]?)?"
)


def _rewrite(sentence: Parsed) -> list[str] | None:
    row = word_order.simple_clauses(sentence)
    if sorted(clause.role for clause in row) != ["main", "subordinate"] or row[1].link:
        return None
    main, clause = sorted(row, key=lambda clause: clause.role)
    conjunction = sentence.text(clause.opener).lower()
    # "Weil es so kalt ist" leans on the other clause.
    if has_any(clause.words, words("so")) or row[0].words[-1].i > row[1].words[0].i:
        return None
    if clause == row[0]:
        is_plain = sentence.text(main.front) in ("", "dann", "so") and not clause.link
        return _clause_first(sentence, main, clause) if is_plain else None
    # "Nicht …, weil" and "nur …, wenn" are about the link itself, which a cut would lose.
    if has_any(main.words, NEGATIONS, SCOPE_WORDS, _POINTERS):
        return None
    if conjunction in ("weil", "da"):
        reason = as_main_clause(sentence, clause)
        if not reason or not main.rest or has_any(clause.words, words("nämlich aber")):
            return None
        return [line(sentence.text(main.whole)), line("Denn", reason)]
    if conjunction == "dass":
        return _reported(sentence, main, clause)
    return None if main.link else _clause_first(sentence, main, clause)


def _clause_first(sentence: Parsed, main: Clause, clause: Clause) -> list[str] | None:
    """ "Es regnet. Trotzdem …", or a condition as a question: "Sie ziehen um? Dann …"."""
    adverb, leads = _ADVERBS.get(sentence.text(clause.opener).lower()), clause.verb < main.verb
    first = as_main_clause(sentence, clause) if clause.opener else _asked(sentence, clause)
    second = (
        sentence.text([main.verb, *main.rest]) if leads else word_order.after_adverb(sentence, main)
    )
    if not (adverb and first and second) or has_any(main.rest, words(adverb.lower())):
        return None
    # A pronoun must not come a sentence before its noun.
    has_noun = re.search("[NE]", sentence.shape_of(main.subject if leads else main.words))
    if has_noun and refers_to_others(clause.words):
        return None
    if adverb == "Dann" and not _is_condition(main, clause):
        return None
    end = "?" if adverb == "Dann" else "."
    return [line(first, end=end), line(adverb, second, end=sentence.stop)]


def _asked(sentence: Parsed, clause: Clause) -> str | None:
    """A condition without "wenn" has the order of a question, but may be a command."""
    has_sie = sentence.text(clause.middle[:1]) == "Sie"
    if not clause.verb.text.startswith("Sollte"):
        return None if has_sie and clause.verb.tag[1] not in "AM" else sentence.text(clause.words)
    # After "Sie", the infinitive is also the finite form.
    plain = dataclasses.replace(clause, finite=clause.cluster[-1:], cluster=clause.cluster[:-1])
    return verb_first(sentence, plain, clause.middle[:1]) if has_sie and plain.finite else None


def _is_condition(main: Clause, clause: Clause) -> bool:
    is_past = main.is_past or (clause.is_past and not clause.verb.text.startswith("Sollte"))
    if is_past or has_any(clause.words, _PARTICLES) or not can_be_asked(clause, main):
        return False
    # In "Es ist schön, wenn …" and "Man sagt …, wenn" the clause is what the sentence is about.
    if clause.verb < main.verb:
        return not (main.verb.lemma == "sein" and has_any(main.subject, words("es")))
    is_personal = main.is_command or has_any(main.subject, words("ich du wir sie"))
    return is_personal and not has_any(main.rest, _PARTICLES, words("es immer"))


def _reported(sentence: Parsed, main: Clause, clause: Clause) -> list[str] | None:
    verb, said = (main.cluster or main.finite)[-1].lemma.lower(), as_main_clause(sentence, clause)
    if not said or has_any(main.finite, MODALS) or has_any(main.rest, words("es")):
        return None
    if re.search("[Zz]", sentence.shape_of(main.rest)) or (verb == "finden" and main.rest[1:]):
        return None
    shifts = refers_to_others(clause.words) or any(_PERSONAL.fullmatch(w.text) for w in clause.rest)
    speaks_self = has_any(main.subject, words("ich wir"))
    if verb in _SHOWING or (verb in _REPORTING and (speaks_self or not shifts)):
        return [line(sentence.text(main.whole), end=":"), line(said)]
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
    statements=lambda sentence: sentence.further("subordinate"),
    rewrite=_rewrite,
    is_plain=True,
    examples={
        "Es ist gut, [dass Sie viel schlafen].": None,
        "Wir freuen uns, [dass Sie mitmachen].": None,
        "Es ist wichtig, [dass Sie viel trinken].": None,
        "[Sollten Sie umziehen], sagen Sie uns Bescheid.": (
            "Sie ziehen um?\nDann sagen Sie uns Bescheid."
        ),
        "[Sollten Sie krank sein], dann rufen Sie an.": "Sie sind krank?\nDann rufen Sie an.",
        "[Haben Sie Husten], bleiben Sie daheim.": "Haben Sie Husten?\nDann bleiben Sie daheim.",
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
        "Nehmen Sie die Tabletten, [damit das Fieber sinkt].": None,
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
