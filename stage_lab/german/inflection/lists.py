"""Reading a list. README.md names the columns."""

from importlib.resources import files


def rows(name: str) -> list[list[str]]:
    text = (files(__package__) / name).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]
