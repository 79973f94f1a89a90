"""Unlabelled simple German: open collections, made-up sentences, a user's files."""

from stage_lab.augment.unlabelled.selection import draw, load, shuffled

__all__ = ["draw", "load", "shuffled"]
