"""The annotation guidelines as rules over a dependency parse."""

from stage_lab.german.fragments import has_verb
from stage_lab.rules.statements import apply_rules

__all__ = ["apply_rules", "has_verb"]
