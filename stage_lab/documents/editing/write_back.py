"""A copy of the writer's file with her edits. Each is in it as she made it, or is named."""

import bisect
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from stage_lab.documents.document import Document
from stage_lab.documents.editing.blocks import Block, blocks, stays_in_block, with_line_end
from stage_lab.documents.editing.changes import Change, changes
from stage_lab.documents.editing.edits import Edit
from stage_lab.documents.editing.in_source import SourceFile
from stage_lab.documents.editing.in_word import TrackedFile
from stage_lab.documents.readers import read_document
from stage_lab.documents.unreadable import UnreadableFile

MOST_TRIALS = 60
"""Each trial writes and reads the whole file. Edits that are still in doubt then are named."""


class Written(NamedTuple):
    data: bytes
    unplaced: list[Edit]


def editable(data: bytes, document: Document) -> SourceFile | TrackedFile:
    if document.kind == "word":
        return TrackedFile(data, document.name)
    return SourceFile(data, document)


def with_edits(
    data: bytes, document: Document, edits: Sequence[Edit], whole_page: bool = False
) -> Written:
    """Each edit is placed whole or not at all. They must not overlap.

    The proof is that the copy has the same blocks, each with its own edited text.
    """
    if not edits or not document.kind:
        return Written(data, list(edits))
    file, inserted = editable(data, document), "\n".join(edit.new for edit in edits)
    planned: dict[Edit, list[Change]] = {}
    for edit in sorted(edit for edit in edits if stays_in_block(document, edit)):
        for each in (with_line_end(document, edit), edit):
            if (found := changes(each, document.prose, file.spans, inserted)) is not None:
                planned[edit] = found
                break

    def read(copy: bytes | None) -> list[Block] | None:
        with suppress(UnreadableFile):
            if copy is not None:
                return [b for _, b in blocks(read_document(copy, document.name, whole_page))]
        return None

    best, waiting = data, [list(planned)]
    placed: list[Edit] = []
    for _ in range(MOST_TRIALS):
        if not waiting or not (some := waiting.pop()):
            break
        small = [change for edit in sorted([*placed, *some]) for change in planned[edit]]
        small.sort(key=lambda change: (change.edit.start, change.edit.end))
        copy = file.with_changes(small)
        wanted, got = list(blocks(document, [change.edit for change in small])), read(copy)
        if copy is not None and got == [block for _, block in wanted]:
            best, placed = copy, placed + some
        elif len(some) > 1:
            suspects = _missed(some, wanted, set(got or ()))
            if not 0 < len(suspects) < len(some):
                suspects = set(some[len(some) // 2 :])
            waiting += [e for e in some if e in suspects], [e for e in some if e not in suspects]
    return Written(best, sorted(set(edits).difference(placed)))


def _missed(edits: list[Edit], wanted: list[tuple[int, Block]], got: set[Block]) -> set[Edit]:
    """The edits of those blocks that the copy lacks."""
    starts = [start for start, _ in wanted]
    lacking = {bisect.bisect(starts, start) for start, block in wanted if block not in got}
    return {edit for edit in edits if bisect.bisect(starts, edit.start) in lacking}
