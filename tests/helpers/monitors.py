"""Monitors that keep what a predictor reports."""

from stage_lab.monitor import Monitor


class Reports(Monitor, dict):
    """Keeps numbers, notes and charts by name."""

    metric = note = bar_chart = dict.__setitem__


class Tables(Monitor, dict):
    table = dict.__setitem__
