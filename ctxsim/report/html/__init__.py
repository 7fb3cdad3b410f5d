"""Answers as HTML, for Jupyter and for the pages of `ctxsim map` and `ctxsim replay`.

`markup`, `svg` and `charts` are the building blocks, and they escape every plain string. Each other module lays out
one kind of answer, and its `view` function returns a `View`. Nothing here needs ipywidgets.
"""
