"""Mistakes in a set-up, grouped by subject. `codes` is the table of all of them, and `run` finds them."""
