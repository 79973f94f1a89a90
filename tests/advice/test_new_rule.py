"""A rule is one file. Nothing else has to know it; the page's turn is in server/test_page.py."""

import csv
import html
import io
import json
import re
import zipfile

import pytest
import requests
from advice_stand_ins import with_scarf_rule
from served import PLAIN, Served
from writer_files import docx, paragraph


@pytest.fixture(autouse=True)
def scarf_rule(tmp_path_factory):
    with with_scarf_rule(tmp_path_factory.mktemp("checks")):
        yield


@pytest.fixture
def check(command, tmp_path):
    (tmp_path / "a.docx").write_bytes(docx(paragraph(PLAIN)))

    def check(ending):
        assert command("stage-lab", "check", "a.docx", "-o", f"b.{ending}").returncode == 1
        return (tmp_path / f"b.{ending}").read_bytes()

    return check


def test_the_terminal(check):
    report = check("txt").decode()
    assert "Consider: Scarf “Schal”: Say scarf otherwise. [scarf]" in report
    assert "Sure fix: Hut" in report


def test_json(check):
    finding = json.loads(check("json"))
    place, message = [PLAIN.index("Schal"), len(PLAIN) - 1], "Say scarf otherwise."
    issue = {"rule": "scarf", "level": "consider", "ranges": [place], "message": message}
    assert finding["issues"] == [issue | {"fix": "Hut", "replaces": place, "sure": True}]
    assert (finding["kind"], finding["rewrite"]) == ("scarf", "Anna kauft einen Hut.")


def test_csv(check):
    [row] = csv.DictReader(io.StringIO(check("csv").decode("utf-8-sig")), delimiter=";")
    assert (row["Rule"], row["Words"], row["Reason"]) == ("scarf", "Schal", "Say scarf otherwise.")


def test_html(check):
    report = html.unescape(check("html").decode())
    assert re.search(r"einen <\w+[^>]*>Schal</", report) and "Say scarf otherwise." in report


def test_word(check):
    copy = zipfile.ZipFile(io.BytesIO(check("docx")))
    body = copy.read("word/document.xml").decode()
    [commented] = re.findall("(<w:commentRangeStart.*?)<w:commentRangeEnd", body)
    assert re.sub("<.*?>", "", commented) == "Schal"
    assert "Say scarf otherwise." in copy.read("word/comments.xml").decode()


def test_languagetool():
    with Served() as server:
        [match] = requests.post(f"{server.url}/v2/check", {"text": PLAIN}).json()["matches"]
    assert PLAIN[match["offset"] :][: match["length"]] == "Schal"
    assert (match["rule"]["id"], match["message"]) == ("STAGE_LAB_SCARF", "Sagen Sie es anders.")
    assert match["replacements"] == [{"value": "Hut"}]
