"""`stage-lab show`: what the papers' systems see in one sentence, or why a model answers so."""

from collections.abc import Callable, Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text
from rich.tree import Tree

from stage_lab.backends.analysis import Backends
from stage_lab.backends.dependency import parse
from stage_lab.corpus import datasets
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.german.parse import Parse, Word
from stage_lab.lab.display.mistakes import spell_out
from stage_lab.lab.measure.explaining import explain
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.features.additional import tree_features, word_features
from stage_lab.predictors.features.amr import amr_features
from stage_lab.predictors.features.base import Features
from stage_lab.predictors.features.dependency import dependency_features
from stage_lab.predictors.head_tagger import expand_heads, gold_heads
from stage_lab.types import Annotation, Example, Sentence

PIPELINE = "de_core_news_sm"


def show(asked: str, model: Predictor | None = None) -> Iterator[RenderableType]:
    """`asked` is an id of the corpus, or a sentence. With a model, its answer is explained."""
    example = _find(asked) if len(asked.split()) < 2 else None
    sentence = example.sentence if example else Sentence.from_phrase("1", asked)
    yield Text(sentence.phrase, "bold")
    if example:
        yield from _section("Labelled statements", _statements(sentence, example.annotation))
    if model:
        yield explain(model, sentence)
        return
    [tree] = parse([sentence], PIPELINE)
    heads: set[int] = set()
    if example:
        heads = gold_heads(example, tree) or set()
        expanded = _statements(sentence, expand_heads(tree, heads))
        yield from _section("Their heads (*), expanded along the tree", expanded)
    roots = [_branch(tree, root, heads) for root in tree.roots]
    yield from _section("Dependency tree", *roots, _listed(dependency_features(sentence, tree)))
    backends = Backends()
    yield from _tool("AMR graph", backends.graphs().analyse, sentence, _graph, amr_features)
    yield from _tool("Constituency tree", backends.trees().analyse, sentence, _drawn, tree_features)
    yield from _section("Words", _listed(word_features(sentence, tree)))


def _find(id: str) -> Example:
    dataset = datasets.auto()
    for example in (example for split in dataset.splits.values() for example in split):
        if example.sentence.id == id:
            return example
    raise StageLabError(
        f"{id}: no sentence with statements has that sent-id in {dataset.description}; "
        "give another, or a whole sentence in quotes"
    )


def _section(title: str, *parts: RenderableType) -> list[RenderableType]:
    return [Text(f"\n{title}", "bold"), *parts]


def _statements(sentence: Sentence, annotation: Annotation) -> Text:
    lines = [f"[{n}] {words}" for n, words in enumerate(spell_out(sentence, annotation), 1)]
    return Text("\n".join(lines) or f"count {annotation.count}, no spans")


def _branch(tree: Parse, word: Word, heads: set[int]) -> Tree:
    star = "*" if word.token in heads and tree.main_words[word.token] == word else ""
    branch = Tree(Text.assemble(word.text + star, (f"  {word.dep} {word.pos}", "dim")))
    branch.children = [_branch(tree, child, heads) for child in tree.children(word)]
    return branch


def _tool(
    title: str,
    analyse: Callable[[Sequence[Sentence]], list[str]],
    sentence: Sentence,
    draw: Callable[[str], str],
    measure: Callable[[str], Features],
) -> list[RenderableType]:
    try:
        [output] = analyse([sentence])
    except Unavailable as error:
        return _section(title, Text(str(error)))
    return _section(title, Text(draw(output)), _listed(measure(output)))


def _graph(penman: str) -> str:
    return "\n".join(line for line in penman.splitlines() if line.strip())


def _drawn(forest: str) -> str:
    import nltk

    return nltk.TreePrettyPrinter(nltk.Tree.fromstring(f"(TOP {forest})")).text().rstrip()


def _listed(features: Features) -> Text:
    pairs = (f"{name}={value:.3g}" for name, value in sorted(features.items()) if value)
    return Text("Features: " + ", ".join(pairs))
