"""Finding the commands in a page's ```sh blocks, and trying each as far as the sample allows."""

import functools
import re
import shlex
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import in_process
import typer
from fastapi.testclient import TestClient
from omegaconf import OmegaConf
from writer_files import docx, paragraph

from stage_lab.cli import app
from stage_lab.corpus import datasets
from stage_lab.corpus.task_csv import write_predictions
from stage_lab.lab.runs import run as experiment
from stage_lab.lab.runs.config import CONFIG_FOLDER, RunSettings, build, resolve
from stage_lab.lab.sweeps import sweeping
from stage_lab.predictors.baselines import Halves
from stage_lab.predictors.saved.loading import NAMED
from stage_lab.types import Annotation

ROOT = Path(__file__).parents[2]
# Only the shell's syntax and the paths into the repository are checked for these.
OTHER_PROGRAMS = {
    *(".", "cat", "cd", "cp", "curl", "echo", "export", "git", "hf", "jq", "jupyter", "mkdir"),
    *("pip", "pipx", "pytest", "python", "python3", "source", "uv", "uvx"),
}
RUN_FOR_REAL = {
    "bench",
    "check",
    "compare",
    "doctor",
    "export",
    "predict",
    "score",
    "serve",
    "stats",
}
# A name of a run, a folder or a host that the reader fills in.
PLACEHOLDER = re.compile(r"\b(DIR|FOLDER|FILE|NAME|RUN_ID|URL)\b")
LEAVES_THE_MACHINE = re.compile(r"https?://|google(?!-)|LocalTranslator|PromptedLLM", re.I)
SENTENCE = "Am Montag kauft Anna im Markt einen roten Schal."
DOCUMENTS = {
    ".docx": docx(paragraph(SENTENCE)),
    ".html": f"<p>{SENTENCE}</p>".encode(),
    ".md": SENTENCE.encode(),
    ".txt": SENTENCE.encode(),
    ".csv": (datasets.SAMPLE_FOLDER / "test.csv").read_bytes(),
}


def lines_of(page):
    blocks = re.findall(r"^ *```(?:sh|bash|shell)\n(.*?)^ *```", page, re.S | re.M)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [line.strip() for line in lines if line.strip() and not line.strip().startswith("#")]


def save_files_of(page, folder):
    for name, content in re.findall(r"Save this as `(.+?)`:\n\n```\w+\n(.+?)```", page, re.S):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def commands_of(line):
    """The words of each command in a line, without variables set for it and redirections."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands, words = [[]], iter(lexer)
    for word in words:
        if word in ("|", "&&", "||", ";", "&"):
            commands.append([])
        elif word in (">", ">>", "<"):
            next(words)
        elif commands[-1] or not re.match(r"\w+=", word):
            commands[-1].append(word)
    return list(filter(None, commands))


class Reader:
    """Follows the docs in an empty folder. Raises where a command is wrong."""

    def __init__(self, folder, shrink):
        self.folder, self.shrink = folder, shrink

    def follow(self, line):
        assert subprocess.run(["sh", "-n", "-c", line]).returncode == 0, "no valid shell"
        for words in commands_of(line):
            for word in words:
                _check_repository_path(word)
            match [words[0].removeprefix(".venv/bin/"), *words[1:]]:
                case ["python" | "python3", "-m", "stage_lab", *arguments]:
                    self.train(arguments)
                case ["stage-lab", *arguments]:
                    self.stage_lab(arguments)
                case ["make", *arguments]:
                    self.make(arguments)
                case ["mlflow", name, *arguments]:
                    from mlflow.cli import cli

                    cli.get_command(None, name).make_context(name, arguments)
                case ["python" | "python3", "-m", module, *_]:
                    assert module in ("build", "pip", "pytest", "spacy", "venv"), "unknown module"
                case [program, *_]:
                    assert program in OTHER_PROGRAMS or (ROOT / program).is_file(), "no program"

    def make(self, arguments):
        targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
        for word in arguments:
            if word.startswith("ARGS="):
                self.train(shlex.split(word.removeprefix("ARGS=")))
            else:
                assert "=" in word or word in targets, f"make has no target {word}"

    def train(self, arguments):
        """A single run is made on the sample. A sweep is planned, and its jobs are built."""
        run_experiment = experiment.run_experiment

        def small_run(config, folder):
            _build_all(config)
            if not _needs_the_user(config):
                config.data = OmegaConf.load(CONFIG_FOLDER / "data" / "sample.yaml")
                config.record = None
                self.shrink(config.model)
                run_experiment(config, folder)

        def build_jobs(_, jobs):
            for job in jobs:
                _build_all(OmegaConf.create(job.settings))
            raise SystemExit

        arguments = list(map(_with_a_choice, arguments))
        with (
            patch.object(experiment, "run_experiment", small_run),
            patch.object(sweeping.Launcher, "run", build_jobs),
            patch.object(datasets, "stage", datasets.sample),
        ):
            self.run("train", arguments)

    def stage_lab(self, arguments):
        """Runs on made-up files and models. The guide to own data covers the rest."""
        if {"--help", "--version"} & set(arguments):
            return self.run("stage-lab", arguments)
        name, *options = arguments
        command = typer.main.get_command(app).commands[name]
        if hasattr(command, "commands"):
            command = command.commands[options.pop(0)]
        given = command.make_context(name, options).params
        if name not in RUN_FOR_REAL or given.get("experiment"):
            return None
        if name == "compare" and not self.has_sources(given):
            return None
        for model in _values(given, "model", "models", "baseline"):
            if model not in NAMED:
                Halves().save(self.folder / model)
        read = ["sentences"] if name in ("predict", "bench") else []
        for path in _values(given, "files", "sources", "gold", "predictions", *read):
            self.provide(Path(path))
        with (
            patch(
                "stage_lab.lab.measure.bench.ProcessPoolExecutor", lambda *_: ThreadPoolExecutor()
            ),
            patch("uvicorn.Server.run", _answer_once),
        ):
            free_port = ["--port", "0"] if name == "serve" else []
            return self.run("stage-lab", arguments + free_port, (0, 1) if name == "check" else (0,))

    def has_sources(self, given):
        if not given["sources"]:
            self.train(["model=halves", f"protocol={given['protocol'] or 'dev'}"])
        return all(s.endswith(".csv") or (ROOT / s).is_dir() for s in given["sources"] or ())

    def provide(self, path):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        if path.suffix in DOCUMENTS:
            (self.folder / path).write_bytes(DOCUMENTS[path.suffix])
        elif path.name != "-":
            # The repository's predictions are of the corpus. These have the same names.
            files = (ROOT / path).glob("*/*.csv")
            for file in (file for file in files if file.name != "probes.csv"):
                rows = [(id, Annotation(2, ((0,), (1,)))) for id in _scored_ids(file.stem)]
                write_predictions(self.folder / file.relative_to(ROOT), rows)

    def run(self, program, arguments, statuses=(0,)):
        result = in_process.run(program, arguments, self.folder, stdin=SENTENCE)
        assert result.returncode in statuses, result.stderr


def _values(given, *names):
    for value in filter(None, map(given.get, names)):
        yield from value if isinstance(value, list | tuple) else [value]


def _answer_once(server, sockets):
    """In place of serving until Ctrl-C."""
    client = TestClient(server.config.app, "http://127.0.0.1")
    assert client.get("/").is_success
    assert client.post("/api/check", json={"text": SENTENCE}).json()["findings"]


@functools.cache
def _scored_ids(protocol):
    config = OmegaConf.load(CONFIG_FOLDER / "protocol" / f"{protocol}.yaml")
    folds = build(config).folds(datasets.sample())
    return [example.sentence.id for fold in folds for example in fold.scored]


def _build_all(config):
    RunSettings.of(resolve(config))
    for group in ("model", "protocol", "augment"):
        if config[group]:
            build(config[group], group)


def _needs_the_user(config):
    settings = str(resolve(config))
    return PLACEHOLDER.search(settings) or LEAVES_THE_MACHINE.search(settings)


def _with_a_choice(override):
    """`model=NAME` stands for any choice of its group."""
    choices = {"model": "halves", "protocol": "dev", "data": "sample", "seed": "0"}
    key, _, value = override.partition("=")
    return f"{key}={choices[key]}" if key in choices and value.isupper() else override


def _check_repository_path(word):
    if extras := re.fullmatch(r"(?:\.|stage[-_]lab)\[(.+)\]", word):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        assert set(extras[1].split(",")) <= set(project["optional-dependencies"]), "no such extra"
    path = word.removeprefix("./").partition("::")[0]
    folders = (".ci/", "conf/", "docs/", "experiments/", "notebooks/", "packaging/", "tests/")
    if path.startswith(folders) and not PLACEHOLDER.search(path):
        assert any(ROOT.glob(path.rstrip("/"))), f"the repository has no {path}"
