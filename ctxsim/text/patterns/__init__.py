"""File patterns, in the two dialects of Claude Code. Matching takes bounded time for any pattern.

The `paths` of rules and skills are like gitignore. `pattern_set` reads them from frontmatter and expands `braces`.
`matching` tries them on one path, name by name, with `segments`; a complex segment needs `segment_regex`.
`pattern_index` gives the same answers for many rules and many files at once.

`claudeMdExcludes` uses ordinary globs on whole paths, which `globs` matches.
"""
