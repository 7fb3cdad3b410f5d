"""Random cases, played on real versions of Claude Code and in the simulation (docs/accuracy.md).

`generator` makes a case from a seed, `runner` compares the two, and `shrink` cuts down a case on which they differ.
"""
