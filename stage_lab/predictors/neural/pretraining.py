"""Before it is fine-tuned, an encoder goes on learning masked words from unlabelled text."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from stage_lab.backends.huggingface import choose_device, load_masked_model, model_version
from stage_lab.files import atomic
from stage_lab.monitor import Monitor
from stage_lab.predictors.neural.checkpoint import checkpoint_for
from stage_lab.predictors.neural.networks import Network, Tensors, class_loss
from stage_lab.predictors.neural.options import Training
from stage_lab.predictors.neural.subwords import Subwords
from stage_lab.predictors.neural.training import train
from stage_lab.support.cache import cache_folder
from stage_lab.types import Sentence

log = logging.getLogger(__name__)

# Not the run's seed, so that a sweep over seeds pays once too.
SEED = 0


class MaskedNetwork(Network):
    """Hides other sub-words in each epoch, so it makes its own targets."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        from transformers import DataCollatorForLanguageModeling

        super().__init__(model)
        self.mask = DataCollatorForLanguageModeling(tokenizer).torch_mask_tokens
        self.special_ids = torch.tensor(tokenizer.all_special_ids)

    def forward(self, inputs: Tensors) -> Tensors:
        ids, read = inputs["input_ids"].cpu(), inputs["attention_mask"]
        never_hidden = torch.isin(ids, self.special_ids) | (read.cpu() == 0)
        shown, hidden = (part.to(self.device) for part in self.mask(ids, never_hidden))
        return {"guess": self.encoder(shown, attention_mask=read).logits, "hidden": hidden}

    def loss(self, logits: Tensors, targets: Tensors) -> torch.Tensor:
        return class_loss(logits["guess"], logits["hidden"])


def pretrained_on(
    text: Sequence[Sentence], encoder: str, settings: Training, device: str, monitor: Monitor
) -> Path:
    """The folder, in the cache, of the encoder after it has read the text."""
    kind, phrases = ["masked words", model_version(encoder)], [s.phrase for s in text]
    # The fine-tuning must draw the same numbers whether or not this step was cached.
    with checkpoint_for(kind, settings, SEED, phrases) as checkpoint, torch.random.fork_rng():
        folder = cache_folder() / "encoders" / checkpoint.stem
        if not folder.is_dir():
            torch.manual_seed(SEED)
            tokenizer, model = load_masked_model(encoder)
            log.info("Pre-training %s on %d sentences, once.", encoder, len(text))
            items = list(map(Subwords.of(tokenizer, model.config).encode, text))
            network = MaskedNetwork(model.float(), tokenizer).to(choose_device(device))
            train(network, items, settings, None, checkpoint, SEED, monitor)
            with atomic(folder) as draft:
                model.save_pretrained(draft)
                tokenizer.save_pretrained(draft)
    return folder
