"""From a prompt's wording and its examples to the messages of a request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from stage_lab.backends.chat import Message
from stage_lab.predictors.llm.shots import Shot
from stage_lab.predictors.llm.wording import Wording, filled
from stage_lab.support.text.words import PlainText, plain_word
from stage_lab.types import Sentence


@dataclass
class Prompt:
    """Only the last message depends on the sentence asked about, so a server can cache the rest.

    `hints` has the rule parser's answer for each sentence that is to show it.
    """

    texts: Wording
    task: str
    reasoning: bool = False
    shots: Sequence[Shot] = ()
    compact: bool = False
    hints: Mapping[Sentence, str] = field(default_factory=dict)

    def question(self, sentence: Sentence, rule: str = "", similar: Sequence[Shot] = ()) -> str:
        asked = self._about(sentence, "question", rule=rule and self.texts["rules"][rule])
        return f"{self._lines(similar)}\n\n{asked}" if similar else asked

    def messages(self, question: str, remind: bool = False) -> list[Message]:
        if remind:
            question += "\n" + self._with_form("reminder")
        return [*self._opening, {"role": "user", "content": question}]

    @cached_property
    def _opening(self) -> list[Message]:
        system = [self.texts["system"].strip(), self.texts[self.task]["task"]]
        system += [self.texts["about_hints"]] if self.hints else []
        system.append(self._with_form("reasoning" if self.reasoning else "direct"))
        turns = []
        if self.shots and self.compact:
            system.append(self._lines(self.shots))
        elif self.shots and self.reasoning:
            # As earlier turns, bare answers would teach the model to skip the reasoning.
            system.append(self.texts["examples"])
            system += [
                filled(self.texts["example"], question=self.question(sentence), answer=answer)
                for sentence, answer in self.shots
            ]
        else:
            for sentence, answer in self.shots:
                turns.append({"role": "user", "content": self.question(sentence)})
                turns.append({"role": "assistant", "content": answer})
        return [{"role": "system", "content": "\n\n".join(system)}, *turns]

    def _lines(self, shots: Sequence[Shot]) -> str:
        lines = [self._about(s, "line", answer=answer.replace(" ", "")) for s, answer in shots]
        return "\n".join([self.texts["examples"], *lines])

    def _about(self, sentence: Sentence, key: str, **values: str) -> str:
        hint = ""
        if sentence in self.hints:
            hint = filled(self.texts["hint"], answer=self.hints[sentence].replace(" ", ""))
        words = enumerate(map(plain_word, sentence.tokens))
        return filled(
            self.texts[self.task][key],
            text=PlainText.of(sentence).text + hint,
            numbered=" ".join(f"{index}:{word}" for index, word in words if word) + hint,
            **values,
        )

    def _with_form(self, key: str) -> str:
        return filled(self.texts[key], form=self.texts[self.task]["form"])
