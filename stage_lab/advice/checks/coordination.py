"""Main clauses in a row, which may share their subject."""

import itertools
import re

from stage_lab.advice.parsed import Parsed, has_any, line
from stage_lab.advice.rewriting.word_order import MainClause, main_clause
from stage_lab.advice.rule import Construction, Message
from stage_lab.german.lexicon import MODALS, NEGATIONS, SCOPE_WORDS, words
from stage_lab.german.plain_clauses import clauses_of, further_clauses
from stage_lab.german.surface import Words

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
_PERSONS = words("ich du er sie es wir ihr man")
# A clause starts at the last comma or conjunction before its finite verb.
_CLAUSE = re.compile("(,K?|K|^)([^V,]*?V[^V,]*?)(?=$|(?:,K?|K)[^V,K]*V)")


def _rewrite(sentence: Parsed) -> list[str] | None:
    if ":" in sentence.shape:
        return _at_colons(sentence)
    row = _row(sentence)
    links = {link for link, _ in row[1:]}
    # In a longer row, nothing shows how far "oder" reaches.
    if not links or not links <= {"", *_LINKS} or ("oder" in links and len(row) > 2):
        return None
    if has_any(sentence.body, words("entweder weder zwar")):
        return None
    opening, holder = row[0]
    lines = [line(opening, sentence.text(holder.words), end=sentence.stop)]
    for (_, left), (link, right) in itertools.pairwise(row):
        if right.front or holder.is_command:
            following, holder = _as_it_is(sentence, holder, right, link), right
        elif link or right is not row[-1][1]:
            following = _with_subject(sentence, holder, right, link)
        else:
            return None
        if not following or (not right.front and _may_share(sentence, left, right)):
            return None
        lines.append(following)
    return lines


def _row(sentence: Parsed) -> list[tuple[str, MainClause]]:
    """Each main clause with the conjunction before it. Empty if there is anything else."""
    body, row = sentence.body, []
    pieces = list(_CLAUSE.finditer(sentence.shape_of(body)))
    roles = [clause.role for clause in further_clauses(sentence)]
    if roles != ["main"] * (len(pieces) - 1) or sum(len(p[0]) for p in pieces) != len(body):
        return []
    for number, piece in enumerate(pieces):
        clause = main_clause(sentence, body[slice(*piece.span(2))])
        # "Anna liest und Tom und Ali spielen" may be cut at either "und".
        is_open = number and piece[1] == "K" and re.search("V.*K", pieces[number - 1][2])
        if not clause or (is_open and clause.front):
            return []
        row.append((sentence.text(body[slice(*piece.span(1))]).strip(", "), clause))
    return row


def _at_colons(sentence: Parsed) -> list[str] | None:
    """A colon at the end of a line also ends the sentence, so no word has to change."""
    parts = [sentence.words[slice(*part.span())] for part in re.finditer("[^:]+:?", sentence.shape)]
    if len(parts) < 3 or not all("V" in sentence.shape_of(part) for part in parts):
        return None
    return [line(sentence.text(part), end="") for part in parts]


def _stands_apart(sentence: Parsed, left: MainClause, right: MainClause) -> bool:
    """Whether, after a bare comma, the second clause cannot be what the first one reports."""
    if len(right.front) == 1 and has_any(right.front, _LINKING_ADVERBS):
        return True
    if any(_REPORT.search(word.text.lower()) for word in left.words):
        return False
    if any(not clause.subject or list(clause.front) != clause.subject for clause in (left, right)):
        return False
    # A repeated start, as in "Wir helfen Ihnen, wir helfen sofort". "Ich bin sicher, …" reports.
    starts = {sentence.text([*clause.front, clause.verb]).lower() for clause in (left, right)}
    if len(starts) == 1 and left.rest and not left.verb.tag.startswith("VA"):
        return True
    # The parser hangs a reported clause on its verb as an object.
    is_reported = "oc" in (left.verb.dep, right.verb.dep)
    has_object = any(w.dep in ("oa", "pd") and sentence.shape[w.i] in "NE" for w in left.rest)
    return has_object and not (is_reported or has_any(left.words, NEGATIONS))


def _may_share(sentence: Parsed, left: MainClause, right: MainClause) -> bool:
    """Whether words of one clause may hold for the other: "Er wäscht und schält das Obst"."""
    if left.is_command and re.fullmatch("(geh|komm)[et]?", left.verb.text.lower()):
        return False
    if sentence.shape_of(right.rest) in ("", "Z"):
        return "R" in sentence.shape_of(left.rest)
    return not left.rest


def _as_it_is(sentence: Parsed, left: MainClause, right: MainClause, link: str) -> str | None:
    if not link and not _stands_apart(sentence, left, right):
        return None
    if left.is_command:
        # "Rufen Sie an und wir helfen" states a condition.
        same_address = has_any(left.rest[:1], words("sie")) == has_any(right.rest[:1], words("sie"))
        is_whole = link == "denn" or (right.is_command and same_address)
    else:
        is_whole = bool(left.subject and right.subject) and not _lacks_verb(sentence, left, right)
    if not is_whole or (link in ("und", "oder") and _opening_covers_both(sentence, left, right)):
        return None
    return line(link, sentence.text(right.words), end=sentence.stop)


def _opening_covers_both(sentence: Parsed, left: MainClause, right: MainClause) -> bool:
    """As in "Bei Regen fällt das Fest aus und wir bleiben im Saal"."""
    is_phrase = sentence.shape_of(left.front).startswith("P") and list(right.front) == right.subject
    tells_story = left.is_past and has_any(left.front[:1], words("im am in nach"))
    return (is_phrase and not tells_story) or has_any(left.front, SCOPE_WORDS, NEGATIONS)


def _with_subject(sentence: Parsed, left: MainClause, right: MainClause, link: str) -> str | None:
    if right.subject or not left.subject or _lacks_verb(sentence, left, right):
        return None
    if has_any(sentence.words[: right.verb.i], NEGATIONS, SCOPE_WORDS):
        return None
    if _is_plural(left) != _is_plural(right) or has_any(right.rest[:1], _PERSONS - {"es", "sie"}):
        return None
    subject, verb = _repeated(sentence, left), sentence.spell(right.verb)
    rest, front = sentence.text(right.rest), sentence.text(left.front).lower()
    if subject is None:
        return None
    if front in _FRAMES:
        return line(link, front, verb, subject, rest)
    if list(left.front) != left.subject and front not in _LEADING_ON:
        return None
    if sentence.has_unclear_case(left.subject):  # At the start, "Sie" fits both readings.
        return line(subject, verb, rest) if link in ("", "und") else None
    return line(link, subject, verb, rest)


def _repeated(sentence: Parsed, clause: MainClause) -> str | None:
    """The subject again, or a pronoun. "Viele … Und viele …" need not be the same people."""
    subject: Words = clause.subject
    first, letters = subject[0].text.lower(), sentence.shape_of(subject)
    if letters == "R":
        return sentence.inside(subject) if first in _PERSONS else None
    is_definite = _DEFINITE.fullmatch(first) and re.fullmatch("DC?A?[NE]{1,2}", letters)
    if is_definite or re.fullmatch("N?E+", letters):
        return sentence.inside(subject)
    return "sie" if _is_plural(clause) and re.fullmatch("D?A?N", letters) else None


def _is_plural(clause: MainClause) -> bool:
    return bool(re.search("(e[lr]?n|sind|tun)$", clause.verb.text))


def _lacks_verb(sentence: Parsed, left: MainClause, right: MainClause) -> bool:
    """Whether an auxiliary may hold for both clauses, or waits for a verb in the second."""
    has_second_verb = "v" in sentence.shape_of(left.rest)
    if has_any([left.verb], MODALS) and not has_second_verb:
        return True
    may_be_shared = not right.rest or (has_any([left.verb], MODALS) and _is_plural(right))
    return has_second_verb and right.verb.tag.startswith("VV") and not right.front and may_be_shared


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
    statements=lambda sentence: clauses_of(sentence, "main"),
    rewrite=_rewrite,
    is_plain=True,
    examples={
        "Anna kauft das Brot, [Ali kocht die Suppe].": "Anna kauft das Brot.\nAli kocht die Suppe.",
        "Anna hat das Gefühl, [Ali kocht die Suppe].": None,
        "Es gibt ein Problem: [Der Bus fällt aus]: [Die Straße ist gesperrt].": (
            "Es gibt ein Problem:\nDer Bus fällt aus:\nDie Straße ist gesperrt."
        ),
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
        "Wir helfen Ihnen, [wir helfen sofort].": "Wir helfen Ihnen.\nWir helfen sofort.",
        "Ich bin sicher, [ich bin gesund].": None,
        "Tom öffnet die Tür, [holt die Post und liest den Brief].": (
            "Tom öffnet die Tür.\nTom holt die Post.\nUnd Tom liest den Brief."
        ),
        "Die Ärztin sagt: Sie bleiben im Bett [und Sie trinken viel Tee].": (
            "Die Ärztin sagt: Sie bleiben im Bett.\nUnd Sie trinken viel Tee."
        ),
        "Tom kommt ins Zimmer [und fragt]: Wo ist Anna?": (
            "Tom kommt ins Zimmer.\nUnd Tom fragt: Wo ist Anna?"
        ),
        "Das ist verboten: Sie trinken Bier [und Sie fahren Auto].": None,
        "Haben Sie Fragen, [rufen Sie uns an].": None,
        "Sie lebt [und arbeitet in Bonn].": None,
        "Er war Lehrer [und lebte bis 1882.]": "Er war Lehrer.\nUnd er lebte bis 1882.",
        "Sie können anrufen [oder eine E-Mail schreiben].": None,
        "Vielleicht sind Sie krank [und brauchen einen Arzt].": None,
        "Bei Regen fällt das Fest aus [und wir treffen uns im Saal].": None,
        "Geben Sie uns Ihre Nummer [und wir rufen zurück].": None,
        "Entweder Sie zahlen sofort [oder Sie bekommen eine Mahnung].": None,
        "Er wäscht [und schneidet das Gemüse].": None,
        "Haben Sie Fragen [oder brauchen Sie Hilfe]?": None,
        "Der Sprecher sagte, [der Zug sei pünktlich gewesen].": None,
    },
)
