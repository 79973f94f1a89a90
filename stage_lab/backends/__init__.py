"""Outside tools and models: lazy, batched and cached."""
