"""What a change of files, or of Claude Code's version, does to context.

`sides` collects what one launch loads, at the start and after each read. `compare` lists the differences between two
sides, and `moves` groups the fates that `analysis.loss` finds for its paragraphs.
"""
