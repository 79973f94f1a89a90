"""What the light model sees of a parsed sentence. Saved models depend on these names."""

from functools import cached_property

from stage_lab.german.parse import Parse, Word
from stage_lab.predictors.light.bag_network import Bag
from stage_lab.rules import apply_rules
from stage_lab.support.text.words import word_indices
from stage_lab.types import Sentence

# Open classes are named by their tag: their lemmas would teach topics instead of grammar.
_OPEN_TAGS = frozenset({"NN", "NE", "CARD", "FM", "XY"})


class SentenceFeatures:
    """Bags of features for the sentence, each word and each pair of words."""

    def __init__(self, sentence: Sentence, tree: Parse) -> None:
        self.tree = tree
        self.tokens = word_indices(sentence)
        self.words = [tree.main_words[token] for token in self.tokens]
        self.ruled = apply_rules(tree)
        spans = self.ruled.spans or ()
        self.rule_spans = [
            {number for number, span in enumerate(spans) if token in span} for token in self.tokens
        ]
        self.roles = [
            self.ruled.rules[max(numbers)] if numbers else "none" if spans else "single"
            for numbers in self.rule_spans
        ]
        self.names = [w.tag if w.tag in _OPEN_TAGS else w.lemma.lower() for w in tree.words]

    def outline(self) -> Bag:
        return [
            f"rule_count={min(self.ruled.count, 5)}",
            f"rules={'+'.join(sorted(self.ruled.rules))}",
            f"length={min(len(self.words), 16)}",
            f"roots={min(len(self.tree.roots), 3)}",
        ]

    def count_case(self) -> list[Bag]:
        whole = [
            *self.outline(),
            *(f"has_rule={rule}" for rule in sorted(self.ruled.rules)),
            *(f"has={word.tag}" for word in self.tree.words),
            *(f"has={word.dep}" for word in self.tree.words),
            *(f"root={self.names[root.i]}" for root in self.tree.roots),
        ]
        return [whole, *self.word_bags]

    @cached_property
    def word_bags(self) -> list[Bag]:
        return [
            self._word_bag(word, role) for word, role in zip(self.words, self.roles, strict=True)
        ]

    def vote_bags(self) -> list[Bag]:
        """What speaks for each word opening a statement. Its neighbours mend a wrong parse."""
        words = self.tree.words
        tags = ["", "", *(word.text if word.text in "(:" else word.tag for word in words), "", ""]
        spans = dict(zip(self.tokens, self.rule_spans, strict=True))
        commas = min(tags.count("$,"), 3)
        bags = []
        for word, role, bag in zip(self.words, self.roles, self.word_bags, strict=True):
            head = words[word.head]
            opens = role if spans.get(head.token) != spans[word.token] else ""
            peers = min(sum(other.pos == word.pos for other in self.tree.children(head)), 3)
            second, before, tag, after, _ = tags[word.i : word.i + 5]
            extra = [
                f"opens={opens},{word.pos},{word.dep}",
                f"opens,rule_count={opens},{word.pos},{min(self.ruled.count, 4)}",
                f"peers={word.pos},{peers},{opens}",
                f"alike={word.pos},{min(sum(other.pos == word.pos for other in words), 4)}",
                f"left={second},{before},{tag}",
                f"around={before},{tag},{after}",
                f"commas={commas},{before},{word.text.istitle()}",
                f"ending={word.text[-2:]},{word.text.istitle()}",
            ]
            bags.append(bag + extra)
        return bags

    def member_bags(self) -> list[Bag]:
        """A word's place in a span also depends on what splits the sentence."""
        rules = sorted(set(self.ruled.rules))
        context = [f"has_rule={rule}" for rule in rules]
        context += [f"root={self.names[root.i]}" for root in self.tree.roots[:1]]
        context.append(f"length={min(len(self.words) // 2, 8)}")
        return [
            [*bag, *context, f"role,rules={role},{'+'.join(rules)}"]
            for bag, role in zip(self.word_bags, self.roles, strict=True)
        ]

    def pair_bag(self, left: int, right: int) -> Bag:
        first, second = self.words[left], self.words[right]
        up, down = self._lineages[left], self._lineages[right]
        shared = len(set(up) & set(down))
        rise = [self.tree.words[i] for i in up[: len(up) - shared]]
        fall = [self.tree.words[i] for i in down[: len(down) - shared]]
        forks = ",".join(self._link(path[-1]) if path else "self" for path in (rise, fall))
        spans = self.rule_spans[left], self.rule_spans[right]
        ruling = "same" if spans[0] & spans[1] else "apart" if all(spans) else "open"
        between = self.tree.words[first.i + 1 : second.i]
        return [
            f"ruling={ruling}",
            f"ruling,roles={ruling},{self.roles[left]},{self.roles[right]}",
            f"ruling,forks={ruling},{forks}",
            f"forks={forks}",
            f"distance={min(right - left, 7)}",
            f"steps={min(len(rise), 3)},{min(len(fall), 3)},{shared > 0}",
            f"tags={first.tag},{second.tag}",
            f"deps={first.dep},{second.dep}",
            f"left={self.names[first.i]}",
            f"right={self.names[second.i]}",
            f"left_link={self._link(first)}",
            f"right_link={self._link(second)}",
            f"top={self.names[up[-shared]] if shared else ''}",
            f"rule_count={min(self.ruled.count, 4)}",
            *(f"rise={self._link(word)}" for word in rise),
            *(f"fall={self._link(word)}" for word in fall),
            *(f"via={self.names[word.i]}" for word in rise + fall if word.pos == "ADP"),
            *(f"between={tag}" for tag in sorted({word.tag for word in between})),
        ]

    @cached_property
    def _lineages(self) -> list[list[int]]:
        return [[word.i, *(above.i for above in self.tree.ancestors(word))] for word in self.words]

    @staticmethod
    def _link(word: Word) -> str:
        return f"{word.dep}/{word.pos}"

    def _word_bag(self, word: Word, role: str) -> Bag:
        words, name = self.tree.words, self.names[word.i]
        head = words[word.head]
        head_name = self.names[head.i]
        before = words[word.i - 1] if word.i else None
        after = words[word.i + 1] if word.i + 1 < len(words) else None
        children = self.tree.children(word)
        siblings = [] if head is word else self.tree.children(head)
        return [
            f"word={word.lemma.lower()}",
            f"tag={word.tag}",
            f"dep={word.dep}",
            f"role={role}",
            f"role,tag={role},{word.tag}",
            f"link={word.dep},{word.tag},{head.pos}",
            f"name,link={name},{word.dep},{head.pos}",
            f"name,head={name},{head_name}",
            f"head={head.lemma.lower()}",
            f"head_link={word.dep},{head.dep},{words[head.head].pos}",
            f"side={word.tag},{word.i < head.i},{word.token == self.tokens[0]}",
            f"before={before.tag if before else ''}",
            f"after={after.tag if after else ''}",
            f"before_name={self.names[before.i] if before else ''}",
            f"after_name={self.names[after.i] if after else ''}",
            f"size={word.pos},{min(len(children), 4)}",
            *(f"form={part}" for part in word.morph.split("|") if part.startswith(("Deg", "Case"))),
            *(f"child={child.dep},{child.pos}" for child in children),
            *(f"child_name={child.lemma.lower()}" for child in children),
            *(f"sibling={other.dep},{other.pos}" for other in siblings if other is not word),
        ]
