import pytest
from advice_stand_ins import checker_counting, finding_for

from stage_lab.advice.settings import Settings
from stage_lab.errors import StageLabError

TOML = 'level = "Split"\nterms = ["Büro für alle"]\naccepted = ["Er lacht und sie weint."]\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_reads_the_file_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "stage-lab.toml").write_text(TOML, encoding, newline="\r\n")
    expected = Settings("split", ("Büro für alle",), ("Er lacht und sie weint.",))
    assert Settings.beside(tmp_path / "brief.txt") == expected


def test_the_nearest_file_applies(tmp_path):
    inner = tmp_path / "a" / "b"
    inner.mkdir(parents=True)
    assert Settings.beside(inner / "brief.txt") == Settings()
    (tmp_path / "stage-lab.toml").write_text('level = "note"')
    assert Settings.beside(inner / "brief.txt").level == "note"
    (inner / "stage-lab.toml").write_text("")
    assert Settings.beside(inner / "brief.txt") == Settings.beside(inner) == Settings()
    assert Settings.beside(inner / ".." / "brief.txt").level == "note"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\nlevel = „split“", "line 2"),
        ('level = "high"', "split, consider, note"),
        ("level = [1]", "split, consider, note"),
        ('term = ["a"]', "unknown key 'term'"),
        ('terms = "Erste Hilfe"', "terms is no list"),
        ("accepted = [1]", "accepted is no list"),
        ('ignore = ["lists"]', "no rule 'lists'"),
        ("select = []", "select is no list of rules"),
        ('levels = { list = "off" }', "split, consider, note"),
        ("max_words = 0", "max_words is no number"),
        ('separator = "_"', "Mediopunkt"),
        ('[replacements]\nFrist = "Zeit"\nGebühr = "Geld"', 'line 3.*write "Gebühr" = '),
        ('replacements = { im Nachgang = "später" }', 'write "im Nachgang" = '),
        ('[replacements]\nEntgelt = "Geld"\nlevel = "note"', "level stands below"),
    ],
)
def test_a_fault_gets_one_line(tmp_path, content, cause):
    (tmp_path / "stage-lab.toml").write_text(content, "utf-8")
    with pytest.raises(StageLabError, match=f"^.*stage-lab.toml: .*{cause}.*$"):
        Settings.beside(tmp_path)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Haus für Spiel, Sport und Kultur", "Das Haus für Spiel, Sport und Kultur öffnet."),
        ("Wohnen, wo ich will", "Das Projekt Wohnen, wo ich will beginnt."),
        ("blauer Parkausweis", "Sie bekommen einen blauen Park·ausweis."),
    ],
)
def test_a_term_raises_no_level(term, text):
    assert finding_for(text).level is not None
    assert finding_for(text, settings=Settings(terms=(term,))).level is None


def test_a_files_own_settings_accept_a_sentence_however_it_is_wrapped(tmp_path):
    (tmp_path / "stage-lab.toml").write_text(TOML, "utf-8")
    (tmp_path / "brief.txt").write_text("Er lacht\nund sie weint. Er lacht und sie singt.")
    accepted, other = checker_counting(2).analyze_file(tmp_path / "brief.txt")
    assert (accepted.accepted, accepted.flagged, accepted.level) == (True, True, "split")
    assert (accepted.reaches("note"), other.reaches("split")) == (False, True)
    overridden = checker_counting(2).analyze_file(tmp_path / "brief.txt", settings=Settings())
    assert not overridden[0].accepted
