"""One run: its config, its folder and its tracking."""
