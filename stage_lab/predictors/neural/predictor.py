"""The base class of the neural predictors. It imports torch only to train or load weights."""

import functools
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import PositiveInt

from stage_lab.backends.huggingface import (
    choose_device,
    encoder_half,
    load_encoder,
    looks_ahead,
    model_version,
)
from stage_lab.corpus.protocols import hold_out
from stage_lab.metrics.scores import LOWER_IS_BETTER, score
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.neural.onnx_runtime import GRAPH, OnnxNetwork
from stage_lab.predictors.neural.options import Training
from stage_lab.predictors.neural.subwords import Arrays, Item, Subwords, pad
from stage_lab.support.signatures import checked
from stage_lab.types import Example, Sentence

if TYPE_CHECKING:
    from stage_lab.predictors.neural.networks import Network

WEIGHTS = "weights.safetensors"
SUBWORDS_PER_BATCH = 512
PRETRAINING = {
    "epochs": 1,
    "batch_size": 64,
    "learning_rate": 5e-5,
    "weight_decay": 0.01,
    "schedule": "linear",
}


@dataclass
class NeuralPredictor(Predictor):
    """A subclass says which network it trains, on which targets, and how to read its logits."""

    encoder: str = "google-bert/bert-base-german-cased"
    training: dict[str, Any] = field(default_factory=dict)
    device: str = "auto"
    seed: int = 0
    _: KW_ONLY  # The subclasses' own settings keep their positions.
    pretrain_on: list[str] = field(default_factory=list)
    pretrain_sentences: PositiveInt = 20_000
    pretraining: dict[str, Any] = field(default_factory=PRETRAINING.copy)

    stopping_metric: ClassVar[str] = "mae"

    @abstractmethod
    def build_network(self, encoder: Any) -> "Network": ...

    @abstractmethod
    def targets(self, examples: Sequence[Example], items: Sequence[Item]) -> list[Arrays | None]:
        """What to learn from each example; None skips it."""

    @abstractmethod
    def network_settings(self) -> object:
        """The subclass's settings that change what is learned. They key the checkpoint."""

    def encode(self, sentences: Sequence[Sentence]) -> list[Item]:
        return [self.subwords_.encode(sentence) for sentence in sentences]

    def initial_encoder(self, monitor: Monitor) -> tuple[Subwords, Any]:
        source = self._pretrained(monitor) if self.pretrain_on else self.encoder
        tokenizer, encoder = load_encoder(source)
        echo = not looks_ahead(encoder.float())
        return Subwords.of(tokenizer, encoder.config, echo), encoder

    def _pretrained(self, monitor: Monitor) -> str:
        from stage_lab.augment import unlabelled
        from stage_lab.predictors.neural.pretraining import pretrained_on

        settings = Training(**checked(Training, self.pretraining, "model.pretraining."))
        text = unlabelled.load(self.pretrain_on, self.kept_out_, "model.pretrain_on")
        text = unlabelled.shuffled(text)[: self.pretrain_sentences]
        monitor = monitor.under("pretraining/")
        monitor.metric("sentences", len(text))
        return str(pretrained_on(text, self.encoder, settings, self.device, monitor))

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        import torch

        from stage_lab.predictors.neural.checkpoint import checkpoint_for
        from stage_lab.predictors.neural.training import train

        settings = Training(**checked(Training, self.training, "model.training."))
        torch.manual_seed(self.seed)
        self.subwords_, encoder = self.initial_encoder(monitor)
        self._use(self.build_network(encoder), self.device)
        monitor.note("device", str(encoder.device))

        fold = hold_out(
            examples, settings.validation_share, self.seed, settings.validation_by_topic
        )
        items = self.encode([example.sentence for example in fold.train])
        targets = self.targets(fold.train, items)
        items = [replace(i, targets=t) for i, t in zip(items, targets, strict=True) if t]
        validate = functools.partial(self._validate, fold.scored) if fold.scored else None
        kind = [
            type(self).__name__,
            model_version(encoder.config.name_or_path),
            self.network_settings(),
        ]
        with checkpoint_for(kind, settings, self.seed, list(map(asdict, examples))) as checkpoint:
            train(self.network_, items, settings, validate, checkpoint, self.seed, monitor)
        return self

    def logits(self, items: Sequence[Item]) -> list[tuple[list[int], Arrays]]:
        """Each sentence's words and its logits. Per-word arrays may end in padding."""
        results: dict[int, Arrays] = {}
        for batch in _inference_batches(items):
            logits = self.infer_(pad([items[index].inputs for index in batch]))
            for row, index in enumerate(batch):
                results[index] = {name: values[row] for name, values in logits.items()}
        return [(item.words, results[index]) for index, item in enumerate(items)]

    @property
    def is_int8(self) -> bool:
        return isinstance(self.infer_, OnnxNetwork)

    def convert_to_int8(self, example: Sequence[Sentence]) -> None:
        """Run on ONNX Runtime from now on. The example sentences must differ in length."""
        from stage_lab.predictors.neural.onnx_export import export_int8

        batch = pad([item.inputs for item in self.encode(example)])
        self.infer_: Callable[[Arrays], Arrays] = export_int8(self.network_, batch)

    def save_state(self, folder: Path) -> None:
        self.subwords_.save(folder)
        if isinstance(self.infer_, OnnxNetwork):
            self.infer_.save(folder)
        else:
            from safetensors.torch import save_model

            self.network_.encoder.config.save_pretrained(folder)
            save_model(self.network_, str(folder / WEIGHTS))

    def load_state(self, folder: Path) -> None:
        self.subwords_ = Subwords.load(folder)
        if (folder / GRAPH).is_file():
            self.infer_ = OnnxNetwork.load(folder)
        else:
            self._load_weights(folder)

    def _load_weights(self, folder: Path) -> None:
        from safetensors import safe_open
        from safetensors.torch import load_model
        from transformers import AutoConfig, AutoModel
        from transformers.initialization import no_init_weights

        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        with no_init_weights():
            encoder = AutoModel.from_config(config, trust_remote_code=False)
        with safe_open(folder / WEIGHTS, "pt") as file:
            # A BART that was saved with its decoder answers through it.
            is_whole = any(name.startswith("encoder.decoder.") for name in file.offset_keys())
        network = self.build_network((encoder if is_whole else encoder_half(encoder)).float())
        load_model(network, folder / WEIGHTS)
        # The device that trained the model may not exist here.
        self._use(network, "cpu" if self.device == "cpu" else "auto")

    def _use(self, network: "Network", device: str) -> None:
        from stage_lab.predictors.neural.training import infer

        self.network_: Network = network.to(choose_device(device))
        self.infer_ = functools.partial(infer, self.network_)

    def _validate(self, examples: Sequence[Example]) -> tuple[float, dict[str, float]]:
        scores = score(examples, self.predict([example.sentence for example in examples]))
        # Validation rows that hold no spans give no span scores.
        metric = self.stopping_metric if self.stopping_metric in scores else "mae"
        shown = {"mae", "accuracy", "chrf", "jaccard", "span_f1"}
        figures = {f"validation_{name}": value for name, value in scores.items() if name in shown}
        return -scores[metric] if metric in LOWER_IS_BETTER else scores[metric], figures


def _inference_batches(items: Sequence[Item]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(items)), key=lambda index: items[index].length):
        if batch and (len(batch) + 1) * items[index].length > SUBWORDS_PER_BATCH:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
