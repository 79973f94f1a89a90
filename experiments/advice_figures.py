"""The figures of docs/checker.md, which gives the commands.

`changes` and `suggestions` print a random draw to be read, since no file holds their right answers.
"""

import argparse
import csv
import json
import random
import re
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

import stage_lab
from stage_lab.advice.rule import STATEMENTS
from stage_lab.advice.rule_book import rules
from stage_lab.advice.settings import Settings

DRAW = 100
DRAFTS = Path(__file__).parents[1] / "tests/advice/drafts.txt"
SIDES = ("original", "simplification")
STATEMENTS_ALONE = Settings(select=(STATEMENTS,))


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def print_scores(name, raised, wanted):
    hits = len(raised & wanted)
    print(f"{name}: precision {hits} of {len(raised)}, recall {hits} of {len(wanted)}")


def levels(checker, path, seed):
    """Shown issues about statements, against the column `act`."""
    rows = table(path)
    findings = checker.analyze_many((row["phrase"] for row in rows), settings=STATEMENTS_ALONE)
    raised = {n for n, found in enumerate(findings) if any(f.reaches("consider") for f in found)}
    print_scores("shown", raised, {n for n, row in enumerate(rows) if row["act"] == "1"})


def cases(checker, path, seed):
    """A right rewrite need not have the words of the example, so those that differ are printed."""
    rows = json_lines(path)
    findings = checker.analyze_many((row["text"] for row in rows), settings=STATEMENTS_ALONE)
    pairs = [(row, found[0].rewrite) for row, found in zip(rows, findings, strict=True)]
    for row, rewrite in pairs:
        if rewrite and rewrite.splitlines() != row["rewrite"]:
            print(f"{row['text']}\n  example: {row['rewrite']}\n  offered: {rewrite.splitlines()}")
    for name, has_example in (("traps", False), ("others", True)):
        offered = [rewrite for row, rewrite in pairs if bool(row["rewrite"]) == has_example]
        print(f"{name}: {sum(map(bool, offered))} of {len(offered)} rewritten")


def office(checker, path, seed):
    """Each rule per sentence, notes included; and shown issues in the clean sentences."""
    rows = json_lines(path)
    findings = checker.analyze_many(row["text"] for row in rows)
    issues = [[issue for finding in found for issue in finding.issues] for found in findings]
    for rule in sorted({rule for row in rows for rule in row["rules"]} & rules().keys()):
        raised = {n for n, found in enumerate(issues) if rule in {issue.rule for issue in found}}
        wanted = {n for n, row in enumerate(rows) if rule in row["rules"]}
        print_scores(rule, raised, wanted)
        for n in sorted(raised ^ wanted):
            print("   ", "needless:" if n in raised else "missed:", rows[n]["text"])
    clean = [found for row, found in zip(rows, findings, strict=True) if not row["rules"]]
    shown = [f.text for found in clean for f in found if f.reaches("consider")]
    print(f"clean sentences with a shown issue: {len(shown)} of {len(clean)}", *shown, sep="\n    ")


def hard_words(checker, path, seed):
    """Shown issues of `hard_word`, against the words in square brackets."""
    lines = path.read_text(encoding="utf-8").splitlines()
    texts = (re.sub(r"[\[\]]", "", line) for line in lines)
    findings = checker.analyze_many(texts, settings=Settings(select=("hard_word",)))
    shown = (
        (n, f, i) for n, fs in enumerate(findings) for f in fs for i in f.issues_from("consider")
    )
    raised = {(n, finding.words_of(issue)) for n, finding, issue in shown}
    wanted = {(n, word) for n, line in enumerate(lines) for word in re.findall(r"\[(.*?)\]", line)}
    print_scores("hard_word", raised, wanted)
    for name, words in (("needless:", raised - wanted), ("missed:", wanted - raised)):
        print(name, *(word for _, word in sorted(words)))


def splits(checker, path, seed):
    """Against the sentences that people split. Thresholds were chosen on the even documents."""
    rows = [row for row in table(path) if row["alignment"].startswith("1:")]
    rows = [row for row in rows if int(row["pair_id"]) % 2]
    findings = checker.analyze_many(row["original"] for row in rows)
    was_split = [row["alignment"] != "1:1" for row in rows]
    print(f"{len(rows)} sentences, {sum(was_split)} of them split")
    for name, holds in {
        "level split": lambda finding: finding.reaches("split"),
        "more than 12 words": lambda finding: len(finding.text.split()) > 12,
    }.items():
        right = {True: [], False: []}
        for found, truth in zip(findings, was_split, strict=True):
            right[truth].append(any(map(holds, found)) == truth)
        print(f"{name}: balanced accuracy {sum(sum(r) / len(r) for r in right.values()) / 2:.3f}")


def unseen(checker, mirror, seed):
    """Prints the text for `changes` and `suggestions`. The word rules saw Klexikon's A to C."""
    pairs = table(next(mirror.glob("rstodden/**/manual/open/test.csv")))
    lines = {row[side] for row in pairs if row["domain"] == "health" for side in SIDES}
    others = sorted({row["original"] for row in pairs if row["domain"] != "health"})
    articles = (p.read_text("utf-8") for p in sorted(mirror.glob("dennlinger/**/[D-Z]*.txt")))
    lexicon = [line for text in articles for line in text.splitlines() if line[:1] not in "= "]
    draw = random.Random(seed).sample
    print(
        DRAFTS.read_text("utf-8"),
        *sorted(lines),
        *draw(others, 600),
        *draw(lexicon, 2000),
        sep="\n\n",
    )


def changes(checker, path, seed):
    """What `--fix` changes in a text, word by word."""
    copy = path.with_suffix(".fixed.txt")
    copy.unlink(missing_ok=True)
    subprocess.run(["stage-lab", "check", path, "--fix", "-o", copy], stdout=subprocess.DEVNULL)
    found = []
    texts = (file.read_text("utf-8").split("\n\n") for file in (path, copy))
    for paragraphs in zip(*texts, strict=True):
        old, new = (re.findall(r"\S+|\n", paragraph) for paragraph in paragraphs)
        for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if kind != "equal":
                words = [
                    *old[max(0, a - 9) : a],
                    "[",
                    *old[a:b],
                    "=>",
                    *new[c:d],
                    "]",
                    *old[b : b + 7],
                ]
                found.append(" ".join(words).replace("\n", "⏎"))
    print(f"{len(found)} changes")
    for number, change in enumerate(random.Random(seed).sample(found, min(300, len(found))), 1):
        print(number, change)


def suggestions(checker, path, seed):
    """Those of the rules about words, and of `genitive`."""
    chosen = tuple(
        rule.id for rule in rules().values() if rule.about_words or rule.id == "genitive"
    )
    findings = checker.analyze_file(path, settings=Settings(select=chosen))
    shown = [(f, issue) for f in findings for issue in f.issues_from("consider")]
    offered = [(finding, issue) for finding, issue in shown if issue.fix and not issue.sure]
    print(f"{len(shown)} shown issues, {len(offered)} with a suggestion")
    for number, (finding, issue) in enumerate(random.Random(seed).sample(offered, DRAW), 1):
        marked = "".join(f"[{p}]" if n % 2 else p for n, p in enumerate(finding.pieces(issue)))
        print(" ".join(f"{number} {issue.rule}: {marked} => {issue.fix}".split()))


if __name__ == "__main__":
    measures = (levels, cases, office, hard_words, splits, unseen, changes, suggestions)
    figures = {each.__name__: each for each in measures}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("path", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    figures[arguments.figure](stage_lab.load(arguments.model), arguments.path, arguments.seed)
