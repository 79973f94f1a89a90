"""A predictor that misbehaves on demand, for the tests of sweeps."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from stage_lab.predictors.baselines import Halves
from stage_lab.types import Annotation

OUTAGE = Path("store-is-down")


@dataclass
class Moody(Halves):
    mood: str = "fine"

    def fit(self, examples, monitor):
        monitor.note("threads", os.environ.get("OMP_NUM_THREADS", ""))
        if self.mood == "raise":
            raise RuntimeError("out of patience")
        if self.mood == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.mood == "hang" and not Path("hung").exists():
            Path("hung").touch()
            time.sleep(600)
        return self

    def save_state(self, folder):
        if self.mood == "die-saving" and not Path("died").exists():
            Path("died").touch()
            os.kill(os.getpid(), signal.SIGKILL)


@dataclass
class Constant(Halves):
    """Gives every sentence one count. A file named `outage-COUNT` or `hang-COUNT` acts once."""

    count: int = 1

    def fit(self, examples, monitor):
        monitor.metric("loss", 2.0, step=1)
        OUTAGE.unlink(missing_ok=True)
        if (outage := Path(f"outage-{self.count}")).exists():
            outage.rename(OUTAGE)
        if (hang := Path(f"hang-{self.count}")).exists():
            hang.rename("hung")
            time.sleep(600)
        monitor.metric("loss", 1.0, step=2)
        return self

    def predict(self, sentences):
        return [Annotation(self.count) for _ in sentences]
