"""The comparison page in a browser."""

import json
import shutil
from pathlib import Path
from unittest.mock import ANY

import pytest
from comparisons import PROBES, SCRIPT, cli, write

from stage_lab.types import Annotation

pytestmark = pytest.mark.slow

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@pytest.fixture(scope="module")
def page():
    """One tab for all tests, as each new one starts a process."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS).new_page()


@pytest.fixture
def open_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda sent: "/page.html" in sent.url or problems.append(sent.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def open_page(*arguments, screen=DESKTOP, scheme="light"):
        cli(*arguments, "--html", "page.html")
        page.set_viewport_size(screen)
        page.emulate_media(color_scheme=scheme)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not problems


def test_a_script_stays_text_in_the_page(open_page, own_files):
    page = open_page(*own_files)
    assert SCRIPT in page.locator("#rows td").nth(1).inner_text()
    assert page.title() != "hacked"
    assert page.locator("#rows img, #rows script, b, i").count() == 0
    marks = page.locator("#rows td").nth(1).locator("mark")
    assert marks.evaluate_all("all => all.map(m => m.dataset.statements)") == ["1", "1,2", "2"]
    assert "No speeds" in page.inner_text("body")


def test_the_page_filters_and_switches(open_page, results, sample):
    bench = {"model": "oracle", "one_at_a_time": False, "per_second": 10}
    (results / "bench.jsonl").write_text(json.dumps(bench))
    page, rows = open_page(results), "#rows tr"
    assert page.locator(".board:visible .speeds img").evaluate("image => image.naturalWidth")
    assert page.locator(rows).count() == len(sample["test"])

    page.select_option("#a", label="oracle")
    page.select_option("#b", label="majority (added baseline)")
    page.select_option("#outcome", "a")
    assert page.locator(rows).count() == sum(e.annotation.count > 1 for e in sample["test"])
    page.select_option("#slice", "2 statements")
    assert page.locator(rows).count() == sum(e.annotation.count == 2 for e in sample["test"])
    page.fill("#search", next(e.sentence.id for e in sample["test"] if e.annotation.count == 2))
    assert page.locator(rows).count() == 1

    page.select_option("#board", index=1)
    assert page.inner_text("#name-a") == "A: twos"
    assert "reporting frozen configs" in page.inner_text(".board:visible")


def test_the_verdict_marks_and_bars_are_those_of_the_terminal(open_page, close_race):
    page = open_page(*close_race)
    assert page.inner_text("main").startswith(cli(*close_race).strip().splitlines()[0])
    assert page.locator("td.result").all_inner_texts() == ["best", "tied", "worse"]
    reaches_the_line = """bars => bars.map(bar => {
        const line = bar.parentNode.querySelector(".zero").x1.baseVal.value;
        return bar.x1.baseVal.value <= line && line <= bar.x2.baseVal.value;
    })"""
    assert page.locator(".bar").evaluate_all(reaches_the_line) == [True, False]


def test_choices_survive_another_board_and_a_link_opens_at_its_list(open_page, results, sample):
    final = sample["eval"]
    write(results / "random" / "final.csv", final, [Annotation(9)] * len(final))
    page = open_page(results)
    page.select_option("#a", "random")
    assert page.inner_text("#name-a") == "A: random (seed 0)"
    page.select_option("#board", index=1)
    assert page.inner_text("#name-a") == "A: random"

    link = page.url + "&outcome=a-wrong"
    page.goto("about:blank")
    page.goto(link)
    assert abs(page.locator("#list").bounding_box()["y"]) < 2


def test_search_reads_across_a_line_break(open_page, tmp_path):
    rows = "sent-id,phrase,num_statements\n1,Anna kauft \\newline  Brot.,1\n2,Ali lacht.,1\n"
    (tmp_path / "gold.csv").write_text(rows)
    page = open_page("gold.csv", "--gold", "gold.csv")
    for words, found in {"kauft brot": 1, "new": 0}.items():
        page.fill("#search", words)
        assert page.locator("#rows tr").count() == found


def view(page):
    return page.evaluate("""() => [
        [...document.querySelectorAll("select, input")].map(control => control.value),
        document.querySelector("main").innerText,
    ]""")


def test_back_forward_and_reload_restore_controls_and_rows(open_page, results, tmp_path):
    page = open_page(results)
    views = [view(page)]
    steps = [("#b", "majority"), ("#outcome", "a"), ("#spans", "a"), ("#slice", "2 statements")]
    for control, value in steps:
        page.select_option(control, value)
        views.append(view(page))
    page.locator("#search").press_sequentially("und")
    views.append(view(page))
    page.select_option("#board", index=1)
    last = view(page)

    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/page.html").write_text("<!doctype html>")
    page.goto((tmp_path / "elsewhere/page.html").as_uri())
    page.go_back()
    assert view(page) == last
    for earlier in reversed(views):
        page.go_back()
        assert view(page) == earlier
    page.go_forward()
    page.go_forward()
    assert view(page) == views[2]
    page.click("nav >> text=Sentences")
    page.reload()
    assert view(page) == views[2]

    # An address from another comparison shows the defaults.
    page.goto(page.url.partition("#")[0] + "#board=gone&a=gone&outcome=constructor&spans=%&rows=x")
    assert view(page) == views[0]


def test_spans_are_filtered_apart_from_counts(open_page, results, sample):
    test = sample["test"]
    gold = [example.annotation for example in test]
    cut_short = [Annotation(a.count, tuple(span[:1] for span in a.spans)) for a in gold]
    changed = sum(cut != whole for cut, whole in zip(cut_short, gold, strict=True))
    write(results / "short.csv", test, cut_short)
    write(results / "reordered.csv", test, [Annotation(a.count, a.spans[::-1]) for a in gold])
    write(results / "counts.csv", test, [Annotation(a.count) for a in gold])
    page = open_page(results, "--protocol", "dev")

    def found(b, spans):
        page.select_option("#b", b)
        page.select_option("#spans", spans)
        return page.locator("#rows tr").count()

    page.select_option("#a", "oracle")
    page.select_option("#outcome", "both")
    assert found("short", "a") == found("short", "differ") == changed > 0
    assert page.locator("#rows >> text=spans ✗").count() == changed
    assert found("short", "both") == len(test) - changed
    assert found("reordered", "both") == len(test)
    assert found("reordered", "differ") == found("counts", "a") == 0
    assert "counts gives no spans" in page.inner_text("#found")


SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
    .filter(node => node.checkVisibility())
    .map(node => [parseFloat(getComputedStyle(node).fontSize), node.getScreenCTM?.()])
    .map(([size, scale]) => size * (scale ? Math.hypot(scale.a, scale.b) : 1)))"""
BRIGHTNESS = "() => Number(getComputedStyle(document.body).backgroundColor.match(/[0-9]+/)[0])"


@pytest.mark.parametrize(("screen", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_the_page_is_readable_and_accessible(open_page, results, screen, scheme):
    from axe_playwright_python.sync_playwright import Axe

    long_name = "a_model_with_a_very_long_name_" * 3
    shutil.copytree(results / "random", results / long_name)
    bench = {"model": long_name, "one_at_a_time": False, "per_second": 10}
    (results / "bench.jsonl").write_text(json.dumps(bench))
    (results / "oracle" / "probes.csv").write_text(PROBES)
    page = open_page(
        results, "--metric", "jaccard", "--protocol", "dev", screen=screen, scheme=scheme
    )
    page.select_option("#b", long_name)
    page.select_option("#slice", "3 statements")
    assert page.locator("#rows mark").count()
    assert page.locator("tr", has_text="adds: list").locator("strong").inner_text() == "0.25"
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    assert page.evaluate(SMALLEST_TEXT) >= 12
    for cell in ("td.p", "td.plot", "#rows td"):
        assert page.locator(cell).last.bounding_box()["x"] < screen["width"]
    assert page.locator("#rows td").last.bounding_box()["width"] > 300
    assert page.locator("tr.best td.p").is_visible() == (screen is DESKTOP)
    assert (page.evaluate(BRIGHTNESS) < 128) == (scheme == "dark")
    found = Axe().run(page).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in found] == []


def probed(page):
    """For each heat map of probes, each model's share on sentences of one statement."""
    return page.locator("table:has(th:text-is('capability'))").evaluate_all("""all => all.map(t => {
        const row = [...t.rows].find(row => row.innerText.startsWith("adds none: filler"));
        const cells = [...row.querySelectorAll("strong")];
        const name = (cell) => t.rows[0].cells[cell.parentNode.cellIndex].innerText;
        return Object.fromEntries(cells.map(cell => [name(cell), cell.innerText]));
    })""")


def test_probes_alone_are_compared_in_an_empty_folder(open_page, command):
    done = command("stage-lab", "probe", "halves", "conjunction", "light", "--record", "kept")
    assert done.returncode == 0, done.stderr
    three = {"halves": "0.00", "conjunction": "1.00", "light": ANY}
    for sources in ([], ["kept"]):
        page = open_page(*sources)
        assert probed(page) == [three]
    assert page.locator("tr", has_text="invariance: name").locator(".note").inner_text().count("→")
    latex = cli("kept", "--models", "halves,light", "--format", "latex")
    assert r"capability & halves & light \\" in latex and r"\label{tab:probes-1}" in latex

    command("stage-lab", "probe", "halves", "--seed", "1")
    page = open_page()
    assert sorted(probed(page), key=len) == [{"halves": "0.00"}, three]
    box = page.locator(".scroll").first
    box.evaluate("box => box.scrollTop = 500")
    assert box.evaluate("box => box.scrollTop") == 500
    assert box.locator("th").first.bounding_box()["y"] == pytest.approx(
        box.bounding_box()["y"], abs=2
    )


def test_the_variants_of_a_sweep_keep_their_own_probes(open_page, command, blank_figures):
    sweep = "-m model=halves model._target_=sweep_stand_ins.Constant +model.count=1,2 data=sample"
    assert command("train", *sweep.split(), "hydra.sweep.dir=sweep").returncode == 0
    ids = [json.loads(Path(f"sweep/{n}/run.json").read_text())["run_id"] for n in (0, 1)]
    for source in ("sweep/0", ids[1]):
        done = command("stage-lab", "probe", source, "--record", "kept")
        assert done.returncode == 0, done.stderr
    both = {"halves count=1": "1.00", "halves count=2": "0.00"}
    for sources in ([], ["sweep"], ids, ["sweep/0", ids[1]], ["kept"], ["kept", "sweep"]):
        assert probed(open_page(*sources)) == [both]
    assert probed(open_page(ids[1])) == [{"halves": "0.00"}]
    table = cli("sweep", "--format", "markdown")
    assert "| Model | count | MAE" in table and "| halves | 2 | 0.755 |" in table

    # The bundled model of that name is not the run, and a run's folder needs no MLflow.
    command("stage-lab", "probe", "halves")
    shown = probed(open_page("--models", "halves count=1,halves"))
    assert shown == [{"halves count=1": "1.00", "halves (bundled)": "0.00"}]
    Path("mlflow.db").rename("away.db")
    assert probed(open_page("sweep")) == [{"halves count=1": "1.00"}]


def test_printing_cuts_nothing_off(open_page, results, sample):
    for number in range(20):
        (folder := results / f"a_model_with_a_long_name_{number}").mkdir()
        (folder / "probes.csv").write_text(PROBES)
    page = open_page(results, "--protocol", "dev", screen={"width": 718, "height": 300})
    page.emulate_media(media="print")
    cut = "n => n.scrollWidth > n.clientWidth + 1 || n.scrollHeight > n.clientHeight + 1"
    try:
        assert not any(page.locator(".scroll:visible").evaluate_all(f"all => all.map({cut})"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 718
    finally:
        page.emulate_media(media="screen")
