"""The ways in which versions of Claude Code differ when they read text. The parsers take one of these."""

from typing import NamedTuple


class TextDialect(NamedTuple):
    """The ways in which clients differ when they read a file's text."""

    drops_link_definitions: bool
    """A `<!--` anywhere in the body removes the top-level link definitions (comment-drops-definitions)."""
    any_comment_folds_line_ends: bool
    """Any `<!--` turns CRLF and CR into LF; otherwise only a top-level comment does (bytes-line-ends-comment)."""
    quote_takes_any_lazy_line: bool
    """A line right under a quote joins it even if it continues no paragraph (markdown-lazy-quote)."""
    trims_import_punctuation: bool
    """`See @a.md.` imports `a.md` (token-trailing-punctuation)."""


class YamlDialect(NamedTuple):
    """Where clients differ in reading YAML."""

    closing_bracket_needs_indent: bool
    """A `]` on a line of its own must be indented if a comma or `[` precedes it (yaml-multiline-inline-list)."""
    repairs_crlf_lines: bool
    """A last, more careful attempt quotes values on lines that end in CRLF (yaml-repair-crlf)."""
    repair_spares_commented_values: bool
    """The repair leaves a quoted value or list alone when spaces or a comment follow (yaml-repair-commented)."""
    longest_block: int | None = None
    """A block of more UTF-16 units has no keys (frontmatter-length)."""


class PatternDialect(NamedTuple):
    """Where clients differ in reading patterns."""

    nested_braces: bool
    """A group ends at its matching `}`, not at the first one (braces-nested)."""
    brace_area: int | None = None
    """A rule's budget for results times the length of the part that gave them (braces-size)."""
    brace_characters: int | None = None
    """A rule's budget for the characters written while its braces are expanded (braces-size)."""


class Cutoff(NamedTuple):
    """One client's limits on `MEMORY.md`."""

    lines: int
    units: int
    """UTF-16 code units, not bytes (memory-25000-units)."""
    split_character: str
    """What is left of a two-unit character that the limit falls inside (memory-one-long-line)."""
    cleans: bool
    """Whether invisible characters and leading quote marks go, after the cut (memory-cleaned)."""
