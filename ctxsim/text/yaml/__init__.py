"""Frontmatter, read as Claude Code reads it.

`frontmatter.parse` is the way in. It tries `yaml_plain` first, which reads the most common forms without a YAML parser.
Any other text goes to libyaml: `yaml_syntax` decides whether it is valid, and `yaml_values` builds the values.
If it is not valid, `yaml_repair` gives the corrected texts that Claude Code tries next.
"""
