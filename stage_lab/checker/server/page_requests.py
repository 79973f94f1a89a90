"""What the page sends."""

import dataclasses
from typing import Annotated

from pydantic import Base64Bytes, BaseModel, Field, NonNegativeInt

from stage_lab.advice.rule_book import rules
from stage_lab.advice.settings import Settings
from stage_lab.checker.reports.wording import Language
from stage_lab.checker.server.page_layout import Line

# Any constraint makes pydantic refuse half a surrogate pair, which no answer could hold.
Text = Annotated[str, Field(min_length=0)]


class EditorText(BaseModel):
    """A sheet's text, the name of its file, and what the writer has chosen for it."""

    language: Language = "en"
    name: Text = ""
    text: Text
    lines: dict[int, Line] = {}
    max_statements: int | None = Field(None, ge=1)
    terms: tuple[Text, ...] = ()
    accepted: tuple[Text, ...] = ()
    ignore: tuple[Text, ...] = ()

    def added_to(self, settings: Settings) -> Settings:
        ignored = [id for id in self.ignore if id in rules()]  # A draft may outlive a rule.
        chosen = dataclasses.replace(
            settings,
            max_statements=self.max_statements or settings.max_statements,
            terms=(*settings.terms, *self.terms),
            accepted=(*settings.accepted, *self.accepted),
            ignore=(*settings.ignore, *ignored),
        )
        return settings if chosen == settings else chosen  # It has prepared its terms already.


class TextToCheck(EditorText):
    """`excerpt` and `verbatim` count UTF-16 units."""

    excerpt: tuple[NonNegativeInt, NonNegativeInt] | None = None
    verbatim: list[tuple[NonNegativeInt, NonNegativeInt]] = []


class EditedFile(EditorText):
    """`data` is the file as it was opened. Each of the `edits` replaces a stretch of its text."""

    data: Base64Bytes
    edits: list[tuple[NonNegativeInt, NonNegativeInt, Text]] = []
    whole_page: bool = False
