"""The one analysis of a sentence into clauses.

A clause needs a verb and a visible border: a mark, a conjunction or a relative pronoun. So a stray
verb tag or a wrong attachment does not make one. The tree only says where words without a verb
belong, and what the subject is.
"""

import itertools
import re
from functools import cached_property

from stage_lab.german.clauses import Clause, Role
from stage_lab.german.inflection.verbs import as_past, as_present
from stage_lab.german.lexicon import OPENERS, PERSONS, QUOTES, words
from stage_lab.german.parse import Word, is_verb
from stage_lab.german.surface import Surface, Words

_RELATIVE_PRONOUNS = words("der die das dem den denen dessen deren welche welcher welches welchem")
# Their "zu" is part of one predicate: "Das ist leicht zu lesen."
_TAKE_ZU = words("sein haben brauchen scheinen geben bleiben bekommen")
_ALSO_PREPOSITIONS = words("als wie bis seit während")
_LEAD_INS = OPENERS | {"das meint", "das heißt also", "das bedeutet also", "wichtig ist"}
# Beside the letters of `Surface.shape`, W opens a relative clause and Q an indirect question.
# The piece of such a clause also ends where the main verb follows without its comma.
_PIECE = re.compile(
    "[,.-]*(K*)((S+|P?[WQ])?[^,.KSWQ-]*?)(?=[,.KS-]|P?[WQ]|$|(?(3)(?:(?<=V)|(?<=zv))V[^,.KV-]|$))"
)
_OWN_CLAUSE = re.compile("(?:^|(?<=[,K])).[RD][^VvS,.K-]*v*V(?![^,.K])")
_CLUSTER = re.compile("(?:z?[VvZ])+")
_VERB_LAST = re.compile(r"[^VvS:.]*(z?v)*[Vv]V?(?![^,.:KV-])")


class Analysis(Surface):
    """A sentence with its clauses."""

    @cached_property
    def clauses(self) -> list[Clause]:
        """In the order of their first words, without those in brackets."""
        return self._read([word for word in self.words if word.i not in self.bracketed])

    def _read(self, run: Words) -> list[Clause]:
        """No clause reaches across a colon."""
        run = [word for word in run if word.text not in QUOTES]
        sides = [run[slice(*side.span())] for side in re.finditer("[^:]+", self.shape_of(run))]
        return [clause for side in sides for clause in _Reader(self).read(side)]

    def clause_of(self, word: Word) -> Clause:
        """A mark between two clauses is in neither, and gets one of its own."""
        return self._clause_by_word.get(word.i) or Clause("verbless", (), [word])

    @cached_property
    def _clause_by_word(self) -> dict[int, Clause]:
        asides = [clause for run in self.brackets for clause in self._read(run[1:-1])]
        return {word.i: clause for clause in (*self.clauses, *asides) for word in clause.whole}

    def further(self, role: Role) -> dict[Word, Words]:
        """The words of each clause with this role that adds a statement, by its verb."""
        return {clause.verb: clause.whole for clause in self._further if clause.role == role}

    @cached_property
    def _further(self) -> list[Clause]:
        """All but the first main clause. One colon divides well enough, but a chain does not."""
        found = [clause for clause in self.clauses if clause.role != "verbless"]
        if len(found) < 2:  # "Was Sie wissen müssen" stands alone.
            return []
        found = [clause for clause in found if not self._only_leads_in(clause)]
        free: dict[int, Clause] = {}
        for role, clause in itertools.product(("main", "infinitive"), found):
            if clause.role == role:
                free.setdefault(self.shape.count(":", 0, clause.verb.i), clause)
        allowed = list(free.values())[: 1 if len(free) > 2 else 2] or found[:1]
        return [clause for clause in found if clause not in allowed]

    def _only_leads_in(self, clause: Clause) -> bool:
        is_listed = " ".join(word.text.lower() for word in clause.words) in _LEAD_INS
        return is_listed and not self.shape.startswith(",S", clause.words[-1].i + 1)


class _Reader:
    """Cuts at every border, and gives each piece to the clause that awaits it, or to a new one."""

    def __init__(self, sentence: Surface) -> None:
        self.sentence, self.shape_of = sentence, sentence.shape_of
        self.found: list[Clause] = []
        self.waiting: list[Clause] = []  # Opened, and still without their verb.
        self.held: list[Word] = []  # The start of a main clause whose verb is still to come.
        self.main: Clause | None = None
        self.last: Clause | None = None

    def read(self, run: Words) -> list[Clause]:
        for match in _PIECE.finditer(self._with_openers(run)):
            if match[1] or match[2]:
                piece, link, own = (run[slice(*match.span(group))] for group in range(3))
                self._take(piece, link, own, match[2])
        if re.search("[^,.-]", self.shape_of(self.held)):
            self._start("verbless", (), self.held)
        for main in [clause for clause in self.found if clause.role == "main"]:
            self._part_infinitive(main)
        for clause in self.found:
            self._find_fields(clause)
        mains = [clause for clause in self.found if clause.role == "main"]
        for above, clause in itertools.pairwise(mains[self._mark_conditions(mains, run) :]):
            if _shares_subject(clause):
                clause.continues = above
        return sorted(self.found, key=lambda clause: clause.words[0].i)

    def _with_openers(self, run: Words) -> str:
        shape = self.shape_of(run)
        letters = list(shape)
        for at, word in enumerate(run[:-1]):
            if word.tag == "KOUI" and "v" in shape[at:]:
                letters[at] = "S"
            elif word.tag.startswith("PW") and re.search("(^|[,KV-])P?$", shape[:at]):
                is_direct = at < 2 and run[-1].text == "?"
                letters[at] = "Q" if _VERB_LAST.match(shape, at + 1) and not is_direct else "x"
            elif word.text.lower() in _ALSO_PREPOSITIONS and _OWN_CLAUSE.match(shape, at):
                letters[at] = "S"
            elif word.text in _RELATIVE_PRONOUNS and _opens_relative(run, shape, at):
                letters[at] = "W"
        return "".join(letters)

    def _take(self, piece: Words, link: Words, own: Words, letters: str) -> None:
        last, has_verb = self.last, re.search("[Vv]", letters)
        has_mark = len(piece) > len(link) + len(own)
        if opener := re.match("S+|P?[WQ]", letters):
            clause = self._start("relative" if "W" in opener[0] else "subordinate", link, own)
            clause.opener = own[: opener.end()]
            self.waiting.append(clause)
        elif self.waiting and not (has_mark and re.match(r"V\w", letters)):
            self._extend(self.waiting[-1], piece)
        elif link and last and last.is_verb_last and _goes_on(own, letters, has_mark):
            self._start(last.role, link, own, last)
        elif not has_verb:
            self._place(piece, self.main if has_mark else last)
        else:
            self.waiting.clear()
            self._take_verbs([*self.held, *piece], "V" in letters)
        if self.waiting and (has_verb or _ends_in_verb(own[1:])):
            self.waiting.pop()

    def _place(self, piece: Words, host: Clause | None) -> None:
        """Words without a verb: an item of a list, an aside, or the start of the next clause."""
        shape = self.sentence.shape
        heads = [word.head for word in piece if shape[word.i] not in ",.K-"]
        leads_on = all(head >= piece[0].i for head in heads)
        leads_on = leads_on and any(head > piece[-1].i and shape[head] == "V" for head in heads)
        if host and heads and not self.held and not leads_on:
            self._extend(host, piece)
        else:
            self.held += piece

    def _take_verbs(self, piece: Words, is_finite: bool) -> None:
        main, shape, self.held = self.main, self.shape_of(piece), []
        marks, start = (len(shape) - len(shape.lstrip(skipped)) for skipped in (",.-", ",.K-"))
        link, own = piece[marks:start], piece[start:]
        has_zu = not is_finite and any(map(self.sentence.has_zu, own))
        if has_zu and (marks or self.last is not main or not main):
            self._start("infinitive", link, own)
        elif not (is_finite or main) and own[-1].tag == "VVPP":
            self.held += piece  # "Die Bahn, auch Tram genannt, fährt."
        elif is_finite or not main:  # A request has no finite verb: "Bitte anrufen, wenn …".
            self.main = self._start("main", link, own)
        elif "v" in self.shape_of(main.words) and not has_zu:
            self.main = self._start("main", link, own, main)
        else:
            self._extend(main, piece)

    def _start(self, role: Role, link: Words, own: Words, above: Clause | None = None) -> Clause:
        self.last = Clause(role, link, list(own), above, role not in ("main", "verbless"))
        self.found.append(self.last)
        return self.last

    def _extend(self, clause: Clause, piece: Words) -> None:
        clause.words += piece
        self.last = clause

    def _part_infinitive(self, main: Clause) -> None:
        """One with words of its own is a clause, even where no comma stands right before it."""
        sentence = self.sentence
        finite = self.shape_of(main.words).find("V")
        rest = main.words[finite + 1 :] if finite >= 0 else []
        if verb := next(filter(sentence.has_zu, rest), None):
            mark = re.search("[,-]", self.shape_of(rest[: rest.index(verb)]))
            own = rest[mark.end() :] if mark else sentence.tree.subtree(verb)
            own = [word for word in rest if word in own]
            has_phrase = re.search("[NEP]", self.shape_of(own))
            if has_phrase and sentence.words[verb.head].lemma not in _TAKE_ZU:
                main.words = [word for word in main.words if word not in own]
                self._start("infinitive", (), own)

    def _find_fields(self, clause: Clause) -> None:
        sentence, own = self.sentence, {word.i for word in clause.words}
        clause.words = [  # The marks around another clause go with it.
            word
            for word in clause.words
            if sentence.shape[word.i] not in ",.-" or {word.i - 1, word.i + 1} <= own
        ]
        rest = clause.words[len(clause.opener) :]
        letters = self.shape_of(rest)
        if not clause.is_verb_last and (at := letters.find("V")) >= 0:
            clause.front, clause.finite = rest[:at], rest[at : at + 1]
            rest, letters = rest[at + 1 :], letters[at + 1 :]
        elif clause.is_verb_last and not re.search("[Vv]", letters) and _ends_in_verb(rest):
            letters = f"{letters[:-1]}V"
        elif clause.is_verb_last:  # In "weil er bereit ist zu gehen", the infinitive is the tail.
            letters = letters.replace("Vzv", "Vxx")
        start, end = max((m.span() for m in _CLUSTER.finditer(letters)), default=(len(rest),) * 2)
        clause.middle, clause.cluster, clause.tail = rest[:start], rest[start:end], rest[end:]
        if not clause.finite and not re.search("[Vv]", letters):
            clause.role, clause.is_verb_last = "verbless", False
        elif clause.is_verb_last and sentence.has_zu(clause.cluster[-1]):
            clause.role = "infinitive"
        elif clause.is_verb_last:
            clause.cluster, clause.finite = clause.cluster[:-1], clause.cluster[-1:]
        if len(heads := sentence.dependents(clause.verb, "sb", "ep")) == 1:
            clause.subject = [word for word in sentence.tree.subtree(heads[0]) if word.i in own]

    def _mark_conditions(self, mains: list[Clause], run: Words) -> int:
        """How many are conditions without "wenn": "Haben Sie Fieber, bleiben Sie zu Hause".

        Two commands with "Sie" look the same. They count as well, since a full stop may do harm.
        """
        count = next((at for at, clause in enumerate(mains) if at and not clause.link), 0)
        if not count or mains[0].verb not in run[:2] or run[-1].text == "?":
            return 0
        first, main = mains[0], mains[count]
        front = " ".join(word.text for word in main.front)
        is_speech = any(w.text in QUOTES for w in self.sentence.words[: main.verb.i][-2:])
        if first.front or is_speech or not main.finite or front not in ("", "dann", "so"):
            return 0
        if first.verb.text.endswith("n") and first.verb.tag[:2] not in ("VA", "VM"):
            is_order = [word.text for word in first.middle[:1]] == ["Sie"]
            if is_order and (front == "dann" or any(clause.link for clause in mains[count:])):
                return 0
        elif not first.subject and not any(w.text.lower() in PERSONS for w in first.middle[:1]):
            return 0
        for clause in mains[:count]:
            clause.role = "subordinate"
        return count


def _opens_relative(run: Words, shape: str, at: int) -> bool:
    """The pronoun looks like an article, and writers forget its comma."""
    before, after = shape[:at].removesuffix("P"), shape[at + 1 :]
    is_tagged = run[at].tag.startswith("PREL") and not re.match("(A*N)?V[^,.KV-]", after)
    if not before.endswith((",", "N", "E", "K")) or not (verbs := _VERB_LAST.match(after)):
        return is_tagged and before.endswith(",")
    last = run[at + verbs.end()]
    if before.endswith(","):
        is_second = re.fullmatch("A*[NE]+V", verbs[0]) and last.dep in ("cj", "ROOT", "oc")
        is_finite = verbs[0].endswith("V") or (
            before[-2:-1] == "N"
            and "K" not in verbs[0]
            and last.tag == "VVINF"
            and last.dep != "cj"
        )
        fits = re.search("[NE][vZV]*,$", before) and not re.search("[,z]", verbs[0])
        return is_tagged or last.dep == "rc" or bool(fits and is_finite and not is_second)
    # Without a comma, it must be the only way to give each finite verb a clause.
    is_second_finite = after.startswith("V", verbs.end()) or re.search("V[^,KS.-]*$", before)
    is_article = shape[at - 1] == "P" or re.match("[JxC]*A|C*[NE].*[NE]D", after)
    is_plain = verbs[0].endswith("V") and not re.search("[,K-]", verbs[0])
    return is_plain and (is_tagged or bool(is_second_finite and not is_article))


def _goes_on(own: Words, letters: str, has_mark: bool) -> bool:
    """As the second condition does in "wenn Sie husten oder Ihr Kopf schmerzt"."""
    has_subject = any(word.dep in ("sb", "ep") for word in own)
    is_missed = not re.search("[Vv]", letters) and _ends_in_verb(own) and own[-1].dep == "cj"
    is_last = is_missed or bool(re.fullmatch("[^Vv]*[vz]*[Vv]", letters))
    return is_last and not (has_mark and has_subject)


def _ends_in_verb(own: Words) -> bool:
    """The tagger misses many a verb at the end of its clause."""
    if not own or not own[-1].text.islower() or own[-1].tag in ("ADJA", "ADV", "ART"):
        return False
    return bool(is_verb(own[-1]) or as_present(own[-1].text) or as_past(own[-1].text))


def _shares_subject(clause: Clause) -> bool:
    """In "und essen Kuchen", the tree may take the object for the subject."""
    if clause.front or any(word.text.lower() in PERSONS for word in clause.subject):
        return False
    return not clause.subject or any(word.i + 1 == clause.verb.i for word in clause.link)
