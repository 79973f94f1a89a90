"""From the simple past to the perfect. Each function gives None in doubt."""

import re

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rewriting.stretches import cased_like, span, stretch
from stage_lab.documents.document import Range
from stage_lab.german.inflection.verbs import Past, verb_with
from stage_lab.german.lexicon import words
from stage_lab.german.parse import Word
from stage_lab.german.surface import Words
from stage_lab.german.verb_groups import SUBORDINATORS, dependents, has_ich, segment, subject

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
# Without an object these take either, by their meaning.
_WITH_EITHER = words(
    "ziehen treten brechen reißen stoßen schießen schlagen biegen treiben schmelzen frieren "
    "trocknen heilen rollen stürzen stürmen starten tauchen kehren rücken kippen jagen rasen "
    "tanzen rudern scheiden siedeln schwinden reifen altern hüpfen flattern schweben prallen "
    "schlüpfen pilgern kreisen wehen sickern quellen bersten gedeihen genesen glücken kentern "
    "stranden spazieren irren schrumpfen schwellen wechseln weichen rinnen sausen radeln"
)
# Without an object, a verb with a prefix or a particle often tells of a change. These do not.
_WITH_HABEN = words(
    "erzählen erklären erlauben erwarten erkennen erfahren erinnern erwidern ergänzen erläutern "
    "verstehen versuchen versprechen verlangen verlieren verdienen vertrauen verzichten vermuten "
    "verbieten verkünden verhandeln versichern verweisen verfügen entscheiden entsprechen "
    "anfangen aufhören anrufen aussehen aufpassen zuhören zustimmen teilnehmen stattfinden "
    "mitteilen mitmachen nachdenken nachfragen zunehmen abnehmen angehören hinweisen aufgeben "
    "abstimmen einkaufen zuschauen zusehen ausreichen vorliegen existieren regieren studieren "
    "funktionieren reagieren protestieren demonstrieren telefonieren diskutieren informieren"
)
_CHANGE = re.compile("(er|ver|zer|ent|durch|um|über|unter|wider).*|.*ieren")
_NO_PERFECT = words("scheinen stammen pflegen drohen vermögen lauten erschrecken hängen")
_SAYING = re.compile("sagte|fragte|rief|sprach|antwortete|dachte|schrie")
_CONJUNCTIONS = words("als wie bis da daß dass seit während")
_SHARING = re.compile("VKV[^,.:]")
_REFLEXIVES = words("sich mich dich uns euch")


def _auxiliary(sentence: Parsed, verb: Word, base: str, particle: str) -> str | None:
    whole = particle + base
    objects = dependents(sentence, verb, "oa")
    objects += [word for word in dependents(sentence, verb, "da", "mo") if word.text == "sich"]
    if base in _NO_PERFECT:
        return None
    if whole in _WITH_SEIN or base in _WITH_SEIN:
        is_reflexive = any(word.text == "sich" for word in segment(sentence, verb))
        is_sure = base in ("gehen", "kommen", "werden", "bleiben", "sterben") and not is_reflexive
        return "sein" if is_sure or not (objects or is_reflexive) else None
    if any(word.text in _REFLEXIVES for word in objects):
        return "haben"
    if base in _WITH_EITHER:
        return None
    is_sure = bool(objects) or whole in _WITH_HABEN or not (particle or _CHANGE.fullmatch(base))
    return "haben" if is_sure else None


def _opens_clause(sentence: Parsed, start: int) -> bool:
    """Whether a clause of its own starts here, and not the rest of an earlier one."""
    part = segment(sentence, sentence.words[start])
    letters = sentence.shape_of(part)
    if part[0].tag.startswith(SUBORDINATORS) or (part[1:] and part[1].tag.startswith("PREL")):
        return bool(re.search("[Vv]", letters))
    if part[-1].tag == "VVIZU" or letters.endswith("zv"):
        return "K" not in letters
    return bool(re.match("K?(x|R|D?A*[NE]+)?V", letters))


def _clause_end(sentence: Parsed, verb: Word) -> Words | None:
    """The words from the verb to the end of its clause."""
    part = [word for word in segment(sentence, verb) if word.i >= verb.i]
    for word in part[1:-1]:
        if word.tag == "KON" and "V" in sentence.shape_of(part[word.i - verb.i :]):
            if not re.match("KR?V", sentence.shape[word.i :]):
                return None
            return part[: word.i - verb.i]
    # After a clause in commas, the first one may go on: "Er gab dem Mann, der dort stand, Geld."
    for match in re.compile("[,:()-]").finditer(sentence.shape, part[-1].i):
        if match[0] == ":" or match.end() >= len(sentence.body):
            is_list = match[0] == ":" and "V" not in sentence.shape[match.end() :]
            is_list = is_list and not _SAYING.match(verb.text)
            return None if is_list and match.end() < len(sentence.body) else part
        if match[0] != "," or not _opens_clause(sentence, match.end()):
            return None
    return part


def perfect(sentence: Parsed, verb: Word, past: Past) -> tuple[str, Range] | None:
    """The fix, and the stretch that it replaces."""
    part = segment(sentence, verb)
    clause = _clause_end(sentence, verb)
    if (
        not clause
        or not subject(sentence, verb)
        or re.search("[Vvz]", sentence.shape_of(clause[1:]))
    ):
        return None
    if sum(word.text in '"„“”»«' for word in clause) % 2:
        return None
    # Two verbs may share an object, or two subjects a verb: "Wir prüften und zahlten die Miete."
    if any(_SHARING.match(sentence.shape, start) for start in (verb.i - 2, verb.i)):
        return None
    if re.search("Kx?R", sentence.shape_of(clause)):
        return None
    before = part[: verb.i - part[0].i]
    is_last = any(word.tag.startswith(SUBORDINATORS) for word in before)
    is_question = sentence.words[-1].text == "?" and part[0].i == 0
    is_last, before = (False, []) if is_question else (is_last, before)
    if is_last != bool(verb.dep == "rc" or dependents(sentence, verb, "cp") or _asks(before)):
        return None
    if (is_last and clause[1:]) or sentence.shape_of(before).endswith("v"):
        return None
    if not is_last and (past.verb.particle or not _is_second(sentence, verb, before, clause)):
        return None
    particles = [word for word in clause if word.tag == "PTKVZ" or word.dep == "svp"]
    if sorted({*particles, *dependents(sentence, verb, "svp")}) not in ([], [clause[-1]]):
        return None
    last = clause[-1]
    may_be_particle = last.text.islower() and last != verb and not particles
    if may_be_particle and verb_with("infinitive", last.text + past.verb.infinitive):
        return None  # "Ging weiter" and "kam wieder" have two meanings.
    particle = particles[0].text if particles else past.verb.particle
    auxiliary = _auxiliary(sentence, verb, past.verb.infinitive, particle)
    if not auxiliary:
        return None
    finite = _FORMS[auxiliary][past.ending or ("ich" if has_ich(sentence, verb) else "")]
    new = {verb: f"{past.participle} {finite}" if is_last else cased_like(verb, finite)}
    if particles:
        new[last] = particle + past.participle
    if (text := stretch(sentence, clause, new)) is None:
        return None
    start, end = span(sentence, clause)
    if text.endswith(".") and last == sentence.words[-1]:
        # The full stop after a year is part of its word, and must stay at the end.
        if not re.search(r"\d{4}\.$", text):
            return None
        text, end = text[:-1], end - 1
    return text if is_last or particles else f"{text} {past.participle}", (start, end)


def _is_second(sentence: Parsed, verb: Word, before: Words, clause: Words) -> bool:
    """Whether the verb cannot be the end of a subordinate clause, as in "als er kam und ging"."""
    conjunct = verb
    while conjunct.dep in ("cj", "cd"):
        conjunct = sentence.words[conjunct.head]
    if clause[1:]:
        return True
    if conjunct.dep == "rc" or dependents(sentence, conjunct, "cp"):
        return False
    front = re.fullmatch("(.*V.*K|K)?x?(R|D?[AC]*[NE]+)?x?", sentence.shape_of(before))
    return bool(front) and not any(word.text.lower() in _CONJUNCTIONS for word in before)


def _asks(words: Words) -> bool:
    return any(word.tag.startswith("PW") for word in words[:1])
