"""Find the mistakes in a set-up. This package finds typed facts, and `report/checks/` puts them into words.

A check is a function that takes a `CheckedLaunch`, which holds all that the engine decided, and yields `Mistake`s.
Each has a code, a place and its evidence: a small NamedTuple that is defined next to the check. `run.py` runs the
checks and chooses what to report. `fixes.py` tries each proposed change in memory, and keeps those that work.

To add a check, edit three files:

1. `codes.py`: add its code and severity.
2. The module of its subject, such as `subjects/rules.py`: define its evidence, and yield the mistake from `check`.
3. The module of the same name in `report/checks/subjects/`: write its sentences, and add them to `SENTENCES`.

A new subject also needs a line in `all_checks.py`. The tests then ask for a set-up that gives the finding, one that
does not, an entry in `report/checks/explanations.toml`, and a row in docs/checks.md.
"""
