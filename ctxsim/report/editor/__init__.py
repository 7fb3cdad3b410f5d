"""The words of the answers that only an editor shows. `api.editing` finds the facts, and calls these.

overview   the sections of the Context view
details    what stands beside a row or a step in a tree, and in its tooltip
status     the status bar
hints      what appears inside an open file: lenses, hovers and dimmed text
choices    the entries of the pickers
"""
