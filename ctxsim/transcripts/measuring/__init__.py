"""Measuring, in a transcript, the sizes that the files cannot tell.

`scan` reads the log once, and keeps numbers. `hook_sizes` and `start_sizes` match these to the set-up, and return a
`Reading` for each size. What the log does not settle stays unknown, with the reason.
"""
