"""The calls that change a user's files. Each is simulated with `analysis.edits`, and written by `applying`."""
