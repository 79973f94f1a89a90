"""German grammar on a dependency parse. Tags are STTS, and dependency labels TIGER."""
