"""From a versioned prompt file to the messages of a request."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from stage_lab.backends.chat import Message
from stage_lab.errors import require_one_of
from stage_lab.support.text.words import PlainText, plain_word
from stage_lab.types import Sentence

PROMPT_FOLDER = Path(__file__).parent / "prompts"

Shot = tuple[Sentence, str]
"""A solved example: a sentence, and its answer as the model should write it."""


class Prompt:
    """The wording for one task. Only the last message depends on the sentence asked about."""

    def __init__(self, version: str, task: str, reasoning: bool, shots: Sequence[Shot] = ()):
        files = {path.stem: path for path in PROMPT_FOLDER.glob("*.toml")}
        require_one_of(sorted(files), "model.prompts", version)
        self._texts = tomllib.loads(files[version].read_text(encoding="utf-8"))
        self._task = self._texts[task]
        self._opening = self._open(reasoning, [(self.question(s), answer) for s, answer in shots])

    def question(self, sentence: Sentence, rule: str | None = None) -> str:
        words = enumerate(map(plain_word, sentence.tokens))
        return str(self._task["question"]).format(
            text=PlainText.of(sentence).text,
            numbered=" ".join(f"{index}:{word}" for index, word in words if word),
            rule=self._texts["rules"][rule] if rule else "",
        )

    def messages(self, question: str, remind: bool = False) -> list[Message]:
        if remind:
            question += "\n" + self._texts["reminder"].format(form=self._task["form"])
        return [*self._opening, {"role": "user", "content": question}]

    def _open(self, reasoning: bool, solved: Sequence[tuple[str, str]]) -> list[Message]:
        manner = self._texts["reasoning" if reasoning else "direct"]
        system = [
            self._texts["system"].strip(),
            self._task["task"],
            manner.format(form=self._task["form"]),
        ]
        turns = []
        if reasoning and solved:
            # As earlier turns, bare answers would teach the model to skip the reasoning.
            system.append(self._texts["examples"])
            system += [self._texts["example"].format(question=q, answer=a) for q, a in solved]
        else:
            for question, answer in solved:
                turns.append({"role": "user", "content": question})
                turns.append({"role": "assistant", "content": answer})
        return [{"role": "system", "content": "\n\n".join(system)}, *turns]
