"""One module for each command, with `describe(parser)` and `run(options)`."""
