"""Unlabelled simple German for a student: open collections, made-up sentences, a user's files."""

from stage_lab.augment.unlabelled.selection import draw, load

__all__ = ["draw", "load"]
