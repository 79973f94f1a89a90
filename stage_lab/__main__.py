"""`python -m stage_lab model=NAME ...`: train and score with Hydra."""

import os
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from stage_lab.errors import StageLabError
from stage_lab.experiment.config import CONFIG_FOLDER
from stage_lab.experiment.sweep.plugin import register_sweeper
from stage_lab.terminal import one_line_errors


@hydra.main(config_path=str(CONFIG_FOLDER), config_name="config", version_base="1.3")
def job(config: DictConfig) -> None:
    # Imported late, so that --help and config errors need not wait for MLflow.
    from stage_lab.experiment.run import run_experiment

    # Left to Hydra, an error would follow a line that repeats every override.
    with one_line_errors():
        run_experiment(config, Path(HydraConfig.get().runtime.output_dir))


def main() -> None:
    # Makes Hydra raise its errors to us instead of printing them.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    register_sweeper()
    with one_line_errors():
        try:
            job()
        except MissingConfigException as error:
            group, _, name = str(error.missing_cfg_file).rpartition("/")
            options = ", ".join(error.options or [])
            raise StageLabError(f"unknown {group} '{name}'; choose from: {options}") from error
        except (HydraException, OmegaConfBaseException) as error:
            raise StageLabError(str(error)) from error


if __name__ == "__main__":
    main()
