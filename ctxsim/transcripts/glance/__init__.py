"""A quick look at a log, for `ctxsim statusline`: a few numbers and paths, with no simulation.

`blocks` reads whole lines from the end of a log, and `search` picks the few that matter by their bytes. `tally` brings
what an earlier call knew up to date with them. Nothing here may import the engine, whose import is slow.
"""
