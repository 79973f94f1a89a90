"""The real server on a loopback port, through its API."""

import mimetypes
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from served import LIST, Served
from typer.testing import CliRunner
from writer_files import docx, paragraph

from stage_lab.checker.server import api
from stage_lab.cli import app
from stage_lab.errors import StageLabError
from stage_lab.support.cache import cache_folder

pytestmark = pytest.mark.slow

LONG = "Anna kauft einen Schal und Paul kocht die Suppe."
SHORT = "Anna kauft einen Schal."
ACCEPTED = "Kommen Sie vorbei und machen Sie mit."
LETTER = docx(paragraph("Der Schal", style="berschrift1"), paragraph(LONG), paragraph(SHORT))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The server's working folder, cache and temporary folder."""
    folder = tmp_path_factory.mktemp("server")
    (folder / "spacy").symlink_to(cache_folder() / "spacy")
    (folder / "stage-lab.toml").write_text(
        f'level = "split"\naccepted = ["{ACCEPTED}"]\nselect = ["statements"]'
    )
    return folder


@pytest.fixture(scope="module")
def url(home):
    command = [sys.executable, "-c", "from stage_lab.cli import main; main()", "serve", "--port=0"]
    command += ["--level=consider"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STAGE_LAB_CACHE", str(home))
        patch.setenv("TMPDIR", str(home))
        server = subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, text=True)
    with server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()


def post(url, text, **settings):
    return requests.post(f"{url}/api/check", json={"text": text, **settings})


def test_text(url):
    answer = post(url, f"{LONG} {SHORT}", language="de").json()
    flagged, passed = answer["findings"]
    assert flagged["kind"] == "clauses" and "Satz" in flagged["explanation"]
    assert len(flagged["statements"]) == len(flagged["phrases"]) == flagged["count"] > 1
    assert flagged["issues"][0]["message"] == flagged["explanation"] and not passed["issues"]
    assert answer["summary"] == {"sentences": 2, "flagged": 1, "too_long": 0, "fragments": 0}
    assert post(url, LONG, max_statements=6).json()["summary"]["flagged"] == 0
    assert post(url, "").json()["findings"] == []


def test_files_are_checked_and_nothing_is_written(url, home):
    answer = requests.post(f"{url}/api/check-file?name=a.docx", data=LETTER).json()
    assert [finding["flagged"] for finding in answer["findings"]] == [False, True, False]
    refused = requests.post(f"{url}/api/check-file?name=a.pdf&language=de", data=b"%PDF-1.7")
    assert refused.status_code == 422 and refused.json()["detail"].startswith(
        "a.pdf: Die PDF-Datei"
    )
    written = {path.name for path in home.iterdir() if path.is_file() or any(path.iterdir())}
    assert written == {"spacy", "strings", "stage-lab.toml"}  # The first two are the parser's.


def test_an_empty_file_gets_a_notice(url):
    answer = requests.post(f"{url}/api/check-file?name=a.txt", data=b"").json()
    assert not answer["findings"] and answer["notices"][0].startswith("a.txt: no readable text")


def test_the_folders_settings_apply_and_the_option_outweighs_them(url):
    text = f"{ACCEPTED} {LIST}"
    assert [f["accepted"] for f in post(url, text).json()["findings"]] == [True, False]
    [match] = requests.post(f"{url}/v2/check", {"text": text}).json()["matches"]
    assert match["offset"] > len(ACCEPTED)


def test_a_client_that_offers_http_2_gets_its_answer(url):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert requests.post(f"{url}/v2/check", {"text": LONG}, headers=offer).json()["matches"]


def test_content_types_do_not_come_from_the_system(monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    with Served() as server:
        for name, expected in [("page.js", "text/javascript"), ("page.css", "text/css")]:
            response = requests.get(f"{server.url}/static/{name}")
            assert response.headers["Content-Type"] == f"{expected}; charset=utf-8"
        assert requests.get(f"{server.url}/static/..%2Fapi.py").status_code == 404
        assert "unsafe" not in requests.get(server.url).headers["Content-Security-Policy"]


def test_eight_clients_each_get_their_own_answer(url):
    texts = [f"Anna kauft {number} Äpfel. {LONG}" for number in range(2, 34)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda text: post(url, text).json(), texts))
    assert [" ".join(f["text"] for f in answer["findings"]) for answer in answers] == texts


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b'{"text": 1}', b'{"text": "a", "max_statements": 0}', b'{"text":"\\ud800"}'],
)
def test_malformed_requests(url, body):
    headers = {"Content-Type": "application/json"}
    response = requests.post(f"{url}/api/check", data=body, headers=headers)
    assert response.status_code == 422 and "openapi.json" in response.json()["detail"]


def test_size_limits(url):
    assert post(url, "a" * (api.MAX_CHARACTERS + 1)).status_code == 413
    assert post(url, "a" * api.MAX_TEXT_BYTES).status_code == 413
    undeclared = (b"PK\x03\x04" * 2**18 for _ in range(api.MAX_FILE_BYTES // 2**20 + 1))
    assert requests.post(f"{url}/api/check-file", data=undeclared).status_code == 413


def test_only_its_own_names_and_page_are_served(url):
    assert requests.get(url, headers={"Host": "localhost:1"}).status_code == 200
    assert requests.get(url, headers={"Host": "other.example"}).status_code == 400
    foreign = {"Origin": "http://other.example"}
    assert requests.post(f"{url}/api/check-file", data=b"a", headers=foreign).status_code == 403


def test_openapi_describes_both_calls(url):
    description = requests.get(f"{url}/openapi.json").json()
    assert set(description["paths"]) == {"/api/check", "/api/check-file"}
    assert "statements" in description["components"]["schemas"]["Finding"]["properties"]


def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(app, ["serve", "--port", str(taken.getsockname()[1])])
    assert isinstance(result.exception, StageLabError) and "another --port" in str(result.exception)
