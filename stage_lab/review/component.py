"""The spaCy component `stage_statements`.

spaCy imports this module for every pipeline that it creates, so the rest waits for first use.
"""

import dataclasses
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span

import stage_lab

if TYPE_CHECKING:
    from stage_lab.review.findings import Finding

_STORED = "stage_lab.findings"


@Language.factory("stage_statements", default_config={"model": None, "max_statements": 1})
class StatementMarker:
    """Adds `doc._.findings` and the span groups `flagged` and `statements`, and nothing else."""

    def __init__(self, nlp: Language, name: str, model: str | None, max_statements: int) -> None:
        self.checker = stage_lab.load(model)
        self.max_statements = max_statements

    def __call__(self, doc: Doc) -> Doc:
        findings = self.checker.analyze(doc.text, self.max_statements)
        # As plain values, which survive Doc.to_bytes and the way between processes.
        doc.user_data[_STORED] = [dataclasses.asdict(finding) for finding in findings]
        doc.spans["flagged"] = [
            _span(doc, finding.start, finding.end, str(finding.count or ""), index)
            for index, finding in enumerate(findings)
            if finding.flagged
        ]
        doc.spans["statements"] = [
            _span(doc, start, end, str(number), index)
            for index, finding in enumerate(findings)
            for number, ranges in enumerate(finding.statements, 1)
            for start, end in ranges
        ]
        return doc


def _span(doc: Doc, start: int, end: int, label: str, finding: int) -> Span:
    return doc.char_span(start, end, label, alignment_mode="expand", span_id=str(finding))


def _findings(doc: Doc) -> list["Finding"]:
    from stage_lab.review.findings import Finding, Part

    def restored(fields: dict[str, Any]) -> Finding:
        statements = tuple(tuple(map(tuple, ranges)) for ranges in fields["statements"])
        parts = tuple(Part(part["text"], tuple(part["statements"])) for part in fields["parts"])
        return Finding(**{**fields, "statements": statements, "parts": parts})

    return [restored(fields) for fields in doc.user_data.get(_STORED, ())]


Doc.set_extension("findings", getter=_findings, force=True)
