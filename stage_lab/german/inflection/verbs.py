"""Which verb a form belongs to. The tagger's lemmas and tenses are too often wrong for a fix."""

import functools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stage_lab.german.lexicon import rows, words

Part = Literal["infinitive", "present", "past", "subjunctive", "participle"]
# These part from some verbs and not from others. The list has those from which they do not.
_EITHER_WAY = words("um durch wieder unter über")
PARTICLES = _EITHER_WAY | words(
    "ab an auf aus bei ein mit nach vor weg zu zurück zusammen her hin los fest fort statt "
    "teil frei fern hoch weiter vorbei voran voraus heraus herein herum herunter herauf "
    "hervor heran hinaus hinein hinzu hinunter hinauf raus rein runter dar dazu dabei daran "
    "davon entgegen gegenüber bereit bevor bekannt kennen kaputt schief leid weh übrig nieder "
    "zurecht auseinander wahr heim davor hinab herab hinüber herbei empor"
)
_IRREGULAR = dict.fromkeys(("bin", "bist", "sind", "seid"), "sein")
# What a past must end in to take these endings. "Lasst" is not "las" with "-st".
_STEM_ENDS = {"n": "e$", "st": "[^sß]$", "et": "[dt]$"}
_BORROWED = re.compile(r"(\w{3,}ier)(en|t|te)")


class Verb(NamedTuple):
    """The forms are those after "er", and lack the separable `particle`."""

    infinitive: str
    present: str
    past: str
    subjunctive: str
    participles: tuple[str, ...]
    particle: str = ""


class Past(NamedTuple):
    """`ending` is "", "st", "n" or "t". `participle` is whole, with the particle."""

    verb: Verb
    ending: str
    participle: str


@functools.cache
def _index() -> dict[Part, dict[str, Verb]]:
    verbs = [Verb(a, b, c, d, tuple(e.split())) for a, b, c, d, e in rows("inflection/verbs.tsv")]
    # Later rows win, and "geboten" is more often of "bieten" than of "gebieten".
    verbs.sort(key=lambda verb: not re.match("ge(?!währen|statten)", verb.infinitive))
    # Folding also finds the Swiss "liess".
    return {
        "infinitive": {verb.infinitive.casefold(): verb for verb in verbs},
        "present": {verb.present.casefold(): verb for verb in verbs},
        "past": {verb.past.casefold(): verb for verb in verbs},
        "subjunctive": {verb.subjunctive.casefold(): verb for verb in verbs},
        "participle": {form.casefold(): verb for verb in verbs for form in verb.participles},
    }


def _divisions(form: str) -> Iterator[tuple[str, str]]:
    yield "", form
    cuts = range(len(form) - 2, 1, -1)
    yield from ((form[:cut], form[cut:]) for cut in cuts if form[:cut] in PARTICLES)


@functools.lru_cache(maxsize=2**14)
def verb_with(part: Part, form: str) -> Verb | None:
    """The verb that has this form as that principal part."""
    for particle, rest in _divisions(form.lower()):
        if verb := _index()[part].get(rest.casefold()):
            return verb._replace(particle=particle)
    if match := _BORROWED.fullmatch(form.lower()):
        stem = match[1]
        forms = {"infinitive": "en", "present": "t", "participle": "t", "past": "te"}
        if forms.get(part) == match[2]:
            return Verb(f"{stem}en", f"{stem}t", f"{stem}te", f"{stem}te", (f"{stem}t",))
    return None


@functools.lru_cache(maxsize=2**14)
def as_past(form: str) -> Past | None:
    """The reading of a form as a simple past, if it has one."""
    form = form.lower()
    for written in ("", "n", "en", "st", "est", "t", "et"):
        stem = form.removesuffix(written)
        is_weak = stem.endswith("te")
        if not form.endswith(written) or not re.search(_STEM_ENDS.get(written, ""), stem):
            continue
        verb = verb_with("past", stem) or (_by_participle(stem) if is_weak else None)
        if verb:
            fitting = [p for p in verb.participles if p.endswith("t") == is_weak]
            same = [p for p in fitting if p.endswith(stem[-5:-1])]
            if fitting:
                return Past(verb, written.lstrip("e"), verb.particle + (same or fitting)[0])
    return None


def _by_participle(past: str) -> Verb | None:
    """A verb with two pasts has a participle for each: "sandte" and "gesandt"."""
    for particle, rest in _divisions(past[:-1]):
        for form in (f"ge{rest}", rest):
            verb = _index()["participle"].get(form.casefold())
            if verb and len(verb.participles) > 1 and verb.infinitive[0] == rest[0]:
                return verb._replace(particle=particle)
    return None


@functools.lru_cache(maxsize=2**14)
def as_present(form: str) -> Verb | None:
    """The verb of a form that can be a present indicative."""
    form = _IRREGULAR.get(form.lower(), form.lower())
    stems = [form.removesuffix(end) for end in ("e", "t", "et", "st", "est") if form.endswith(end)]
    readings: list[tuple[Part, str]] = [("present", form), ("infinitive", form)]
    readings += [("infinitive", stem + ending) for stem in stems for ending in ("en", "n")]
    if form.endswith("st"):  # "kannst", "gibst", "wirst"
        readings += [("present", form[:-2] + ending) for ending in ("", "t", "d")]
    return next(filter(None, (verb_with(*reading) for reading in readings)), None)


def divide(form: str) -> tuple[str, str] | None:
    """A finite verb and its particle, which may be empty: "ausfällt" gives "fällt … aus"."""
    past = as_past(form)
    if not (verb := as_present(form) or (past and past.verb) or as_past_subjunctive(form)):
        return None
    # "Umfahren" has both readings, and the list may lack a verb with "über" that never parts.
    if verb.infinitive.startswith(("um", "durch")) or verb.particle in ("über", "unter"):
        return None
    return form.removeprefix(verb.particle), verb.particle


def as_past_subjunctive(form: str) -> Verb | None:
    """The verb of a form such as "käme" or "hättest", which can be no indicative."""
    verb = verb_with("subjunctive", re.sub("(?<=e)(n|st|t)$", "", form.lower()))
    return verb if verb and not as_past(form) and not as_present(form) else None
