def test_a_corpus_sentence_shows_its_statements_trees_graph_and_features(command, shared):
    result = command("stage-lab", "show", "29222")
    assert result.returncode == 0, result.stderr
    for part in ("[2] ", "*  ROOT", "sb#PRON=1", ":ARG0", "arg0:instance:=1", "PPER", "num_PP=1"):
        assert part in result.stdout


def test_any_sentence_gets_the_papers_dependency_features_and_a_remedy_for_the_rest(command):
    result = command("stage-lab", "show", "Viele Zeitungen haben über den Hund berichtet.")
    assert result.returncode == 0, result.stderr
    assert "sb#nk#DET=1" in result.stdout and "no AMR graph" in result.stdout


def test_an_unknown_id_is_refused(command):
    result = command("stage-lab", "show", "nope")
    assert result.returncode == 2 and "nope: no sentence" in result.stderr
