"""Changes to a user's files, as text. Nothing here writes.

`rewriting` changes one value and leaves the rest as it was written. `patches` is the one writer of patches.
"""
