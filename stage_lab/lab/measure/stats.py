"""Statements a sentence, as a measure of a whole text such as a simplification system's output."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stage_lab.checker.long_sentences import predict_in_pieces
from stage_lab.corpus.task_csv import read_sentences
from stage_lab.documents.document import Document
from stage_lab.documents.readers import read_file
from stage_lab.documents.sentences.batches import batches
from stage_lab.documents.sentences.reading import (
    BATCH_TOKENS,
    Reading,
    read_in_batches,
    whole_sentences,
)
from stage_lab.documents.sentences.recasing import recased
from stage_lab.errors import StageLabError
from stage_lab.lab.measure.stats_estimates import Difference, Line, TextStats, compare, describe
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.saved.loading import BUNDLED_MODEL, load_model
from stage_lab.support.cache import caching_disabled
from stage_lab.support.terminal import printable
from stage_lab.support.text.encoding import read_text
from stage_lab.support.text.words import letters
from stage_lab.types import LINE_BREAK, Sentence

log = logging.getLogger(__name__)

Text = str | Path | Sequence[str]
TABLES = {".csv", ".tsv"}
CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "NUM"}


@dataclass(frozen=True)
class Stats:
    """`differences` compares each further text with the first. `lines` has each text's lines."""

    texts: list[TextStats]
    differences: list[Difference]
    lines: list[list[Line]] = field(repr=False)

    @property
    def difference(self) -> Difference | None:
        """That of the second text."""
        return next(iter(self.differences), None)


def statement_stats(
    *texts: Text,
    model: str | Path | None = None,
    lines: bool = False,
    paired: bool = False,
    trust: bool = False,
) -> Stats:
    """Measure each of `texts`: a document's path, a task CSV's path, or a list of lines.

    With `lines`, no sentence runs on from one line of a text file to the next, and letter case
    does not matter. With `paired`, line n of each further text is also a version of line n of the
    first, and is compared with it. `model` and `trust` are as for `load`.

    >>> statement_stats(["Anna lacht. Ali weint."]).texts[0].sentences
    2
    """
    if paired and len(texts) < 2:
        raise StageLabError("a paired comparison takes two files or more; give the source first")
    names = [
        printable(str(text)) if isinstance(text, str | Path) else f"text {number}"
        for number, text in enumerate(texts, 1)
    ]
    if paired:
        read = list(map(_read_lines, _aligned(names, list(map(_lines, texts)))))
    else:
        read = [_read(text, lines) for text in texts]
    # A system may fail on every line, which is a result. A source or a lone text may not.
    for name, own in zip(names[: 1 if paired else None], read, strict=False):
        if not any(line.sentences for line in own):
            raise StageLabError(f"{name}: holds no sentence; give a file with German text")
    with caching_disabled():
        predictor = load_model(model or BUNDLED_MODEL, trust)
        for name, own in zip(names, read, strict=True):
            _count(predictor, name, own)
    differences = [compare(read[0], output) for output in read[1:]] if paired else []
    return Stats(list(map(describe, names, read)), differences, read)


def _read(text: Text, by_line: bool) -> list[Line]:
    """Without lines, each sentence stands for one."""
    if not isinstance(text, str | Path):
        return _read_lines(text, by_line)
    if Path(text).suffix.lower() in TABLES:
        sentences = list(read_sentences(Path(text)))
    elif by_line:
        return _read_lines(_lines(text))
    else:
        sentences = [sentence for _, sentence in whole_sentences([read_file(Path(text))])]
    return [Line(sentence.phrase, [sentence]) for sentence in sentences]


def _lines(text: Text) -> list[str]:
    if not isinstance(text, str | Path):
        return list(text)
    if (path := Path(text)).suffix.lower() in TABLES:
        return [sentence.phrase.replace(LINE_BREAK, " ") for sentence in read_sentences(path)]
    *ended, last = re.split(r"\r\n?|\n", read_text(path))
    return [*ended, last] if last else ended


def _aligned(names: Sequence[str], texts: Sequence[list[str]]) -> list[list[str]]:
    """Blank lines at the end count only as far as another text has words there."""
    filled = [max((n for n, line in enumerate(t, 1) if line.strip()), default=0) for t in texts]
    size = max(filled)
    for name, text in zip(names, texts, strict=True):
        if len(text) < size:
            raise StageLabError(
                f"{name} has {len(text)} lines and {names[filled.index(size)]} has {size}; "
                "give each line of one its line in the other, an empty one with its line end"
            )
    return [text[:size] for text in texts]


def _read_lines(texts: Sequence[str], ignore_case: bool = True) -> list[Line]:
    lines = [Line(text) for text in texts]
    documents = map(Document.plain, map(recased, texts) if ignore_case else texts)
    for reading in (reading for batch in read_in_batches(documents) for reading in batch):
        _add(reading, lines[reading.number])
    return lines


def _add(reading: Reading, line: Line) -> None:
    for word in reading.tree.words:
        # "ziehen … um" is also "umziehen". Recasing hides some particles, as in "nehmen … Teil".
        particles = ["", *(c.text for c in reading.tree.children(word) if c.i > word.i)]
        forms = frozenset(letters(p + form) for p in particles for form in (word.text, word.lemma))
        line.words |= forms
        if word.pos in CONTENT and word.dep != "svp" and all(forms):
            line.content.add(forms)
    if not reading.sentence:
        log.warning(
            "line %d: left out the overlong sentence %.40r", reading.number + 1, reading.text
        )
        line.is_measured = False
    elif not reading.is_fragment:
        line.sentences.append(reading.sentence)


def _count(predictor: Predictor, name: str, lines: Sequence[Line]) -> None:
    sentences: Iterable[tuple[Line, Sentence]] = ((li, s) for li in lines for s in li.sentences)
    unanswered = 0
    for batch in batches(sentences, lambda pair: len(pair[1].tokens), BATCH_TOKENS):
        answers = predict_in_pieces(predictor, [sentence for _, sentence in batch])
        for (line, sentence), answer in zip(batch, answers, strict=True):
            if answer.answered:
                line.counts.append(answer.count)
                line.different[letters(sentence.phrase)] = answer.count
            else:
                line.is_measured = False
                unanswered += 1
    if unanswered:
        log.warning("%s: left out %d sentences that the model did not answer", name, unanswered)
