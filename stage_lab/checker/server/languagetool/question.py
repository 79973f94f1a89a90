"""What a client asks for: a text, its language, and the rules that it wants."""

import json
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field

from stage_lab.documents.document import Document, Piece

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


class Malformed(ValueError):
    """The message is for the client."""


class _Part(BaseModel):
    text: str | None = None
    markup: str = ""
    meaning: str = Field("", alias="interpretAs")


class _Data(BaseModel):
    text: str | None = None
    annotation: list[_Part] | None = None


@dataclass(frozen=True)
class Question:
    """The document's source is the text with its markup, which is what offsets count."""

    fields: dict[str, str]
    document: Document

    @classmethod
    def of(cls, query: bytes, body: bytes) -> "Question":
        fields = _fields(query.decode(errors="replace")) | _fields(body.decode(errors="replace"))
        if ("text" in fields) == ("data" in fields):
            raise Malformed("send either 'text' or 'data', as a URL-encoded form")
        document = Document.plain(fields["text"]) if "text" in fields else _read(fields["data"])
        return cls(fields, document)

    @property
    def language(self) -> str:
        return self.fields.get("language") or "auto"

    def variant(self, usual: str) -> str:
        """The variant of a detected language, such as de-AT for de-DE, that the client prefers."""
        preferred = self._list("preferredVariants")
        return next((code for code in preferred if code[:3].lower() == usual[:3]), usual)

    def asks_for(self, rule: str) -> bool:
        return rule in self._list("enabledRules")

    def wants(self, rule: str, category: str, about_words: bool) -> bool:
        # The browser add-on asks twice: with the lines that changed, and with the whole text.
        # A sentence may span lines, so only the second can judge it.
        other_mode = "textLevelOnly" if about_words else "allButTextLevelOnly"
        if self.fields.get("mode") == other_mode or rule in self._list("disabledRules"):
            return False
        if self.asks_for(rule):
            return True
        if self.fields.get("enabledOnly") in ("true", "yes"):
            return category in self._list("enabledCategories")
        return category not in self._list("disabledCategories")

    def _list(self, name: str) -> list[str]:
        return [item.strip() for item in self.fields.get(name, "").split(",")]


def _fields(form: str) -> dict[str, str]:
    """LibreOffice 7.4 sends its text as it is, with any &, + and %. No encoder leaves a blank."""
    text, language, rest = form.rpartition("&language=")
    if text.startswith("text=") and " " in text:
        return _fields(language + rest) | {"text": text.removeprefix("text=")}
    return dict(parse_qsl(form, keep_blank_values=True))


def _read(data: str) -> Document:
    try:
        # An editor may cut a text within an emoji. The stand-in keeps the offsets.
        whole = _HALF_A_PAIR.sub("\ufffd", json.dumps(json.loads(data), ensure_ascii=False))
        parsed = _Data.model_validate_json(whole)
    except (ValueError, RecursionError):
        parsed = _Data()
    if parsed.text is not None:
        return Document.plain(parsed.text)
    if parsed.annotation is None:
        raise Malformed("""'data' must be JSON such as {"annotation": [{"text": "…"}]}""")
    source, prose, pieces = [], [], []
    at = source_at = 0
    for part in parsed.annotation:
        written = part.markup if part.text is None else part.text
        meant = part.meaning if part.text is None else part.text
        if meant.strip() and not written.strip():
            meant = " "  # A word that stands nowhere could not be marked.
        if meant:
            pieces.append(Piece(at, at + len(meant), source_at, source_at + len(written)))
        source.append(written)
        prose.append(meant)
        at, source_at = at + len(meant), source_at + len(written)
    return Document("".join(source), "".join(prose), pieces=pieces)
