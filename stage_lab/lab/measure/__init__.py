"""Measuring models and texts: probes, speed, statement statistics, and one sentence shown."""
