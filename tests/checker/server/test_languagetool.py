"""LanguageTool's protocol, with a real client. The user's own server is a stand-in."""

import json
from urllib.parse import parse_qsl

import pytest
import requests
from advice_stand_ins import with_scarf_rule
from fastapi import FastAPI, Request, Response
from language_tool_python import LanguageTool
from served import CLAUSES, LIST, NOTE, PLAIN, REWRITE, Served, checker, few_rules

from stage_lab.advice.rule_book import rules
from stage_lab.advice.settings import Settings
from stage_lab.checker.server.api import create_app
from stage_lab.checker.server.languagetool.relay import Relay
from stage_lab.errors import StageLabError

pytestmark = pytest.mark.slow

TEXT = f"😀 {PLAIN} 👩‍👩‍👧\r\n\r\n{CLAUSES} {NOTE} {LIST}"


@pytest.fixture(scope="module")
def url():
    with Served() as server:
        yield f"{server.url}/v2/"


def marked(text, stretch):
    start = 2 * stretch["offset"]
    return text.encode("utf-16-le")[start : start + 2 * stretch["length"]].decode("utf-16-le")


def ask(url, headers=None, **fields):
    return requests.post(f"{url}check", data={"language": "de-DE", **fields}, headers=headers)


def test_a_real_client_gets_right_offsets_after_emoji(url):
    with LanguageTool("de-DE", remote_server=url.removesuffix("v2/")) as client:
        clauses, listing = client.check(TEXT)
        assert client.correct(TEXT) == TEXT.replace(CLAUSES, REWRITE).replace(
            LIST, [*listing.replacements, LIST][0]
        )
    assert [TEXT[m.offset :][: m.error_length] for m in (clauses, listing)] == [CLAUSES, LIST]
    assert clauses.rule_id == "STAGE_LAB_CLAUSES" and "Satz" in clauses.message


@pytest.mark.parametrize(
    ("fields", "sentences"),
    [
        ({"language": "auto"}, [CLAUSES, LIST]),
        ({"language": "en-US"}, []),
        ({"language": "de-AT", "level": "picky"}, [CLAUSES, "blauen", LIST]),
        ({"disabledRules": "X,STAGE_LAB_LIST"}, [CLAUSES]),
        ({"enabledRules": "STAGE_LAB_ADJECTIVE"}, [CLAUSES, "blauen", LIST]),
        ({"disabledCategories": "STYLE"}, []),
        ({"enabledRules": "STAGE_LAB_LIST", "enabledOnly": "true"}, [LIST]),
    ],
)
def test_the_clients_options(url, fields, sentences):
    found = ask(url, text=TEXT, **fields).json()["matches"]
    assert [marked(TEXT, match) for match in found] == sentences
    assert [marked(match["context"]["text"], match["context"]) for match in found] == sentences


def test_english_is_left_alone_and_an_add_on_gets_each_match_once(url):
    answer = ask(url, text="She buys bread and he cooks, because it is late.", language="auto")
    assert answer.json()["language"]["code"] == "en-US" and not answer.json()["matches"]
    modes = ("textLevelOnly", "allButTextLevelOnly")
    data = json.dumps({"text": f"\ud83d {CLAUSES}"})
    [match] = [m for mode in modes for m in ask(url, data=data, mode=mode).json()["matches"]]
    assert match["offset"] == 2


def test_an_add_on_gets_sentences_with_the_whole_text_and_words_with_the_lines(tmp_path):
    with with_scarf_rule(tmp_path), Served() as server:
        object.__setattr__(rules()["scarf"], "about_words", True)
        text = f"{PLAIN}\n{CLAUSES}".replace(" und", "\nund")
        for mode, rule in [("textLevelOnly", "CLAUSES"), ("allButTextLevelOnly", "SCARF")]:
            [match] = ask(f"{server.url}/v2/", text=text, mode=mode).json()["matches"]
            assert match["rule"]["id"] == f"STAGE_LAB_{rule}"


def fixed(text, answer):
    """The text with each replacement, and the stretches that they covered."""
    covered = []
    for match in reversed(answer.json()["matches"]):
        start, end = match["offset"], match["offset"] + match["length"]
        for replacement in match["replacements"]:
            covered.append(text[start:end])
            text = text[:start] + replacement["value"] + text[end:]
    return text, "".join(covered)


@pytest.mark.parametrize(
    ("around", "fix"),
    [
        ("| {} | Markt |", REWRITE.replace("\n", " ")),
        ("Markt | {}", REWRITE.replace("\n", " ")),
        ("## {}", REWRITE.replace("\n", " ")),
        ("| Markt |\n\n{}\n\n# Ende", REWRITE),
    ],
)
def test_a_replacement_cuts_no_row_or_heading(url, around, fix):
    text = around.format(CLAUSES)
    assert fixed(text, ask(url, text=text))[0] == around.format(fix)


@pytest.mark.parametrize(
    "word", ["Brot\u200b und", "das \u200b Brot", "Suppe\u200b.", "die\xa0Suppe"]
)
def test_a_replacement_covers_no_anchor_and_loosens_no_space(url, word):
    plain = " ".join(word.replace("\u200b", "").split())
    text = CLAUSES.replace(plain, word)
    after, covered = fixed(text, ask(url, text=text))
    assert "\u200b" not in covered
    assert all(after.count(unseen) == text.count(unseen) for unseen in "\u200b\xa0")
    assert after != text or word.startswith("Brot")


def test_libreoffice_sends_its_text_unencoded(url):
    text = "Meier & Co zahlt 5%ab. " + CLAUSES.replace("Brot", "C++-Buch")
    answer = requests.post(f"{url}check", data=f"text={text}&language=de-DE".encode())
    match = answer.json()["matches"][-1]
    assert match["sentence"] == text.partition(". ")[2] and match["sentence"].endswith(
        marked(text, match)
    )


def test_what_clients_ask_about_the_server(url):
    assert requests.get(f"{url}info").json()["software"]["name"] == "stage-lab"
    assert requests.get(f"{url}maxtextlength").text == "300000"
    answer = ask(url, text=CLAUSES, language="auto", preferredVariants="en-GB,de-AT").json()
    assert answer["language"]["code"] == "de-AT" and answer["matches"]


def test_offsets_count_markup_and_no_replacement_removes_it(url):
    parts = [
        *({"markup": "<h1>"}, {"text": "😀 Der Markt"}, {"markup": "</h1>", "interpretAs": "\n\n"}),
        *({"text": f"{CLAUSES} Wir kaufen das "}, {"markup": "<b>"}, {"text": "Brot"}),
        *({"markup": "</b>"}, {"text": " und Sie kochen die Suppe."}),
        {"markup": "", "interpretAs": " Er geht."},
    ]
    source = "".join(part.get("text", part.get("markup")) for part in parts)
    plain, bold = ask(url, data=json.dumps({"annotation": parts})).json()["matches"]
    assert marked(source, plain) == CLAUSES and plain["replacements"]
    assert marked(source, bold) == "und Sie kochen die Suppe"
    assert not bold["replacements"]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        *(({}, 400), ({"text": "a", "data": "{}"}, 400), ({"text": "a" * 300_001}, 413)),
        *(({"data": data}, 400) for data in ("{", "[]", "{}", '{"annotation": [1]}', "[" * 5000)),
    ],
)
def test_bad_requests_get_one_line(url, fields, status):
    response = ask(url, **fields)
    assert response.status_code == status and response.text.startswith("Error: ")


@pytest.mark.parametrize("origin", ["chrome-extension://abcdef", "moz-extension://12-ab"])
def test_add_ons_may_use_this_protocol_only(url, origin):
    headers = {"Origin": origin}
    assert ask(url, headers, text=PLAIN).headers["Access-Control-Allow-Origin"] == origin
    asking = {**headers, "Access-Control-Request-Method": "POST"}
    assert requests.options(f"{url}check", headers=asking).ok
    assert requests.post(url.replace("v2/", "api/check"), headers=headers).status_code == 403


def test_other_sites_are_refused(url):
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        assert ask(url, {"Origin": origin}, text=PLAIN).status_code == 403
    query = {"text": CLAUSES, "language": "de"}
    assert requests.get(f"{url}check", query).json()["matches"]
    for picture in ({"Sec-Fetch-Site": "cross-site"}, {"User-Agent": "Mozilla/5.0"}):
        assert requests.get(f"{url}check", query, headers=picture).status_code == 403


def test_the_settings_apply():
    with Served(settings=Settings("note", accepted=(CLAUSES,))) as server:
        found = ask(f"{server.url}/v2/", text=TEXT).json()["matches"]
    assert [match["sentence"] for match in found] == [NOTE, LIST]


def test_the_users_own_server_is_merged_in(caplog):
    other, asked = FastAPI(), []
    other.get("/v2/languages")(lambda: [{"longCode": "de-DE"}, {"longCode": "fr"}])

    @other.post("/v2/check")
    async def check(request: Request):
        asked.append(dict(parse_qsl((await request.body()).decode())))
        if len(asked) > 1:
            return Response(f"Error in {TEXT}", 200 if len(asked) == 2 else 500)
        found = [{"offset": at, "length": 1, "sentence": "theirs"} for at in (3, 90)]
        return {"language": {"code": "de-DE"}, "matches": found}

    with Served(other) as theirs, Served(relay=Relay(f"{theirs.url}/v2/")) as ours:
        url = f"{ours.url}/v2/"
        codes = [language["longCode"] for language in requests.get(f"{url}languages").json()]
        assert codes.count("de-DE") == codes.count("fr") == 1
        merged = ask(url, text=TEXT, disabledRules="X").json()["matches"]
        assert [match["sentence"] for match in merged] == ["theirs", CLAUSES, "theirs", LIST]
        assert asked == [{"language": "de-DE", "text": TEXT, "disabledRules": "X"}]
        failed = [ask(url, text=TEXT).json() for _ in range(2)]
        theirs.stop()
        failed.append(ask(url, text=TEXT).json())
    assert all(len(f["matches"]) == 2 and f["warnings"]["incompleteResults"] for f in failed)
    assert caplog.text.count("its matches are missing") == 1 and PLAIN not in caplog.text


def test_a_server_that_names_itself_answers_once():
    with Served(FastAPI()) as server:
        server.app = create_app(checker(), settings=few_rules(), relay=Relay(server.url))
        assert len(ask(f"{server.url}/v2/", text=CLAUSES).json()["matches"]) == 1


@pytest.mark.parametrize("address", ["localhost:8081", "ftp://localhost", "http://localhost:x"])
def test_a_mistyped_address(address):
    with pytest.raises(StageLabError, match="give an address like"):
        Relay(address)
