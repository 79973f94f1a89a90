"""Which verb a form belongs to. The tagger's lemmas and tenses are too often wrong for a fix."""

import functools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stage_lab.german.inflection.lists import rows
from stage_lab.german.verb_forms import PARTICLES

Part = Literal["infinitive", "present", "past", "subjunctive", "participle"]
_PARTICLES = (*PARTICLES, "um", "durch", "wieder", "unter", "über", "wahr", "heim", "davor")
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
    verbs = [Verb(a, b, c, d, tuple(e.split())) for a, b, c, d, e in rows("verbs.tsv")]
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
    if form.startswith(_PARTICLES):
        yield from ((p, form[len(p) :]) for p in _PARTICLES if form.startswith(p))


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


def is_present(form: str) -> bool:
    """Whether the form can be a present indicative."""
    stem = re.sub("(e|e?t|e?st)$", "", form.lower())
    infinitives = (form, f"{stem}en") if stem != form.lower() else (form,)
    return bool(verb_with("present", form)) or any(verb_with("infinitive", f) for f in infinitives)


def as_past_subjunctive(form: str) -> Verb | None:
    """The verb of a form such as "käme" or "hättest", which can be no indicative."""
    verb = verb_with("subjunctive", re.sub("(?<=e)(n|st|t)$", "", form.lower()))
    return verb if verb and not as_past(form) and not is_present(form) else None
