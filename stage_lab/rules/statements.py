"""From what each rule finds to a count and spans."""

from stage_lab.german.parse import Parse, Word, is_verb
from stage_lab.rules.clauses import heads_clause, opener_words
from stage_lab.rules.modifiers import is_narrowing_adjective, is_narrowing_adverb
from stage_lab.rules.prepositions import is_adjunct, is_date, is_optional
from stage_lab.support.text.words import is_word
from stage_lab.types import Annotation

# A statement is known by its rule and the index of the word that heads it.
Statement = tuple[str, int]
_VERBLESS: Statement = ("clause", -1)


def apply_rules(parse: Parse) -> Annotation:
    """The statements of a sentence, each with the name of its rule. A fragment counts as one."""
    statements = _share_out_words(parse)
    if len(statements) < 2:
        return Annotation(1, (), ("clause",))
    _drop_common_words(parse, statements)
    found = sorted((tuple(w.token for w in words), rule) for (rule, _), words in statements.items())
    return Annotation(len(found), tuple(span for span, _ in found), tuple(r for _, r in found))


def _rule_at(parse: Parse, word: Word) -> str | None:
    """The rule by which `word` heads a statement, if any."""
    if heads_clause(parse, word):
        return "clause"
    if word.dep == "cj" and is_word(word.text):
        return "conjunct"
    if is_narrowing_adjective(parse, word):
        return "adjective"
    if is_narrowing_adverb(parse, word):
        return "adverbial"
    if is_adjunct(parse, word) and is_optional(parse, word):
        return "date" if is_date(parse, word) else "prepositional_phrase"
    return None


def _share_out_words(parse: Parse) -> dict[Statement, list[Word]]:
    """Give each token to the nearest statement above it in the tree."""
    openers, bracketed = opener_words(parse), _parentheses(parse)
    heads = {
        word.i: (rule, word.i)
        for word in parse.words
        if word.i not in openers and word.i not in bracketed and (rule := _rule_at(parse, word))
    }
    # Words under no verb, such as a label before a colon, join the highest clause.
    clauses = [head for head in heads.values() if head[0] == "clause"]
    main = min(clauses, key=lambda head: parse.depth(parse.words[head[1]]), default=_VERBLESS)

    statements: dict[Statement, list[Word]] = {}
    for word in parse.main_words.values():
        if word.i not in openers and _belongs_in_span(word):
            above = (heads[w.i] for w in (word, *parse.ancestors(word)) if w.i in heads)
            statements.setdefault(bracketed.get(word.i) or next(above, main), []).append(word)
    return statements


def _parentheses(parse: Parse) -> dict[int, Statement]:
    """The statement of each word inside a closed pair of parentheses. The outermost pair wins."""
    inside: dict[int, Statement] = {}
    opened = []
    for word in parse.words:
        if word.text == "(":
            opened.append(word.i)
        elif word.text == ")" and opened:
            start = opened.pop()
            inside |= dict.fromkeys(range(start, word.i + 1), ("parenthesis", start))
    return inside


def _belongs_in_span(word: Word) -> bool:
    # The label is checked too, as relative pronouns are often tagged as articles.
    is_article_or_conjunction = word.tag in ("ART", "KON") and word.dep in ("nk", "cd", "ju")
    return is_word(word.text) and not is_article_or_conjunction


def _drop_common_words(parse: Parse, statements: dict[Statement, list[Word]]) -> None:
    """Where a lone clause lists parallel phrases, cut its span down to the one that it kept.

    "Sie kauft Brot und Milch" gives "Brot" and "Milch": the rest is common to both.
    """
    clauses = [statement for statement in statements if statement[0] == "clause"]
    if len(clauses) != 1:
        return
    words = statements[clauses[0]]
    rules = {rule for rule, _ in statements} - {"clause"}
    if rules == {"conjunct"}:
        conjunct = next(parse.words[i] for rule, i in statements if rule == "conjunct")
        kept = [word for word in parse.ancestors(conjunct) if word.dep not in ("cd", "cj")][:1]
    elif rules <= {"date", "prepositional_phrase"}:
        kept = [word for word in words if word.dep == "mo" and is_adjunct(parse, word)][-1:]
    else:
        return
    if kept and not is_verb(kept[0]):
        phrase = set(parse.subtree(kept[0]))
        statements[clauses[0]] = [word for word in words if word in phrase] or words
