"""Counts and spans from one spaCy pass and three small networks."""
