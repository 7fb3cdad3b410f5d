"""Comparing the simulation with an installed Claude Code, in the user's own project and without harm to it.

`guard` refuses a set-up that could not be made harmless. `isolation` copies the user's files to a scratch folder, and
adds the `safeguards`. `run` plays the events, or the `reads` that cover the project, and `comparison` checks each
request. The result is the facts in `outcome`.
"""
