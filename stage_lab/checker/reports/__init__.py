"""Checking files, and the reports on them."""
