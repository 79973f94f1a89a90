"""From a passive that names who acts to the active. None in doubt."""

import re

from stage_lab.advice.parsed import Parsed, has_any
from stage_lab.advice.rewriting.cases import in_case, phrase_at
from stage_lab.advice.rewriting.stretches import span, stretch
from stage_lab.documents.document import Range
from stage_lab.german.inflection.verbs import Verb, verb_with
from stage_lab.german.lexicon import NEGATIONS, SCOPE_WORDS, words
from stage_lab.german.parse import Word
from stage_lab.german.surface import Words

_AGENTS = {"uns": ("wir", True), "Ihnen": ("Sie", True), "ihm": ("er", False)}
_OBJECTS = {"ich": "mich", "du": "dich", "er": "ihn", "wir": "uns", "ihr": "euch", "das": "das"}
_OBJECTS |= {"sie": "sie", "es": "es"}
# "Von" also names a source: "vom Konto abgebucht". So the noun must be one that acts, unless the
# verb is of the first kind. With the second kind, even an office may be a source.
_MAKING = words(
    "bauen erbauen gründen erfinden entdecken schreiben malen entwickeln erobern wählen leiten "
    "regieren fressen töten ermorden prüfen unterschreiben unterstützen organisieren betreuen "
    "bearbeiten genehmigen bewilligen beraten untersuchen kontrollieren verfassen besiegen"
)
_TAKING = re.compile(
    "(ab|weg|fern|zurück)(?!lehnen|schicken|senden|zahlen).*|ent(?!scheiden|wickeln|decken).*|"
    ".*(trennen|befreien|fordern|verlangen|erwarten|schließen|erheben|ziehen|unterscheiden|kaufen|"
    "leihen|mieten|holen|lösen|stellen|erzählen|berichten|sprechen|reden|sagen|überzeugen|"
    "halten|lernen|erben|stehlen|bekommen|wissen|denken|behaupten|annehmen|verschonen|gebären)"
)
_SAFE_AFTER_ALL = words("ausstellen erstellen bestellen feststellen abholen beschließen")
# With these, the sentence means something else once subject and agent change places.
_BOUND_TO_ORDER = words(
    "alle allen jeder jede jedes jedem viele vielen einige einigen manche manchen "
    "auch aber jedoch als wie seinem seiner seinen"
)
_POLITE = re.compile(r"[a-zäöüß,] (Sie|Ihnen|Ihr(e[mnrs]?)?)\b")
_NEAR = 1000
_MODALS = {"muss": "müssen", "kann": "können", "darf": "dürfen", "soll": "sollen"}
_SINGULARS = {plural: singular for singular, plural in _MODALS.items()}


def active(sentence: Parsed, werden: Word, participle: Word) -> tuple[str, Range] | None:
    """The fix and the stretch that it replaces, for a sentence of one clause."""
    body, verb = sentence.body, verb_with("participle", participle.text)
    match = re.fullmatch("([^VvSKZ,:()-]+)[Vv][^VvSKZ,:()-]+[Vv]{1,2}", sentence.shape_of(body))
    if not match or not verb or has_any(body, NEGATIONS, SCOPE_WORDS, _BOUND_TO_ORDER):
        return None
    front, finite = body[: match.end(1)], body[match.end(1)]
    middle = body[finite.i + 1 : participle.i]
    gaps = {sentence.written[a[1] : b[0]] for a, b in _neighbours(sentence, finite, participle)}
    agent = _agent(sentence, middle, verb)
    if not agent or gaps != {" "} or sentence.words[-1].text == "?":
        return None
    agent_words, doer, is_plural = agent
    if not (verbs := _verbs(finite, werden, participle, verb, is_plural)):
        return None
    heads = [word for word in sentence.tree.children(finite) if word.dep == "sb"]
    patient = sentence.tree.subtree(heads[0]) if len(heads) == 1 else []
    if not patient or not (thing := _object(sentence, patient)):
        return None
    rest = [word for word in middle if word not in agent_words and word not in patient]
    if patient == list(front):
        opening = [doer[0].upper() + doer[1:], verbs[0]]
    elif patient == list(middle[: len(patient)]) and re.fullmatch(
        "x|P.*", sentence.shape_of(front)
    ):
        opening = [stretch(sentence, front) or "", verbs[0], doer]
    else:
        return None
    # Pronouns come first.
    pronouns = [word for word in rest[:1] if word.tag == "PPER" and patient[0].tag != "PPER"]
    early = [word for word in rest[len(pronouns) :] if word.i < agent_words[0].i]
    late = [word for word in rest if word.i > agent_words[0].i]
    pieces = [stretch(sentence, run) if run else "" for run in (pronouns, early, late)]
    if None in pieces or not all(opening):
        return None
    parts = *opening, pieces[0], thing, *pieces[1:], verbs[1]
    text = " ".join(part for part in parts if part)
    start, end = span(sentence, body)
    odd = [c for c in sentence.written[start:end] if not c.isalnum() and c != " "]
    return (text, (start, end)) if all(text.count(c) == odd.count(c) for c in odd) else None


def _neighbours(sentence: Parsed, *words: Word) -> list[tuple[Range, Range]]:
    return [(sentence.places[word.i - 1], sentence.places[word.i]) for word in words]


def _verbs(
    finite: Word, werden: Word, participle: Word, verb: Verb, is_plural: bool
) -> tuple[str, str] | None:
    """The finite verb, and what closes the clause."""
    if finite.text in ("wurde", "wurden") or werden.text == "worden":
        is_past = finite == werden or finite.text in ("ist", "sind")
        return ("haben" if is_plural else "hat", participle.text) if is_past else None
    if finite == werden and finite.text in ("wird", "werden", "wirst"):
        return verb.infinitive if is_plural else verb.present, verb.particle
    modal = _SINGULARS.get(finite.text, finite.text)
    if modal in _MODALS:
        return _MODALS[modal] if is_plural else modal, verb.particle + verb.infinitive
    return None


def _agent(sentence: Parsed, middle: Words, verb: Verb) -> tuple[Words, str, bool] | None:
    """Its words, the subject that they give, and whether that is a plural."""
    found = [word for word in middle[:-1] if word.text in ("von", "vom")]
    whole = verb.particle + verb.infinitive
    if len(found) != 1 or (_TAKING.fullmatch(whole) and whole not in _SAFE_AFTER_ALL):
        return None
    von, first = found[0], sentence.words[found[0].i + 1]
    # In "Skelette von Urmenschen", it may belong to the noun.
    is_sure = von.dep == "sbp" and (whole in _MAKING or von.text == "vom" or first.tag == "ART")
    if sentence.shape[von.i - 1] in "NE" and not is_sure:
        return None
    if first.text in _AGENTS:
        return [von, first], *_AGENTS[first.text]
    phrase = phrase_at(sentence, first.i)
    if not phrase or sentence.tree.subtree(von) != [von, *phrase.words]:
        return None
    # What follows may describe the agent, and "ihr" would come before what it refers to.
    after = sentence.words[phrase.noun.i + 1]
    if first.text.startswith("ihr") or (after.pos == "ADP" and after.text not in ("mit", "per")):
        return None
    if not (phrase.can_act or whole in _MAKING):
        return None
    if von.text == "vom":
        # "Vom" holds the article, which the phrase needs to show its gender.
        article = von._replace(text="dem")
        phrase = phrase._replace(words=[article, *phrase.words], determiner=article)
    elif not phrase.determiner and not phrase.noun.text.endswith("n"):
        return None
    if phrase.noun.tag == "NE" or not (inflected := in_case(phrase, "Dat", "Nom")):
        return None
    forms, is_plural = inflected
    article_text = forms.pop(phrase.words[0]) + " " if von.text == "vom" else ""
    text = stretch(sentence, sentence.words[first.i : phrase.noun.i + 1], forms)
    taken = sentence.words[von.i : phrase.noun.i + 1]
    return (taken, article_text + text, is_plural) if text else None


def _object(sentence: Parsed, subject: Words) -> str | None:
    """The subject in the accusative, as it stands inside a sentence."""
    first = subject[0]
    if subject[-1].i - first.i >= len(subject):
        return None
    if len(subject) == 1 and first.tag in ("NN", "NE"):
        return stretch(sentence, subject)
    if len(subject) == 1 and first.tag in ("PPER", "PDS") and first.dep != "ep":
        if first.text == "Sie" and sentence.words[first.i + 1].text.endswith("n"):
            return "Sie" if _addresses_reader(sentence) else None
        return _OBJECTS.get(first.text.lower()) if first.i == 0 else None
    phrase = phrase_at(sentence, first.i)
    if not phrase or not phrase.determiner:
        return None
    # Only the masculine changes, so other nouns need not be in the list.
    article = phrase.determiner.text
    stays = article.endswith("e") or article.lower() == "das"
    inflected = ({first: article}, False) if stays else in_case(phrase, "Nom", "Acc")
    if not inflected:
        return None
    if re.match("[NE]", sentence.shape_of(subject[len(phrase.words) :])):
        return None
    forms = inflected[0]
    if first.i == 0 and not first.text.startswith("Ihr"):
        forms[first] = forms[first].lower()
    elif first.i == 0 and not _addresses_reader(sentence):
        return None
    return stretch(sentence, subject, forms)


def _addresses_reader(sentence: Parsed) -> bool:
    """At the start, "Sie" may be "sie". A text that uses the polite form elsewhere means that."""
    prose, start = sentence.reading.document.prose, sentence.reading.start
    is_polite = _POLITE.search(prose, max(start - _NEAR, 0), start + _NEAR)
    return bool(is_polite) or has_any(sentence.words, words("uns"))
