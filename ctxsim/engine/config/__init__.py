"""How Claude Code is launched and configured.

A `Launch` is what the user gives: the version, folders, variables and arguments. `setup.configure` reads the settings
files for it, and returns a `Setup`, which answers questions such as "is auto memory turned off?".
"""
