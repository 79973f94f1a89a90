"""Telling the passive from the future and from "werden" as a full verb."""

import re
from collections.abc import Iterator

from stage_lab.german.analysis import Analysis
from stage_lab.german.clauses import Clause
from stage_lab.german.inflection.verbs import verb_with
from stage_lab.german.lexicon import NEGATIONS, words
from stage_lab.german.parse import Word

_WERDEN = words(
    "werde wirst wird werden werdet wurde wurdest wurden wurdet worden würde würdest würden würdet"
)
# After "werden" these are adjectives, or infinitives that have no passive.
_NEVER_PASSIVE = words(
    "bekannt berühmt beliebt verrückt verliebt erwachsen betrunken bewusst kompliziert vertraut "
    "angespannt bekommen gefallen geschehen entfallen verfallen verlaufen geraten "
    "gewesen geworden worden"
)
_ACCUSATIVES = words("mich dich ihn sich")
_LIKE_PARTICIPLE = re.compile(r"\w*ge\w{3,}t")
# With these, "ist zu" says what can be done, and needs nobody who does it.
_POSSIBLE = NEGATIONS | words("leicht schwer einfach gut schlecht")
_PERCEIVING = re.compile("(finden|sehen|hören|treffen|kennen|erreichen|spüren|haben|empfehlen)$")


def passives(sentence: Analysis) -> Iterator[tuple[Word, Word]]:
    """Each form of "werden" that makes a passive, with its participle."""
    for word in sentence.words:
        if word.text.lower() in _WERDEN and sentence.is_small(word):
            candidates = _candidates(sentence, sentence.clause_of(word), word)
            if found := next((w for w in candidates if _is_passive(sentence, word, w)), None):
                yield word, found


def duties(sentence: Analysis) -> Iterator[Clause]:
    """Each clause that says with "ist … einzureichen" what must be done, and not who must."""
    for clause in sentence.clauses if any(map(sentence.has_zu, sentence.words)) else ():
        if clause.verb.text.lower() in ("ist", "sind") and clause.cluster:
            verb = clause.cluster[-1]
            is_possible = any(word.text.lower() in _POSSIBLE for word in clause.words)
            # Not so in "Es ist ratsam zu warten".
            is_predicate = sentence.has_zu(verb) and (verb.dep, verb.head) == ("oc", clause.verb.i)
            is_predicate = is_predicate and all(w.text.lower() != "es" for w in clause.words)
            if is_predicate and not is_possible and not _PERCEIVING.search(verb.text):
                yield clause


def _candidates(sentence: Analysis, clause: Clause, werden: Word) -> Iterator[Word]:
    """Where the participle would stand: before "werden", or at the end of its clause."""
    before = [word for word in clause.words if word < werden and word.text != "zu"]
    if werden not in clause.finite or clause.is_verb_last or sentence.shape_of(before[-1:]) == "v":
        yield from before[-1:]
    if werden in clause.finite and not clause.is_verb_last:
        # The tagger takes many a participle for an adjective.
        ends = re.finditer("[vV]|.(?![^,K-])", sentence.shape_of(clause.rest))
        yield from (clause.rest[end.start()] for end in ends)
        yield from sentence.dependents(werden, "oc", "pd")


def _is_passive(sentence: Analysis, werden: Word, word: Word) -> bool:
    text = word.text.lower()
    if text in _NEVER_PASSIVE or not sentence.is_small(word):
        return False
    following = [w for w in sentence.words[word.i + 1 : word.i + 2] if w != werden]
    if any(w.text in ("haben", "sein", "werden", "worden", "bleiben") for w in following):
        return False
    if sentence.shape_of(following) == "J":  # "Du wirst bestimmt gesund."
        return False
    if not verb_with("participle", text):
        may_be_verb = word.tag[0] == "V" or word.dep == "oc"
        is_like = may_be_verb and bool(_LIKE_PARTICIPLE.fullmatch(text))
        return (word.tag == "VVPP" or is_like) and not verb_with("infinitive", text)
    if not verb_with("infinitive", text) or werden.text.lower().startswith(("wurde", "worden")):
        return True
    if word.i < werden.i and werden.tag == "VAINF":
        return True
    # "Wir werden Sie beraten" has an object, and "Sie werden beraten" has none.
    part = sentence.clause_of(werden).words
    has_object = any(w.dep == "oa" or w.text in _ACCUSATIVES for w in part if w.i < word.i)
    pronouns = sum(w.text.lower() in ("ich", "du", "er", "sie", "wir") for w in part)
    return not (has_object or pronouns > 1 or text in ("erhalten", "erfahren", "enthalten"))
