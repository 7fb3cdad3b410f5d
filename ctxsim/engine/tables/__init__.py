"""Versions of Claude Code as data.

`behaviours` declares everything that can differ, `versions` has a row for each recorded version, and `clients` joins
the two. The engine asks a row "does a write trigger loading?", and never compares version numbers.
"""
