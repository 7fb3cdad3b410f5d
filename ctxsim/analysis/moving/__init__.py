"""Sections of instruction files, and moving one to where it loads only when it is needed.

`sections` finds the headings and counts the tokens under each. `destinations` checks where a section may go and writes
its frontmatter, `references` corrects its imports and links, and `move` makes one simulated edit of it all.
"""
