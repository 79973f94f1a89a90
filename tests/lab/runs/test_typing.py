"""What `python -m stage_lab` says to a slip of the hand."""

import pytest
import yaml


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("+modle=rules", "write model instead"),
        ("-m +modle=rules,halves", "write model instead"),
        ("++Seed=3", "write seed instead"),
        ("data.train=a.csv", "belongs to data=files"),
        ("model=halves +data.train=a.csv", "belongs to data=files"),
        ("-m data.train=a.csv,b.csv", "belongs to data=files"),
        ("protocol.n_folds=3", "belongs to protocol=cv"),
        ("compare outputs --html a.html", "`stage-lab compare outputs --html a.html`"),
        ("seed=1 rules", "write model=rules"),
        ("--model rules", "write model=VALUE"),
        ("-m model=rules, halves", "write model=rules,halves"),
        ("-m seed=1 2", "join values with commas"),
    ],
)
def test_the_message_names_the_fix(command, line, remedy):
    done = command("train", *line.split())
    assert done.returncode == 2 and remedy in done.stderr
    assert done.stderr.count("\n") == 1


def test_options_may_stand_between_settings(command):
    swept = command("train", "model=halves,majority", "-m", "data=sample", "+note=mine")
    assert swept.returncode == 0 and swept.stderr.count("has MAE") == 2
    assert swept.stderr.count("nothing reads note") == 1
    shown = yaml.safe_load(command("train", "seed=4", "--cfg", "job", "name=a").stdout)
    assert (shown["seed"], shown["name"]) == (4, "a")
