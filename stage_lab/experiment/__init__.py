"""Running, tracking and comparing experiments."""
