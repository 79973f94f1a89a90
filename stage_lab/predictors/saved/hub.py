"""Models in Hugging Face repositories."""

import re
from pathlib import Path

from huggingface_hub import snapshot_download

from stage_lab.backends.huggingface import one_line_hub_errors
from stage_lab.predictors.trust import download_folder


def download_model(address: str) -> Path:
    """From hf://OWNER/NAME, with an optional @REVISION. Offline, an earlier download serves."""
    name, _, revision = re.sub(r"^\w+://(huggingface\.co/)?|/$", "", address).partition("@")
    with one_line_hub_errors(
        f"{address}: cannot download the model",
        "check the name, the connection and any proxy; for a private one run `hf auth login`",
    ):
        return Path(snapshot_download(name, revision=revision or None, cache_dir=download_folder()))
