"""Inputs for `stage-lab compare`, and a way to run it."""

from typer.testing import CliRunner

from stage_lab.cli import app
from stage_lab.corpus.task_csv import write_predictions

SCRIPT = "</script><script>document.title='hacked'</script> <img src=x onerror=alert(1)> und mehr"
FORMULA = "=SUMME(1;2) ist drei."
PROBES = """capability,kind,right,total,low,high
1-2 statements,summary,9,10,0.596,0.982
list,adds,1,4,0.046,0.699
"""


def write(path, examples, annotations):
    write_predictions(path, zip((e.sentence.id for e in examples), annotations, strict=True))


def cli(*arguments):
    result = CliRunner().invoke(app, ["compare", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout
