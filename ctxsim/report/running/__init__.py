"""The words for a running conversation that need no engine, so that the status line starts quickly."""
