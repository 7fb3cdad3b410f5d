"""Versions of Claude Code, models and platforms as data.

`behaviours` declares everything that can differ, `versions` has a row for each recorded version, and `clients` joins
the two. The engine asks a row "does a write trigger loading?", and never compares version numbers.

`models` and `platforms` have a row for each of theirs. `documented_keys` lists the settings that affect context, and
`overhead_parts` what some of them take from Claude Code's own prompt.
"""
