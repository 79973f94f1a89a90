"""`python -m stage_lab model=NAME ...`: train and score with Hydra."""

import atexit
import gc
import itertools
import os
import re
import shlex
import sys
from pathlib import Path

from stage_lab.errors import StageLabError
from stage_lab.support.terminal import one_line_errors

with one_line_errors():  # The writers' distribution has none of these.
    import hydra
    import scipy.special  # noqa: F401  Early, or skops seeks its functions in all modules for 1 s.
    from hydra.core.hydra_config import HydraConfig
    from hydra.errors import HydraException, MissingConfigException, OverrideParseException
    from omegaconf import DictConfig
    from omegaconf.errors import OmegaConfBaseException

    from stage_lab.lab.runs.config import CONFIG_FOLDER, TOP_LEVEL_KEYS, missing_choice
    from stage_lab.lab.sweeps.plugin import register_sweeper


@hydra.main(config_path=str(CONFIG_FOLDER), config_name="config", version_base="1.3")
def job(config: DictConfig) -> None:
    # Imported late, so that --help and config errors need not wait for MLflow.
    from stage_lab.lab.runs.run import run_experiment

    # Left to Hydra, an error would follow a line that repeats every override.
    with one_line_errors():
        run_experiment(config, Path(HydraConfig.get().runtime.output_dir))


def main() -> None:
    # Makes Hydra raise its errors to us instead of printing them.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    register_sweeper()
    with one_line_errors():
        sys.argv[1:] = _overrides_first(sys.argv[1:])
        try:
            job()
        except MissingConfigException as error:
            group, _, name = str(error.missing_cfg_file).rpartition("/")
            options = ", ".join(error.options or [])
            raise StageLabError(f"unknown {group} '{name}'; choose from: {options}") from error
        except OverrideParseException as error:
            key, _, value = error.override.partition("=")
            raise StageLabError(
                f"cannot read {error.override}; write KEY=VALUE, and quote a value with umlauts, "
                f"blanks or brackets twice, as in \"{key}='{value}'\""
            ) from error
        except (HydraException, OmegaConfBaseException) as error:
            raise StageLabError(_with_remedy(str(error))) from error
        except ValueError as error:
            if not str(error).startswith("Config group override"):
                raise
            raise StageLabError(
                "a group such as model= or augment= takes a name; --help lists them"
            ) from error


def _overrides_first(arguments: list[str]) -> list[str]:
    """Hydra reads only one unbroken row of overrides, which an option such as -m would end."""
    overrides: list[str] = []
    options: list[str] = []
    for before, word in itertools.pairwise(["", *arguments]):
        if word == "--force":
            overrides.append("++force=true")
        elif word.startswith("-") or (before.startswith("-") and _is_value_of(before, word)):
            _refuse_setting_as_option(word)
            options.append(word)
        else:
            _refuse_bare_word(word, overrides, arguments)
            overrides.append(word)
    return overrides + options


def _is_value_of(option: str, word: str) -> bool:
    return (
        option not in ("-m", "--multirun", "--force")
        and "=" not in option + word
        and word[:1] != "~"
    )


def _refuse_setting_as_option(word: str) -> None:
    key = word.removeprefix("--").partition("=")[0]
    if word.startswith("--") and key.partition(".")[0] in TOP_LEVEL_KEYS:
        raise StageLabError(f"a setting has no dashes; write {key}=VALUE")


def _refuse_bare_word(word: str, earlier: list[str], arguments: list[str]) -> None:
    if not re.fullmatch(r"\w[\w-]*", word):
        return
    if earlier and earlier[-1].endswith((",", "=")):
        raise StageLabError(f"a blank splits a setting; write {earlier[-1]}{word}")
    if file := next(CONFIG_FOLDER.glob(f"*/{word}.yaml"), None):
        raise StageLabError(f"a setting is written KEY=VALUE; write {file.parent.name}={word}")
    if word != arguments[0]:
        raise StageLabError(f"cannot read {word}; write KEY=VALUE, and join values with commas")
    raise StageLabError(
        f"python -m stage_lab trains, and takes settings such as model=rules; if {word} is a "
        f"command, run `stage-lab {shlex.join(arguments)}`"
    )


def _with_remedy(message: str) -> str:
    """Hydra advises a + for any unknown key, but most are mistyped."""
    if unknown := re.match(r"Could not override '(.+?)'\.\s+To append", message):
        return missing_choice(unknown[1]) or (
            f"unknown setting {unknown[1]}; check its spelling, and the model= or data= that it "
            "belongs to, with --cfg job. A new key, as under model.params, needs a + in front"
        )
    return message


if __name__ == "__main__":
    gc.set_threshold(100_000)  # Imports make a million objects, and few of them are garbage.
    atexit.register(gc.freeze)  # Nor need they be searched for garbage on the way out.
    main()
