"""The rows, labels, sizes and sentences of every answer, built once.

A module takes typed facts from the engine, `analysis`, `live` or `transcripts`, and returns plain values that a front
end only lays out. `wording`, `labels`, `reasons` and `rows` are shared by all answers. `html` draws them for notebooks.
"""
