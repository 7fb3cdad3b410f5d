"""Standard LSP features for instruction files."""
