"""An `@` import, and a quick test for whether a text can hold one. `import_search` finds them."""

import re
from typing import Literal, NamedTuple

Origin = Literal["text", "list_item", "comment"]
Refusal = Literal["first_character", "punctuation", "nul", "html_block"]


class Import(NamedTuple):
    token: str
    """As typed after the `@`."""
    path: str
    """Without fragment, escapes and trimmed punctuation; not yet resolved against a folder."""
    line: int
    """Of the `@` in the raw file, from 1."""
    column: int
    """Of the `@` in its line, in characters from 0."""
    origin: Origin
    """`list_item` if only the scan of a list item's source finds it, as in a code span there."""
    refusal: Refusal | None
    """Why it is not followed. `nul` also drops the importing file; `html_block` hides it from Claude Code."""


class TextRun(NamedTuple):
    """Plain text between two other inline nodes."""

    text: str
    at_signs: list[int]
    """For each `@` of the run, its index in the text of the block."""


def may_hold_token(text: str, start: int = 0) -> bool:
    """No Markdown node ends in a letter or digit, so an `@` after one never starts a token."""
    return "@" in text and re.compile(r"@(?<![^\W_]@)").search(text, start) is not None
