"""The interactive widgets. Only this package imports ipywidgets.

Each widget is a `Panel`. It keeps its state in Python values, gets its answers from `ctxsim.api.exploring`, and puts
their HTML on the screen.
"""
