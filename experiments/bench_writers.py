"""Time `stage-lab check` and `stage-lab serve` on a plain text of some thousand words.

Usage: python experiments/bench_writers.py TEXT_FILE [--peer PYTHON] [--rounds N]

It measures the environment of that Python, so the writers' distribution can run it too.
With --peer it only compares `check` with LanguageTool's rules for simple German. PYTHON is that of
an environment with lingotweaker==0.2.8 and lingotweaker-data-de==0.1.6.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from stage_lab.backends.spacy_pipelines import pipeline_folder
from stage_lab.documents.sentences.reading import PIPELINE
from stage_lab.support.text.encoding import read_text

STAGE_LAB = str(Path(sys.executable).with_name("stage-lab"))
PEER = """
import sys, lt_py
engine = lt_py.Engine("de-DE", variant="de-DE-x-simple-language", picky=True)
print(engine.check(open(sys.argv[1], encoding="utf-8").read()))
"""
PAGE_WORDS = 300
REQUESTS = 100
CLIENTS = 8


def measure(*command: str) -> tuple[float, float]:
    """CPU seconds, which other jobs hardly change, and peak megabytes of a process, on Linux."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def check(text: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text.txt").write_text(text, encoding="utf-8")
        return measure(STAGE_LAB, "check", f"{folder}/text.txt")


def bench_check(text: str, page: str) -> None:
    for size in (text, "\n\n".join([text] * 10)):
        seconds, megabytes = check(size)
        print(f"check, {len(size.split())} words: {seconds:.1f} CPU s, {megabytes:.0f} MB")
    load = f"import spacy; spacy.load({str(pipeline_folder(PIPELINE))!r})"
    pairs = [(check(page)[0], measure(sys.executable, "-c", load)[0]) for _ in range(5)]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"one page: {ours:.2f} CPU s; spaCy's start-up: {bare:.2f} CPU s; ratio {ours / bare:.2f}"
    )


def bench_peer(path: Path, python: str, rounds: int) -> None:
    """Start-up is included. The two take turns at going first."""
    sides = [("check", (STAGE_LAB, "check")), ("peer", (python, "-c", PEER))]
    for _, command in sides:  # A crash also exits with 1, so each must first say something.
        assert subprocess.run([*command, path], capture_output=True).stdout, f"failed: {command}"
    clock: dict[str, list[float]] = {name: [] for name, _ in sides}
    for turn in range(rounds):
        for name, command in sides[:: -1 if turn % 2 else 1]:
            start = time.perf_counter()
            cpu, megabytes = measure(*command, str(path))
            clock[name].append(time.perf_counter() - start)
            print(f"{name}: {clock[name][-1]:.1f} s, {cpu:.1f} CPU s, {megabytes:.0f} MB")
    ours, theirs = map(statistics.median, clock.values())
    print(f"check is {theirs / ours:.2f} times as fast on the clock")


def bench_serve(pages: list[str]) -> None:
    command = [STAGE_LAB, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.findall(r"http://\S+", server.stdout.readline())[0] + "api/check"
            answers = [requests.post(url, json={"text": page}) for page in pages]
            with ThreadPoolExecutor(CLIENTS) as pool:
                again = list(pool.map(lambda page: requests.post(url, json={"text": page}), pages))
        finally:
            server.terminate()
    times = [1000 * answer.elapsed.total_seconds() for answer in answers]
    median, tail = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"serve, {PAGE_WORDS} words: median {median:.0f} ms, 95th percentile {tail:.0f} ms")
    same = sum(b.ok and a.content == b.content for a, b in zip(answers, again, strict=True))
    print(f"serve, {CLIENTS} clients at once: {same} of {len(pages)} answers as from one client")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("text_file", type=Path)
    parser.add_argument("--peer")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.peer:
        bench_peer(arguments.text_file, arguments.peer, arguments.rounds)
        sys.exit()
    text = read_text(arguments.text_file)
    words = re.findall(r"\S+\s*", text)
    pages = ["".join(words[i : i + PAGE_WORDS]) for i in range(0, len(words), PAGE_WORDS)]
    bench_check(text, pages[0])
    bench_serve(pages[:REQUESTS])
