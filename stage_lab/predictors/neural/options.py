"""The settings under `model.training`. A predictor passes them through `checked`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt


@dataclass(frozen=True)
class Training:
    epochs: PositiveInt = 4
    batch_size: PositiveInt = 16
    learning_rate: float = 2e-5
    head_learning_rate: float | None = None
    weight_decay: float = 0.0
    schedule: Literal["constant", "linear"] = "constant"
    freeze_embeddings: bool = True
    lora_rank: NonNegativeInt = 0
    mixed_precision: bool = True
    validation_share: Annotated[float, Field(ge=0, lt=1)] = 0.1
    validation_by_topic: bool = True
    patience: int | None = 2
    keep_checkpoint: bool = False
