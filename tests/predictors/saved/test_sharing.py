"""Models that come from someone else: folders, names and Hugging Face repositories."""

import hashlib
import json
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import ModelCard, close_session, constants, hf_api

from stage_lab.backends.huggingface import load_encoder
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.files import write_json
from stage_lab.predictors.baselines import ConjunctionSplit
from stage_lab.predictors.saved.loading import BUNDLED, load_model, model_folder

MARKER = (
    "import pathlib; pathlib.Path('ran').touch()\n"
    "from stage_lab.predictors.baselines import ConjunctionSplit\n"
    "class Light(ConjunctionSplit): pass\n"
)


def manifest(folder, name, **settings):
    write_json(folder / "manifest.json", {"format_version": 1, "class": name, "settings": settings})


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A working folder that is on Python's path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "shared_model").mkdir()
    yield tmp_path
    for name in ("shared_model", "shared_model.marker", "marker"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("layout", ["model", "package", "run", "ensemble", "on_path"])
def test_no_code_runs_from_a_models_folder(here, monkeypatch, layout):
    folder, name = here / "shared_model", "shared_model.marker.Light"
    (folder / ("__init__.py" if layout == "package" else "marker.py")).write_text(MARKER)
    if layout == "on_path":
        monkeypatch.syspath_prepend(folder)
        name = "marker.Light"
    if layout == "ensemble":
        manifest(folder, "stage_lab.predictors.ensemble.Ensemble", members=["x"])
        write_json(folder / "gives_spans.json", True)
    manifest(folder / {"run": "model", "ensemble": "member0"}.get(layout, ""), name)
    with pytest.raises(StageLabError, match="inside the model's own folder"):
        load_model("shared_model", trust=True)
    assert not (here / "ran").exists()


def test_a_class_beside_the_folder_is_the_users_own(here):
    (here / "marker.py").write_text(MARKER)
    manifest(here / "shared_model", "marker.Light")
    assert type(load_model("shared_model")).__name__ == "Light"


def test_a_name_means_a_bundled_model_unless_a_model_here_has_it(here):
    (here / "light").mkdir()
    assert model_folder("light") == BUNDLED["light"]
    ConjunctionSplit().save(here / "light")
    assert type(load_model("light")) is ConjunctionSplit


@pytest.fixture
def repository(here, monkeypatch):
    """A folder that a loopback stand-in for Hugging Face serves as hf://someone/model."""
    folder = here / "repository"

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            files = {file.name: file.read_bytes() for file in folder.iterdir()}
            commit = hashlib.sha1(b"".join(files.values())).hexdigest()
            if "/tree/" in self.path:
                answer = [
                    {"type": "file", "path": n, "size": len(b), "oid": n} for n, b in files.items()
                ]
            else:
                answer = {
                    "id": "someone/model",
                    "sha": commit,
                    "siblings": [{"rfilename": n} for n in files],
                }
            body = files.get(self.path.rpartition("/")[2], json.dumps(answer).encode())
            self.send_response(200 if "someone/model" in self.path else 404)
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body[:3] if self.path.endswith("/cut.bin") else body)

        do_HEAD = do_GET

        def do_CONNECT(self):
            self.send_error(407)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(hf_api.api, "endpoint", url)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield folder
        server.shutdown()


def test_an_exported_run_loads_from_a_repository(command, repository):
    command("train", "model=conjunction", "data=sample", "hydra.run.dir=run")
    assert command("stage-lab", "export", "run", "-o", repository).returncode == 0
    card = ModelCard.load(repository / "README.md")
    assert card.data.language == "de" and "- mae: " in card.text
    assert (repository / "trained_on.json").is_file()
    assert type(load_model("hf://someone/model")) is ConjunctionSplit
    with pytest.raises(StageLabError, match="hf://no/such: cannot download"):
        load_model("hf://no/such")


@pytest.mark.parametrize("name", ["marker.Light", "stage_lab.predictors.llm.predictor.PromptedLLM"])
def test_a_download_needs_trust_to_name_a_class_that_could_do_harm(here, repository, name):
    (here / "marker.py").write_text(MARKER)
    manifest(repository, name)
    with pytest.raises(StageLabError, match="add --trust"):
        load_model("hf://someone/model")
    assert not (here / "ran").exists()


def test_trust_lets_it(here, repository):
    (here / "marker.py").write_text(MARKER)
    manifest(repository, "marker.Light")
    assert type(load_model("hf://someone/model", trust=True)).__name__ == "Light"


def test_a_download_that_breaks_off_is_one_line(repository, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    manifest(repository, "stage_lab.predictors.baselines.Halves")
    (repository / "cut.bin").write_text("weights")
    with pytest.raises(Unavailable, match=r"cannot download the model .*the connection"):
        load_model("hf://someone/model")


def test_a_proxy_that_refuses_is_one_line(repository, monkeypatch, request):
    """The stand-in is the proxy too."""
    secure = constants.ENDPOINT.replace("http:", "https:")
    monkeypatch.setenv("https_proxy", constants.ENDPOINT)
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(constants, "ENDPOINT", secure)
    monkeypatch.setattr(hf_api.api, "endpoint", secure)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    close_session()  # A session reads the proxy when it starts.
    request.addfinalizer(close_session)
    with pytest.raises(Unavailable, match=r"407.*any proxy"):
        load_model("hf://no/such")


def test_weights_that_were_cut_short_are_one_line(tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    (folder / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(Unavailable, match=r"cannot load the model .*--force-download"):
        load_encoder(str(folder))
