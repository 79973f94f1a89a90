"""One file per approach."""
