"""The verbs that head a statement, by the tree alone. Trained models read these answers."""

import itertools
from dataclasses import dataclass

from stage_lab.german import lexicon
from stage_lab.german.parse import Parse, Word, is_finite, is_verb


def heads_clause(parse: Parse, word: Word) -> bool:
    """True for the top verb of a clause: in "hat gelesen", for "hat" alone."""
    if not is_verb(word):
        return False
    labels = {child.dep for child in parse.children(word)}
    # A finite verb at the end of its clause is often tagged as an infinitive. Its place in the
    # tree, its subject or its subordinating conjunction still gives it away.
    if is_finite(word) or word.dep in ("cj", "rc") or labels & {"sb", "cp"}:
        return True
    # An infinitive with "zu" is a clause once it has words of its own.
    return (word.tag == "VVIZU" or "pm" in labels) and len(parse.subtree(word)) > 2


def opener_words(parse: Parse) -> set[int]:
    """The words of each "Das heißt" or "Manche sagen" that only leads in to a statement."""
    last_finite = max((word.i for word in parse.words if is_finite(word)), default=-1)
    found: set[int] = set()
    for subject, verb in itertools.pairwise(parse.words[:-1]):
        leads_in = parse.words[verb.i + 1].text in (":", ",") or verb.i < last_finite
        if leads_in and f"{subject.text} {verb.text}".lower() in lexicon.OPENERS:
            found |= {subject.i, verb.i}
    return found


@dataclass(frozen=True)
class VerbChain:
    """A chain of verbs from the finite to the full one, and all else that hangs on them."""

    verbs: list[Word]
    dependents: list[Word]

    @classmethod
    def around(cls, parse: Parse, verb: Word) -> "VerbChain":
        def continues_chain(word: Word) -> bool:
            return is_verb(word) and word.dep in ("oc", "pd") and not heads_clause(parse, word)

        top = next((w for w in (verb, *parse.ancestors(verb)) if not continues_chain(w)), verb)
        verbs = [top]
        dependents: list[Word] = []
        for member in verbs:
            for child in parse.children(member):
                (verbs if continues_chain(child) else dependents).append(child)
        return cls(verbs, sorted(dependents))

    @property
    def full_verb(self) -> Word:
        return self.verbs[-1]

    @property
    def says_only_existence(self) -> bool:
        return any(verb.text.lower() in lexicon.EXISTENCE_VERBS for verb in self.verbs)

    @property
    def has_complement(self) -> bool:
        """Whether an object or predicate, more than a pronoun, already completes the verb."""
        return not self.says_only_existence and any(
            word.dep in ("oa", "oc", "op", "pd", "sbp") and word.pos != "PRON"
            for word in self.dependents
        )

    def is_fronted(self, word: Word) -> bool:
        """Whether `word` opens a main clause, in the place before the verb."""
        top = self.verbs[0]
        return top.head == top.i and word.i < top.i and self.dependents[:1] == [word]
