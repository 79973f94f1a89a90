"""Findings as a person reads them in a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from stage_lab.checker.reports.checked_file import CheckedFile, worst_first
from stage_lab.checker.reports.entries import Card, Entry, cards
from stage_lab.checker.reports.wording import (
    WORDING,
    Language,
    example,
    excerpt,
    grade,
    landmarks,
    level_name,
    message,
    model_count,
    quoted_words,
    rule_name,
    tally_line,
)

LEVEL_STYLES = {"split": "bold red", "consider": "bold yellow", "note": "bold"}

# A document must not be able to steer the terminal or turn the line around.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INDENT = "\n    "


def one_line(text: str) -> str:
    return _CONTROLS.sub("", re.sub(r"[^\S\x1f]+", " ", text))


def report(files: Iterable[CheckedFile], as_table: bool, language: Language) -> Iterator[Text]:
    """Each file's issues as soon as it is checked, and then the overview."""
    words = WORDING[language]
    seen = []
    for file in files:
        for card in cards(file.shown).values():
            yield _card_text(file.name, card, language).append("\n")
        for notice in file.notices:
            yield _about(file.name, notice).append("\n")
        seen.append(file.in_brief())
    if any(file.shown for file in seen):
        yield Text(f"{words['advice']}\n{words['grades']}\n")
    if notes := sum(file.tally.note for file in seen if file.level != "note"):
        yield Text(words["notes_not_shown"].format(count=notes))
    yield from overview(seen, as_table, language)


def _card_text(name: str, card: Card, language: Language) -> Text:
    """The weightiest issue makes the first line, by which an editor finds the place."""
    finding, (first, *others) = card
    text = Text.assemble((f"{one_line(name)}:{finding.line}:{finding.column}: ", "bold"))
    text.append(_headline(first, language))
    if found_by := landmarks(finding, language):
        text.append(_INDENT + one_line(found_by), "dim")
    text.append(*(("\n  ▌ ", LEVEL_STYLES[card.margin]) if card.margin else (_INDENT, "")))
    for piece, levels in card.stretches():
        style = f"{LEVEL_STYLES[levels[0]]} underline" if levels else ""
        text.append(one_line(excerpt(finding, piece)), style)
    text.append(_remedy(first, language))
    if first.offer is None:
        text.append(f"{_INDENT}    {WORDING[language]['example']}: {example(first.issue)}", "dim")
    for entry in others:
        text.append(Text.assemble(_INDENT, _headline(entry, language), _remedy(entry, language)))
    return text


def _headline(entry: Entry, language: Language) -> Text:
    issue, count = entry.issue, model_count(entry, language)
    return Text.assemble(
        (level_name(issue.level, language), LEVEL_STYLES[issue.level]),
        (f": {rule_name(issue, language)}", "bold"),
        one_line(f" {quoted_words(entry, language)}".rstrip() + f": {message(entry, language)}"),
        (f" ({count})" if count else "", "dim"),
        (f" [{issue.rule}]", "dim"),
    )


def _remedy(entry: Entry, language: Language) -> Text:
    text = Text()
    for number, phrase in enumerate(entry.phrases, 1):
        text.append(f"{_INDENT}    [{number}] {one_line(phrase)}", "cyan")
    if entry.offer is not None:
        label = f"    {grade(entry.issue, language)}: "
        lines = map(one_line, entry.offer.splitlines())
        text.append(_INDENT + label).append((_INDENT + " " * len(label)).join(lines), "green")
    return text


def overview(files: Sequence[CheckedFile], as_table: bool, language: Language) -> Iterator[Text]:
    """A line for each file that was read, or one table of them all."""
    if not as_table:
        yield from (_about(f.name, tally_line(f.tally, language)) for f in files if not f.error)
        return
    words = WORDING[language]
    heads = [words[key] for key in ("level_split", "level_consider", "notes", "sentences")]
    yield Text("  ".join([*heads, words["document"]]), "bold")
    for file in worst_first(files):
        counts = file.tally[: len(heads)] if file.is_checked else "–" * len(heads)
        cells = [str(count).rjust(len(head)) for count, head in zip(counts, heads, strict=True)]
        remark = "" if file.is_checked else f" ({words['not_checked']})"
        yield Text("  ".join([*cells, one_line(file.name) + remark]))


def _about(name: str, message: str) -> Text:
    return Text.assemble((f"{one_line(name)}:", "bold"), " ", one_line(message))
