"""Dividing a verb that moves from the end of its clause: "ausfällt" gives "fällt … aus"."""

import re

from stage_lab.german.lexicon import words

PARTICLES = sorted(
    words(
        "ab an auf aus bei ein mit nach vor weg zu zurück zusammen her hin los fest fort statt "
        "teil frei fern hoch weiter vorbei voran voraus heraus herein herum herunter herauf "
        "hervor heran hinaus hinein hinzu hinunter hinauf raus rein runter dar dazu dabei daran "
        "davon entgegen gegenüber bereit bevor bekannt kennen kaputt schief leid weh übrig nieder "
        "zurecht auseinander"
    ),
    key=len,
    reverse=True,
)
_UNSTRESSED = re.compile("(be|ge|er|ver|zer|ent|emp|miss)[a-zäöüß]{3,}")
# "Um", "über", "unter", "durch" and "wieder" go either way, so only these verbs are known.
_WITH_UM = re.compile("um(zieh|zog|steig|stieg|meld|tausch|bau|fall|fäll|kipp|dreh|rühr)[a-z]*")
_NEVER_DIVIDED = re.compile(
    "(arbeit|antwort|heirat|herrsch|hinder|hink|beiß|beicht|beinhalt|einig|angel|anker|reinig|"
    "zuck|teil|festig|darf|unterstütz|untersuch|unterschreib|unterscheid|unterricht|überweis|"
    "überleb|überprüf|übern[aei]|überzeug|überrasch|übertr[aäu]|wiederhol)(mm|hm|g)?e?(s?t)?e?n?"
)
_ONSET = "(sch[lmnrw]?|s[pt]r?|pf[lr]?|[bfgkp][lr]|[dt]r|[gk]n|qu|zw|[bdfghjklmnprstwz])?"
_ONE_SYLLABLE = re.compile(f"{_ONSET}[aeiouäöü]{{1,2}}[^aeiouäöü]*(e[lr]|ig)?e?(s?t)?e?(n|st)?")
_INFINITIVES = {
    **{"ist": "sein", "sind": "sein", "hat": "haben", "wird": "werden", "gibt": "geben"},
    **{"kann": "können", "muss": "müssen", "weiß": "wissen"},
}


def divide(verb: str) -> tuple[str, str] | None:
    """The verb and its particle, which may be empty. None in doubt."""
    if not verb.isalpha():
        return None
    if _NEVER_DIVIDED.fullmatch(verb):
        return verb, ""
    if _WITH_UM.fullmatch(verb):
        return verb[2:], "um"
    particles = [particle for particle in PARTICLES if verb.startswith(particle)]
    for particle in particles:
        rest = verb.removeprefix(particle)
        if len(rest) > 2 and (_is_simple(rest) or _NEVER_DIVIDED.fullmatch(rest)):
            return rest, particle
    is_borrowed = re.search("ier(e|s?t|en|ten?)$", verb) and not verb.startswith(("um", "durch"))
    return (verb, "") if not particles and (_is_simple(verb) or is_borrowed) else None


def infinitive(verb: str, lemma: str) -> str | None:
    """Of a verb in the present. The lemma counts only where the form bears it out."""
    if verb in _INFINITIVES:
        return _INFINITIVES[verb]
    stem = re.sub("e?n$", "", lemma)
    return lemma if stem != lemma and verb in (lemma, f"{stem}t", f"{stem}et") else None


def _is_simple(verb: str) -> bool:
    return bool(_ONE_SYLLABLE.fullmatch(verb) or _UNSTRESSED.fullmatch(verb))
