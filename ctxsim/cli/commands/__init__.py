"""One module for each command, with `describe(parser)` and `run(options)`. Its docstring is its help.

A module is imported only when its command is used.
"""
