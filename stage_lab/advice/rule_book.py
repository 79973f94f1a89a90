"""All rules, and what they find in a sentence."""

import functools
import importlib
import pkgutil
from collections.abc import Iterable

from stage_lab.advice import checks
from stage_lab.advice.as_written import AsWritten
from stage_lab.advice.choices import Choices
from stage_lab.advice.levels import LEVELS
from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rule import STATEMENTS, Construction, Fault, Rule
from stage_lab.advice.statements import surplus_statements
from stage_lab.documents.readers import has_lines
from stage_lab.errors import StageLabError


@functools.cache
def rules() -> dict[str, Rule]:
    """By id, the weightiest first."""
    modules = pkgutil.iter_modules(checks.__path__, f"{checks.__name__}.")
    found = [importlib.import_module(module.name).RULE for module in modules]
    return {rule.id: rule for rule in sorted(found, key=lambda r: (LEVELS.index(r.level), r.rank))}


def named(names: Iterable[str], place: str) -> set[str]:
    """The ids that these ids and groups stand for. `place` says where the user gave them."""
    ids: set[str] = set()
    for name in names:
        plain = name.strip().lower().replace("-", "_")
        if not (found := {rule.id for rule in rules().values() if plain in (rule.id, rule.group)}):
            raise StageLabError(f"{place}: there is no rule {name!r}; `stage-lab rules` lists them")
        ids |= found
    return ids


def in_force(settings: Choices, file_name: str = "") -> list[Rule]:
    """The rules by which a file is checked."""
    select = None if settings.select is None else tuple(settings.select)
    return _in_force(tuple(rules().values()), select, tuple(settings.ignore), file_name)


@functools.lru_cache(maxsize=64)
def _in_force(
    known: tuple[Rule, ...], select: tuple[str, ...] | None, ignore: tuple[str, ...], name: str
) -> list[Rule]:
    chosen = (set(rules()) if select is None else named(select, "select")) - named(ignore, "ignore")
    return [
        rule for rule in known if rule.id in chosen and (not rule.needs_lines or has_lines(name))
    ]


def faults(sentence: Parsed, max_statements: int) -> list[tuple[Rule, Fault]]:
    """With the levels that the settings give, and only the fixes that do no harm."""
    levels, as_written = sentence.settings.levels, AsWritten(sentence)
    chosen = in_force(sentence.settings, sentence.reading.document.name)
    # All constructions take part, or the items of an ignored list would come back as pairs.
    constructions = [rule for rule in rules().values() if isinstance(rule, Construction)]
    found = [
        p for p in surplus_statements(sentence, constructions, max_statements) if p[0] in chosen
    ]
    is_split = any(levels.get(r.id, f.level or r.level) == "split" for r, f in found)
    found += (
        (rule, fault._replace(level="note") if is_split and rule.yields_to_splits else fault)
        for rule in chosen
        for fault in rule.find(sentence)
        if rule.group == STATEMENTS or not as_written.is_foreign
        if not (rule.about_words and as_written.is_exempt(fault.ranges[0]))
    )
    return [
        (rule, _harmless(fault._replace(level=levels.get(rule.id, fault.level)), as_written))
        for rule, fault in found
    ]


def _harmless(fault: Fault, as_written: AsWritten) -> Fault:
    """Its fix, if that may stand, has the range that it `replaces`."""
    fix, edit = fault.fix, fault.replaces or (fault.ranges[0][0], fault.ranges[-1][1])
    if fix is not None and as_written.allows(edit, fix):
        return fault._replace(replaces=edit)
    return fault._replace(fix=None, replaces=None, sure=False)
