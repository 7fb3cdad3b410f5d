"""Facts about a set-up, found by playing events on the engine and reading its decisions.

Each package answers one question: `why`, `checks`, `map`, `diff`, `loss`, `trim`, `moving` and `expectations`. `edits`
simulates any change to a user's files. They return typed facts and write no sentence; `report` puts those into words.
"""
