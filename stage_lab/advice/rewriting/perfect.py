"""From the simple past to the perfect. Each function gives None in doubt."""

import re

from stage_lab.advice.parsed import Parsed, has_any
from stage_lab.advice.rewriting.splitting import LONGEST
from stage_lab.advice.rewriting.stretches import cased_like, span, stretch
from stage_lab.advice.rewriting.word_order import is_simple
from stage_lab.documents.document import Range
from stage_lab.german.clauses import Clause
from stage_lab.german.inflection.verbs import PARTICLES, as_past, as_present
from stage_lab.german.lexicon import QUOTES, SUBJUNCTIVES, words
from stage_lab.german.parse import Word

_FORMS = {
    "haben": {"ich": "habe", "": "hat", "st": "hast", "n": "haben", "t": "habt"},
    "sein": {"ich": "bin", "": "ist", "st": "bist", "n": "sind", "t": "seid"},
}
# No open list gives the auxiliary reliably. These take "sein", with any separable particle too.
_WITH_SEIN = words(
    "gehen kommen fahren fallen fliegen fliehen fließen laufen reisen rennen springen steigen "
    "sinken sterben wachsen wandern bleiben werden geschehen gelingen misslingen passieren "
    "folgen erfolgen begegnen entstehen erscheinen verschwinden scheitern landen flüchten "
    "klettern kriechen rutschen schleichen schwimmen reiten gleiten eilen marschieren segeln "
    "gelangen geraten dringen weichen platzen explodieren erkranken ertrinken verhungern "
    "verdursten versinken versterben verunglücken entkommen entfallen entgehen zerfallen "
    "verfallen vergehen verlaufen verreisen erwachen strömen stolpern schreiten "
    "aufstehen aufwachen einschlafen auftreten eintreten austreten beitreten zurücktreten "
    "antreten eintreffen umziehen einziehen ausziehen wegziehen ausbrechen aufbrechen "
    "zusammenbrechen zurückkehren heimkehren umkehren auftauchen abstürzen einstürzen ausscheiden"
)
# Without an object, a verb may tell of a movement or a change, and take "sein". These do not.
_WITH_HABEN = words(
    "erzählen erklären erlauben erwarten erkennen erfahren erinnern erwidern ergänzen erläutern "
    "verstehen versuchen versprechen verlangen verlieren verdienen vertrauen verzichten vermuten "
    "verbieten verkünden verhandeln versichern verweisen verfügen entscheiden entsprechen "
    "anfangen aufhören anrufen aussehen aufpassen zuhören zustimmen teilnehmen stattfinden "
    "mitteilen mitmachen nachdenken nachfragen zunehmen abnehmen angehören hinweisen aufgeben "
    "abstimmen einkaufen zuschauen zusehen ausreichen vorliegen existieren regieren studieren "
    "funktionieren reagieren protestieren demonstrieren telefonieren diskutieren informieren "
    "sagen sprechen reden fragen antworten rufen schreien denken glauben meinen wissen hoffen "
    "bitten danken berichten betonen behaupten beschließen schreiben lesen lernen singen spielen "
    "lachen weinen schlafen träumen essen trinken sehen schauen hören fühlen merken bemerken "
    "leben wohnen arbeiten warten liegen stehen sitzen helfen kämpfen suchen finden geben nehmen "
    "machen tun zeigen bauen brauchen benutzen nennen heißen gehören gelten dienen herrschen "
    "beginnen enden dauern bestehen fehlen gefallen gewinnen heiraten leiden sorgen zittern regnen "
    "betragen beobachten wünschen raten grüßen stimmen feiern bezahlen zahlen kosten setzen halten"
)
_NO_PERFECT = words("scheinen stammen pflegen drohen vermögen lauten erschrecken hängen")
_MOVING = words("ziehen treten brechen stoßen schießen treiben stürzen stürmen rasen rollen jagen")
_REFLEXIVES = words("sich mich dich uns euch")


def perfect(sentence: Parsed, verbs: list[Word]) -> tuple[str, Range] | None:
    """The fix, and the stretch that it replaces. All verbs of a sentence change, or none does."""
    clauses = [clause for clause in sentence.clauses if clause.verb in verbs]
    others = (c.verb for c in sentence.clauses if c.finite and c.verb not in verbs)
    if len(clauses) < len(verbs) or any(map(_may_be_past, others)):
        return None
    # In "Wenn er zahlte, wäre alles gut", the same form is a subjunctive.
    if any(c.role != "main" for c in clauses) and has_any(sentence.words, SUBJUNCTIVES):
        return None
    new: dict[Word, str] = {}
    for clause in clauses:
        if len(sentence.words) > LONGEST or not (forms := _forms(sentence, clause)):
            return None
        new |= forms
    changed = sentence.words[min(new).i : max(new).i + 1]
    last, (start, end) = changed[-1], span(sentence, changed)
    # The full stop after a year is part of its word, and must stay at the end.
    has_stop = last == sentence.words[-1] and last.text.endswith(".")
    if has_stop and not re.fullmatch(r"\d{4}\.", last.text):
        return None
    text = stretch(sentence, changed, new)
    if text and has_stop:
        text, end = text.replace(f"{last.text} ", f"{last.text[:-1]} "), end - 1
    return (text, (start, end)) if text else None


def _may_be_past(verb: Word) -> bool:
    looks_past = "Tense=Past" in verb.morph or verb.text.endswith(("te", "ten"))
    return looks_past and verb.tag[:2] not in ("VA", "VM") and not as_present(verb.text)


def _forms(sentence: Parsed, clause: Clause) -> dict[Word, str] | None:
    """The auxiliary in the place of the verb, and the participle at the end of the clause."""
    verb, last, past = clause.verb, clause.words[-1], as_past(clause.verb.text)
    has_subject = sentence.dependents(clause.first.verb, "sb", "ep")
    if not (past and has_subject and is_simple(sentence, clause) and _ends(sentence, clause)):
        return None
    particles = sorted({*clause.cluster, *sentence.dependents(verb, "svp")})
    # A word that may be a particle or not has two meanings: "ging weiter", "kam wieder".
    if particles != ([last] if last.text in PARTICLES else []):
        return None
    if particles if clause.is_verb_last else past.verb.particle:
        return None
    particle = last.text if particles else past.verb.particle
    if not (auxiliary := _auxiliary(sentence, clause, past.verb.infinitive, particle)):
        return None
    finite = _FORMS[auxiliary][past.ending or ("ich" if clause.has_ich else "")]
    if clause.is_verb_last:
        return {verb: f"{past.participle} {finite}"}
    new = {last: last.text, verb: cased_like(verb, finite)}
    return new | {last: new[last] + ("" if particles else " ") + past.participle}


def _ends(sentence: Parsed, clause: Clause) -> bool:
    """Whether it surely ends with its last word, so that the participle can follow that."""
    start, end = clause.verb.i, clause.words[-1].i + 1
    inner = sentence.words[start:end]
    if clause.tail or not set(inner) <= set(clause.words):
        return False
    if sum(word.text in QUOTES for word in sentence.words[:end]) % 2 and not clause.is_verb_last:
        return False
    # Two verbs may share an object, and the tagger may have missed a second one after "und".
    shares = re.search("VKV[^,.:]", sentence.shape[max(start - 2, 0) : start + 4])
    if shares or re.search("K([^DNEPC]|$)", sentence.shape[start:end]):
        return False
    # A list after a colon, or words in brackets or after a dash, may be the clause's own.
    return not re.match("V|[(-].|:[^V]+$", sentence.shape[end:])


def _auxiliary(sentence: Parsed, clause: Clause, base: str, particle: str) -> str | None:
    objects = sentence.dependents(clause.verb, "oa")
    is_reflexive = any(word.text == "sich" for word in clause.rest)
    if base in _NO_PERFECT:
        return None
    if particle + base in _WITH_SEIN or base in _WITH_SEIN:
        # With an object they take "haben". The tree misses many, so any free phrase may be one.
        subject = clause.subject if clause.front or clause.is_verb_last else ()
        others = sentence.shape_of([word for word in clause.middle if word not in subject])
        may_have_object = objects or re.match("[xJ]*(D?A*[NE]|R)", others)
        is_sure = base in ("gehen", "kommen", "werden", "bleiben", "sterben")
        return "sein" if not is_reflexive and (is_sure or not may_have_object) else None
    is_reflexive = is_reflexive or any(word.text in _REFLEXIVES for word in objects)
    is_sure = (
        is_reflexive or particle + base in _WITH_HABEN or bool(objects and base not in _MOVING)
    )
    return "haben" if is_sure else None
