"""Ways to make the start smaller with no text lost. This package finds them, and `report/trim` puts them into words.

A finder takes a `Start`, and yields `Idea`s. Each has its evidence and a `Plan`: small edits to the files as they are
now, so that any number of plans can be merged. `run.py` simulates each plan with `analysis.edits`, and keeps as a
`Saving` those that do what they say and nothing else.

`pointers` and `indexes` put text on demand, `scopes` gives rules their `paths`, `repeats` removes copies, and `unused`
turns off what the logs never show in use. `unloading` takes a rule out of the start, and `json_text` edits a setting.
No finder shortens or rewords a sentence.
"""
