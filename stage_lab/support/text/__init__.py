"""Turning files and tokens into the text that models read."""
