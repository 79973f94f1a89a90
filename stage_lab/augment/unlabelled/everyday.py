"""Made-up sentences of the kinds that an encyclopedia lacks: requests, conditions, questions."""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

GRAMMAR = Path(__file__).with_name("everyday.toml")
SENTENCES = 14_000
# {name} draws from a list. {3.verb} is a part of the sentence's third action.
_SLOT = re.compile(r"\{(?:(\d)\.)?(\w+)\}")


def everyday() -> Iterator[str]:
    """The same sentences every time. They are grammatical, but need not make sense."""
    grammar = tomllib.loads(GRAMMAR.read_text("utf-8"))
    actions = [_forms(line) for line in grammar["actions"]]
    rng = random.Random(0)

    def fill(pattern: str, chosen: list[dict[str, str]]) -> str:
        return _SLOT.sub(
            lambda slot: fill(
                chosen[int(slot[1]) - 1][slot[2]] if slot[1] else rng.choice(grammar[slot[2]]),
                chosen,
            ),
            pattern,
        )

    for _ in range(SENTENCES):
        text = re.sub(
            r" (?=[.,:!?])", "", " ".join(fill("{sentence}", rng.sample(actions, 3)).split())
        )
        yield re.sub(r"(?:^|(?<=: ))\w", lambda first: first[0].upper(), text)


def _forms(action: str) -> dict[str, str]:
    """From "object | particle | infinitive | third person | imperative | participle"."""
    rest, particle, plural, singular, order, participle = map(str.strip, action.split("|"))
    return {
        "object": f"{{maybe_adverbial}} {rest}",
        "particle": particle,
        "plural": plural,
        "singular": singular,
        "order": order,
        "infinitive": particle + plural,
        "last_singular": particle + singular,
        "zu": f"{particle}zu{plural}" if particle else f"zu {plural}",
        "participle": participle,
    }
