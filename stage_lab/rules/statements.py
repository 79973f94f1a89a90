"""From the rules' findings to a count and spans."""

from stage_lab.backends.dependency import Parse
from stage_lab.rules.clauses import clause_heads
from stage_lab.rules.phrases import phrase_rule
from stage_lab.types import Annotation


def apply_rules(parse: Parse) -> Annotation:
    """The statements of a sentence, each with the name of its rule. A fragment counts as one."""
    heads = {w.i: rule for w in parse.words if (rule := phrase_rule(parse, w))}
    heads |= {w.i: "clause" for w in clause_heads(parse)[1:]}
    spans: dict[int, list[int]] = {}
    for token, word in parse.main_words.items():
        if word.tag not in ("ART", "KON") and not word.tag.startswith("$"):
            owner = next((w.i for w in (word, *parse.ancestors(word)) if w.i in heads), -1)
            spans.setdefault(owner, []).append(token)
    if len(spans) < 2:
        return Annotation(1, (), ("clause",))
    rules = tuple(heads.get(owner, "clause") for owner in spans)
    return Annotation(len(spans), tuple(map(tuple, spans.values())), rules)
