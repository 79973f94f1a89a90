"""More training rows, from those that a fold has or from a labelling model, and unlabelled text."""

from stage_lab.augment.composed import Composed
from stage_lab.augment.model_labelled import ModelLabelled
from stage_lab.augment.round_trip import RoundTrip, RoundTripper

Augmenter = RoundTrip | Composed | ModelLabelled

__all__ = ["Augmenter", "Composed", "ModelLabelled", "RoundTrip", "RoundTripper"]
