"""Finding, downloading and loading Hugging Face models by name or folder."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from stage_lab.errors import StageLabError, Unavailable
from stage_lab.support.cache import ResultCache
from stage_lab.support.terminal import quiet_libraries

_VOCABULARIES = ("tokenizer.json", "vocab.json", "spiece.model")


def model_version(name: str) -> str:
    """A cache key for a model: its name, and for a folder also when its files last changed."""
    folder = Path(name)
    if not folder.is_dir():
        return name
    changed = max((file.stat().st_mtime_ns for file in folder.iterdir()), default=0)
    return f"{folder.resolve()}@{changed}"


def require_hub_model(name: str) -> None:
    """A quick check, which downloads nothing, that `name` is a folder or in the hub's cache."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name, "config.json").is_file():
        return
    try:
        cached = try_to_load_from_cache(name, "config.json")
    except ValueError as error:
        raise Unavailable(f"{name} holds no config.json; give a model's folder or name") from error
    if not isinstance(cached, str):
        raise Unavailable(f"the model {name} is not on this machine; run: hf download {name}")


def require_hub_tokenizer(name: str, user: str) -> None:
    """Like `require_hub_model`, for the model `user` that borrows only a tokenizer."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return
    with suppress(ValueError):  # Neither a folder nor a name.
        if any(isinstance(try_to_load_from_cache(name, file), str) for file in _VOCABULARIES):
            return
    raise Unavailable(
        f"{user} needs the tokenizer of {name}, which is not on this machine; "
        f'run: hf download {name} --include "*.json" --include "*.txt" --include "*.model"'
    )


def download_repository(address: str, cache: Path) -> Path:
    """From hf://OWNER/NAME, with an optional @REVISION. Offline, an earlier download serves."""
    from huggingface_hub import snapshot_download

    name, _, revision = re.sub(r"^\w+://(huggingface\.co/)?|/$", "", address).partition("@")
    with _one_line_errors(
        f"{address}: cannot download the model",
        "check the name, the connection and any proxy; for a private one run `hf auth login`",
    ):
        return Path(snapshot_download(name, revision=revision or None, cache_dir=cache))


def cached_runner(
    backend: str, load: Callable[[str], Any], run: Callable[[list[str], Any], Any], batch_size: int
) -> Callable[[str, Sequence[str]], list[Any]]:
    """A function from a model's name and texts to results. It loads the model only on a miss."""
    loaded = functools.lru_cache(maxsize=1)(lambda name, version: load(name))

    def results(name: str, texts: Sequence[str]) -> list[Any]:
        cache = ResultCache(backend, version := model_version(name))
        return cache.map(texts, lambda batch: run(batch, loaded(name, version)), batch_size)

    return results


@contextmanager
def _one_line_errors(failure: str, remedy: str) -> Iterator[None]:
    """The HTTP client, the download client and each file format have errors of their own."""
    try:
        yield
    except (StageLabError, ModuleNotFoundError, MemoryError):
        raise
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise Unavailable(f"{failure} ({type(error).__name__}: {reason:.160}); {remedy}") from error


def loading(name: str) -> AbstractContextManager[None]:
    """Wrap `from_pretrained` calls, so that a missing model is one line and loading is quiet."""
    quiet_libraries()
    import transformers

    transformers.logging.disable_progress_bar()
    return _one_line_errors(
        f"cannot load the model '{name}'",
        f"check the name, the connection and any proxy, and run `hf download {name} "
        "--force-download`, or give a local folder",
    )


def load_encoder(name: str) -> tuple[Any, Any]:
    """The fast tokenizer, and the pretrained model or the encoder of one that also decodes."""
    from transformers import AutoModel

    with loading(name):
        tokenizer, config = _tokenizer_and_config(name)
        return tokenizer, encoder_half(AutoModel.from_pretrained(name, config=config))


def load_masked_model(name: str) -> tuple[Any, Any]:
    """The fast tokenizer, and the encoder with its head for masked words."""
    from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoModelForMaskedLM

    with loading(name):
        tokenizer, config = _tokenizer_and_config(name)
        if config.is_encoder_decoder or type(config) not in MODEL_FOR_MASKED_LM_MAPPING:
            raise StageLabError(
                f"{name} cannot learn masked words; choose an encoder such as BERT or XLM-R, "
                "or leave out model.pretrain_on"
            )
        return tokenizer, AutoModelForMaskedLM.from_pretrained(name, config=config)


def _tokenizer_and_config(name: str) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoTokenizer, BertConfig, PreTrainedConfig

    # Early BERT checkpoints, such as deepset/gbert-base, do not name their architecture.
    is_named = "model_type" in PreTrainedConfig.get_config_dict(name)[0]
    config = (AutoConfig if is_named else BertConfig).from_pretrained(name)
    return AutoTokenizer.from_pretrained(name, config=config), config


def encoder_half(model: Any) -> Any:
    has_halves = hasattr(model, "encoder") and hasattr(model, "decoder")
    return model.get_encoder() if has_halves else model


def looks_ahead(encoder: Any) -> bool:
    """Whether a vector depends on what follows it. In a decoder it does not."""
    import torch

    with torch.no_grad():
        ids = torch.tensor([[10, 11, 12], [10, 13, 14]], device=encoder.device)
        first, other = (encoder(input_ids=row[None]).last_hidden_state[0, 0] for row in ids)
    return not torch.allclose(first, other, rtol=0, atol=1e-6)


def choose_device(name: str = "auto") -> Any:
    import torch

    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if name == "auto":
        name = next(kind for kind, present in available.items() if present)
    if not available.get(name.partition(":")[0]):
        raise StageLabError(f"there is no device '{name}' on this machine; use auto or cpu")
    return torch.device(name)
