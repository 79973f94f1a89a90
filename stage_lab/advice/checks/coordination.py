"""Main clauses in a row, which may share their subject."""

import itertools
import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.rewriting.word_order import simple_clauses
from stage_lab.advice.rule import Construction, Message
from stage_lab.german.clauses import Clause
from stage_lab.german.lexicon import MODALS, NEGATIONS, PERSONS, SCOPE_WORDS, words

_LINKS = words("und oder aber denn doch")
# After a bare comma, only these show that the second clause is not what the first one reports.
_LINKING_ADVERBS = words("deshalb darum daher deswegen trotzdem danach außerdem dadurch")
# The first hold for both clauses and are repeated. The others only lead on from the last sentence.
_FRAMES = words("morgen heute gestern dort hier")
_LEADING_ON = words(
    "jetzt früher damals dann danach später deshalb darum daher deswegen außerdem schließlich"
)
_DEFINITE = re.compile("der|die|das|dies(e|er|es)|(mein|dein|sein|ihr|unser)e?")
_REPORT = re.compile(
    "sag|mein|glaub|denk|gedank|gefühl|angst|hoff|eindruck|ansicht|idee|sorge|verdacht"
)


def _rewrite(sentence: Parsed) -> list[str] | None:
    row = simple_clauses(sentence)
    links = {sentence.text(clause.link) for clause in row[1:]}
    # In a longer row, nothing shows how far "oder" reaches.
    if not links or not links <= {"", *_LINKS} or ("oder" in links and len(row) > 2):
        return None
    if any(c.role != "main" for c in row) or has_any(sentence.body, words("entweder weder zwar")):
        return None
    lines = [sentence.text(row[0].whole)]
    for left, right in itertools.pairwise(row):
        # "Anna liest und Tom und Ali spielen" may be cut at either "und".
        is_open = right.front and "K" in sentence.shape_of([*left.rest, *right.front])
        if is_open and sentence.shape[right.whole[0].i - 1] != ",":
            return None
        if right.front or left.is_command:
            following = _as_it_is(sentence, left.first, right)
        elif right.link or not (right == row[-1] or _may_report(left)):
            following = _with_subject(sentence, right)
        else:
            return None
        if not following or (not right.front and _may_share(sentence, left, right)):
            return None
        lines.append(following)
    stop = sentence.stop if row[0].is_command else "."
    return [*(line(text, end=stop) for text in lines[:-1]), line(lines[-1], end=sentence.stop)]


def _is_sure(sentence: Parsed) -> bool:
    """Whether only a full stop comes between two whole main clauses that share nothing."""
    row = simple_clauses(sentence)
    if len(row) != 2 or not row[1].link or not all(clause.rest for clause in row):
        return False
    (left, right), reading = row, sentence.reading
    # What a colon above announces may hold only for both together.
    if reading.document.prose[max(reading.start - 9, 0) : reading.start].rstrip().endswith(":"):
        return False
    if _may_report(left) or left.verb.dep != "ROOT":
        return False
    if right.link[0].text in ("und", "oder"):
        # What the first says of time, place or likelihood may hold for both, and so may its object.
        reaches = has_any(left.words, NEGATIONS, SCOPE_WORDS) or left.verb.lemma == right.verb.lemma
        if reaches or not (left.is_command or left.front == left.subject):
            return False
    if left.is_command:
        return all([word.text for word in clause.middle[:1]] == ["Sie"] for clause in row)
    return bool(right.front and right.subject)


def _may_report(clause: Clause) -> bool:
    return any(_REPORT.search(word.text.lower()) for word in clause.words)


def _stands_apart(sentence: Parsed, left: Clause, right: Clause) -> bool:
    """Whether, after a bare comma, the second clause cannot be what the first one reports."""
    if len(right.front) == 1 and has_any(right.front, _LINKING_ADVERBS):
        return True
    if _may_report(left):
        return False
    if any(not clause.subject or clause.front != clause.subject for clause in (left, right)):
        return False
    # The parser hangs a reported clause on its verb as an object.
    is_reported = "oc" in (left.verb.dep, right.verb.dep)
    has_object = any(w.dep in ("oa", "pd") and sentence.shape[w.i] in "NE" for w in left.rest)
    return has_object and not (is_reported or has_any(left.words, NEGATIONS))


def _may_share(sentence: Parsed, left: Clause, right: Clause) -> bool:
    """Whether words of one clause may hold for the other: "Er wäscht und schält das Obst"."""
    if left.is_command and re.fullmatch("(geh|komm)[et]?", left.verb.text.lower()):
        return False
    if sentence.shape_of(right.rest) in ("", "Z"):
        return "R" in sentence.shape_of(left.rest)
    return not left.rest


def _as_it_is(sentence: Parsed, left: Clause, right: Clause) -> str | None:
    link = sentence.text(right.link)
    if not link and not _stands_apart(sentence, left, right):
        return None
    if left.is_command:
        # "Rufen Sie an und wir helfen" states a condition.
        same_address = has_any(left.rest[:1], words("sie")) == has_any(right.rest[:1], words("sie"))
        is_whole = link == "denn" or (right.is_command and same_address)
    else:
        is_whole = bool(left.subject and right.subject) and not _lacks_verb(left, right)
    if not is_whole or (link in ("und", "oder") and _opening_covers_both(sentence, left, right)):
        return None
    return sentence.text(right.whole)


def _opening_covers_both(sentence: Parsed, left: Clause, right: Clause) -> bool:
    """As in "Bei Regen fällt das Fest aus und wir bleiben im Saal"."""
    is_frame = sentence.shape_of(left.front).startswith("P") or has_any(
        left.front, _FRAMES | {"da"}
    )
    tells_story = left.is_past and has_any(left.front[:1], words("im am in nach da"))
    covers = is_frame and not tells_story and right.front == right.subject
    return covers or has_any(left.front, SCOPE_WORDS, NEGATIONS)


def _with_subject(sentence: Parsed, right: Clause) -> str | None:
    left, link = right.first, sentence.text(right.link)
    if left == right or not left.subject or _lacks_verb(left, right):
        return None
    if has_any(sentence.words[: right.verb.i], NEGATIONS, SCOPE_WORDS):
        return None
    if left.is_plural != right.is_plural or has_any(right.rest[:1], PERSONS - {"es", "sie"}):
        return None
    subject, front = _repeated(sentence, left), sentence.text(left.front).lower()
    verb, rest = sentence.spell(right.verb), sentence.text(right.rest)
    # A subject after "und" and its verb is an object, unless a place or a time opens the sentence.
    if subject is None or (right.subject and left.front != left.subject):
        return None
    if front in _FRAMES:
        return line(link, front, verb, subject, rest, end="")
    if left.front != left.subject and front not in _LEADING_ON:
        return None
    if sentence.has_unclear_case(left.subject):  # At the start, "Sie" fits both readings.
        return line(subject, verb, rest, end="") if link in ("", "und") else None
    return line(link, subject, verb, rest, end="")


def _repeated(sentence: Parsed, clause: Clause) -> str | None:
    """The subject again, or a pronoun. "Viele … Und viele …" need not be the same people."""
    subject = clause.subject
    first, letters = subject[0].text.lower(), sentence.shape_of(subject)
    if letters == "R":
        return sentence.inside(subject) if first in PERSONS else None
    is_definite = _DEFINITE.fullmatch(first) and re.fullmatch("DC?A?[NE]{1,2}", letters)
    if is_definite or re.fullmatch("N?E+", letters):
        return sentence.inside(subject)
    return "sie" if clause.is_plural and re.fullmatch("D?A?N", letters) else None


def _lacks_verb(left: Clause, right: Clause) -> bool:
    """Whether an auxiliary may hold for both clauses, or waits for a verb in the second."""
    if not left.cluster:
        is_repeated = bool(right.cluster) and left.verb.lemma == right.verb.lemma
        return is_repeated or has_any(left.finite, MODALS)
    may_be_shared = not right.rest or (has_any(left.finite, MODALS) and right.is_plural)
    is_full_verb = right.verb.tag.startswith("VV") and left.cluster[0].tag != "PTKVZ"
    return is_full_verb and may_be_shared and (not right.front or not right.rest)


RULE = Construction(
    id="clauses",
    name=Message("Joined sentences", "Verbundene Sätze"),
    level="split",
    rank=4,
    en="Several sentences are joined here; give each its own full stop.",
    de="Hier sind mehrere Sätze verbunden. Schreiben Sie jeden Satz einzeln.",
    pattern=(
        "Sie können anrufen oder uns schreiben.",
        "Sie können anrufen.\nOder Sie können uns schreiben.",
    ),
    statements=lambda sentence: sentence.further("main"),
    rewrite=_rewrite,
    is_sure=_is_sure,
    is_plain=True,
    examples={
        "Anna kauft das Brot, [Ali kocht die Suppe].": "Anna kauft das Brot.\nAli kocht die Suppe.",
        "Anna hat das Gefühl, [Ali kocht die Suppe].": None,
        "Es gibt ein Problem: [Der Bus fällt aus]: [Die Straße ist gesperrt].": None,
        "Das Herz schlägt schneller [und der Blut-Druck steigt].": (
            "Das Herz schlägt schneller.\nUnd der Blut-Druck steigt."
        ),
        "Die Ärztin untersucht Sie [und schreibt ein Rezept].": (
            "Die Ärztin untersucht Sie.\nUnd die Ärztin schreibt ein Rezept."
        ),
        "Viele Menschen haben Husten [und bleiben zu Hause].": (
            "Viele Menschen haben Husten.\nUnd sie bleiben zu Hause."
        ),
        "Sie sind stark [und haben kurze Beine].": "Sie sind stark.\nSie haben kurze Beine.",
        "Geh zum Arzt [und lass dich untersuchen]!": "Geh zum Arzt!\nUnd lass dich untersuchen!",
        "Der Zug hatte Verspätung, [deshalb kamen viele zu spät].": (
            "Der Zug hatte Verspätung.\nDeshalb kamen viele zu spät."
        ),
        "Das Gras wächst [und blüht].": "Das Gras wächst.\nUnd das Gras blüht.",
        "Wir helfen Ihnen, [wir helfen sofort].": None,
        "Ich bin sicher, [ich bin gesund].": None,
        "Tom öffnet die Tür, [holt die Post und liest den Brief].": (
            "Tom öffnet die Tür.\nTom holt die Post.\nUnd Tom liest den Brief."
        ),
        "Die Ärztin sagt: Sie bleiben im Bett [und Sie trinken viel Tee].": None,
        "Tom kommt ins Zimmer [und fragt]: Wo ist Anna?": None,
        "Das ist verboten: Sie trinken Bier [und Sie fahren Auto].": None,
        "Wir trinken Tee [und essen Torte].": "Wir trinken Tee.\nUnd wir essen Torte.",
        "Sie lebt [und arbeitet in Bonn].": None,
        "Er war Lehrer [und lebte bis 1882.]": "Er war Lehrer.\nUnd er lebte bis 1882.",
        "Sie können anrufen [oder eine E-Mail schreiben].": None,
        "Vielleicht sind Sie krank [und brauchen einen Arzt].": None,
        "Bei Regen fällt das Fest aus [und wir treffen uns im Saal].": None,
        "Morgen hat das Bad zu [und die Sauna bleibt kalt].": None,
        "Geben Sie uns Ihre Nummer [und wir rufen zurück].": None,
        "Entweder Sie zahlen sofort [oder Sie bekommen eine Mahnung].": None,
        "Er wäscht [und schneidet das Gemüse].": None,
        "Haben Sie Fragen [oder brauchen Sie Hilfe]?": None,
        "Der Sprecher sagte, [der Zug sei pünktlich gewesen].": None,
    },
    traps=("Haben Sie Fragen, rufen Sie uns an.", "Wir kaufen Brot und frischen Käse."),
)
