"""The settings under `model.training`."""

from dataclasses import dataclass

from pydantic import NonNegativeInt

from stage_lab.errors import StageLabError


@dataclass(frozen=True)
class Training:
    epochs: int = 4
    batch_size: int = 16
    learning_rate: float = 2e-5
    head_learning_rate: float | None = None
    weight_decay: float = 0.0
    schedule: str = "constant"
    freeze_embeddings: bool = True
    lora_rank: NonNegativeInt = 0
    mixed_precision: bool = True
    validation_share: float = 0.1
    validation_by_topic: bool = True
    patience: int | None = 2
    keep_checkpoint: bool = False

    def __post_init__(self) -> None:
        if self.schedule not in {"constant", "linear"}:
            raise StageLabError(f"unknown schedule '{self.schedule}'; use constant or linear")
        if self.epochs < 1 or self.batch_size < 1:
            raise StageLabError("model.training: set epochs and batch_size to 1 or more")
        if not 0 <= self.validation_share < 1:
            raise StageLabError("model.training: set validation_share from 0 to below 1")
