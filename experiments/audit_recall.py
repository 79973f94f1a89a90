"""How many wrong labels `stage-lab annotate audit` finds.

It moves 5% of the corpus's training counts up or down by one, cross-validates `light` on the
result, and counts the altered rows on the audit's sheet. All files go into audit_recall/.
"""

import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from scipy.stats import binomtest

from stage_lab.corpus import datasets
from stage_lab.corpus.task_csv import write_examples
from stage_lab.lab.labelling.spreadsheet import open_sheet
from stage_lab.types import Annotation

FOLDER = Path("audit_recall")
SHARE = 0.05


def main() -> None:
    rows, draw = list(datasets.stage().splits["train"]), random.Random(0)
    altered = draw.sample(range(len(rows)), round(SHARE * len(rows)))
    for number in altered:
        count = rows[number].annotation.count
        count += draw.choice([-1, 1]) if count > 1 else 1
        rows[number] = replace(rows[number], annotation=Annotation(count))
    write_examples(FOLDER / "train.csv", rows)

    settings = "model=light data=files data.train=train.csv protocol=cv hydra.run.dir=run"
    subprocess.run([sys.executable, "-m", "stage_lab", *settings.split()], cwd=FOLDER, check=True)
    subprocess.run(["stage-lab", "annotate", "audit", "run"], cwd=FOLDER, check=True)

    listed = {id for id, _ in open_sheet(FOLDER / "audit.xlsx")}
    found = sum(rows[number].sentence.id in listed for number in altered)
    low, high = binomtest(found, len(altered)).proportion_ci(method="wilson")
    print(
        f"{found} of the {len(altered)} altered rows are among the {len(listed)} listed: "
        f"{found / len(altered):.0%}, with a 95% interval from {low:.0%} to {high:.0%}."
    )


if __name__ == "__main__":
    main()
