"""A clause and its fields. `analysis.py` finds them, rules read them, and rewrites reorder them."""

from dataclasses import dataclass
from typing import Literal

from stage_lab.german.parse import Word
from stage_lab.german.surface import Words

Role = Literal["main", "subordinate", "relative", "infinitive", "verbless"]


@dataclass(eq=False)
class Clause:
    """`words` follow the `link`, an "und" or "aber", and have gaps where other clauses stand.

    A main clause is `front`, `finite`, `middle`, `cluster` and `tail`, and so is a condition
    without "wenn". One that `is_verb_last` has its `opener` first, and `finite` after `cluster`.
    The cluster holds the other verbs, or the particle. Any field may be empty.

    A clause that `continues` another shares its subject, its conjunction or its auxiliary.
    """

    role: Role
    link: Words
    words: list[Word]
    continues: "Clause | None" = None
    is_verb_last: bool = False
    opener: Words = ()
    front: Words = ()
    finite: Words = ()
    middle: Words = ()
    cluster: Words = ()
    tail: Words = ()
    subject: Words = ()

    @property
    def verb(self) -> Word:
        """The finite verb, or else the word that stands for the clause."""
        return (self.finite or self.cluster or self.words)[-1]

    @property
    def whole(self) -> Words:
        return [*self.link, *self.words]

    @property
    def rest(self) -> Words:
        return [*self.middle, *self.cluster, *self.tail]

    @property
    def first(self) -> "Clause":
        """The clause that starts the row which this one continues."""
        return self.continues.first if self.continues else self

    @property
    def is_command(self) -> bool:
        return all(word.text.lower() == "bitte" for word in self.first.front)

    @property
    def is_past(self) -> bool:
        return "Tense=Past" in self.verb.morph

    @property
    def is_plural(self) -> bool:
        return self.verb.text.endswith(("en", "eln", "ern", "sind", "tun"))

    @property
    def has_ich(self) -> bool:
        """Whether "ich" is the subject. The tree often misses it."""
        return any(word.text.lower() == "ich" for word in (*self.words, *self.first.words))
