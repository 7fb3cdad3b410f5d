"""The text formats of Claude Code: frontmatter, comments, imports and patterns. Strings go in, and values come out.

Nothing here reads a file or knows a version number. Where versions differ, a function takes one of the `dialects`.
Most files are simple, so each package has a light entry module, and imports its parser only for a text that needs it.
A name in brackets in a comment is the recorded case that shows the behaviour.
"""
