"""Where a PDF's words end. PDFium takes any wide gap for a blank, even in letter-spaced type."""

from stage_lab.documents.pdf.geometry import grouped
from stage_lab.documents.pdf.words import Word
from stage_lab.documents.raised import is_note_mark, raised_text

_NARROWEST_BLANK = 0.19  # In font sizes, as all gaps are.
_KERNING = 0.08


def writes_blanks(words: list[Word]) -> bool:
    """TeX and some other programs only leave a gap."""
    whole = [word.spaced for word in words if len(word.text) > 2]
    return 5 * sum(whole) >= len(whole) and any(word.spaced for word in words)


def gap(first: Word, second: Word) -> float:
    return (second.box.left - first.box.right) / max(first.size, second.size)


def without_letter_spacing(words: list[Word], has_blanks: bool) -> list[Word]:
    runs = grouped(words, _may_be_next_letter)
    return [word for run in runs for word in _closed_up(run, has_blanks)]


def _may_be_next_letter(run: list[Word], word: Word) -> bool:
    if len(word.text) > 2 or len((last := run[-1]).text) > 2:
        return False
    is_alike = (last.size, last.base, last.tag.cell) == (word.size, word.base, word.tag.cell)
    return is_alike and not word.spaced and -0.2 < gap(last, word) < 1.7


def _closed_up(run: list[Word], has_blanks: bool) -> list[Word]:
    """The gaps between the letters are alike, and those between the words are wider by a blank."""
    singles = sum(len(word.text) == 1 for word in run)
    if singles < max(2 if has_blanks else 3, 0.6 * len(run)):
        return run
    gaps = list(map(gap, run, run[1:]))
    usual = sorted(gaps)[(len(gaps) - 1) // 2]
    is_text = any(word.text.islower() for word in run) or usual < 0.6  # No row of cells.
    if usual > 1.1 or not is_text:
        return run
    words = run[:1]
    for width, word in zip(gaps, run[1:], strict=True):
        if width < usual + _NARROWEST_BLANK:
            words[-1] = _joined(words[-1], word, word.text)
        else:
            words.append(word._replace(spaced=True))
    return words


def append(words: list[Word], word: Word, has_blanks: bool) -> None:
    """Add to a line what may be a word, the rest of one, or the mark of a note."""
    last = words[-1]
    widest = _NARROWEST_BLANK if has_blanks and last.base == word.base else _KERNING
    widest = 0.7 if word.text in (".", ",") else widest
    touches = not word.spaced and -0.3 < gap(last, word) < widest
    if _is_raised(word, last):
        before = last.text + " " * word.spaced
        if is_note_mark(word.text, before):
            words[-1] = _joined(last, word, "")._replace(mark=word.text)
            return
        word = word._replace(text=raised_text(word.text, before))
    elif len(words) == 1 and _is_raised(last, word) and is_note_mark(last.text, ""):
        words[0] = word._replace(label=last.text, box=word.box._replace(left=last.box.left))
        return
    if touches:
        words[-1] = _joined(last, word, word.text)
    else:
        words.append(word)


def _is_raised(word: Word, other: Word) -> bool:
    """The line beside a dropped capital is raised too, but its type is smaller still."""
    rise, ratio = (other.base - word.base) / other.size, word.size / other.size
    return 0.45 < ratio <= 1 and (0.12 if ratio < 0.9 else 0.25) < rise < 0.7


def _joined(first: Word, second: Word, text: str) -> Word:
    return first._replace(text=first.text + text, box=first.box._replace(right=second.box.right))
