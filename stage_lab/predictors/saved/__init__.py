"""Saved models: finding, opening and exporting them, and those that come with the package."""
