"""The command line. It reads the arguments, calls `api`, and lays out the report that comes back.

`main` turns errors into a sentence and an exit status, `parsing` finds the command in `commands`, and `output` writes
lines so that a repository's text cannot control the terminal.
"""
