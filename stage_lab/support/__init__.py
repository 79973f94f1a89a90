"""What every part shares: the cache, the guard on outputs, the terminal, and text."""
