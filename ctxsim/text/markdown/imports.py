"""`@` tokens: where the client looks for them, and which path each one names."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from ctxsim.text.javascript import WHITE_SPACE, trim
from ctxsim.text.markdown import comments, limits
from ctxsim.text.markdown.source import Source

if TYPE_CHECKING:
    from ctxsim.text.markdown.block_rules import Block
    from ctxsim.text.markdown.outline import Outline

Origin = Literal["text", "list_item", "comment"]
Refusal = Literal["first_character", "punctuation", "nul", "html_block"]

POSSIBLE_TOKEN = re.compile(r"@(?<![^\W_]@)")
"""No Markdown node ends in a letter or digit, so an `@` after one never starts a token."""

_TOKEN = re.compile(rf"@(?<![^{WHITE_SPACE}]@)((?:[^{WHITE_SPACE}\\]|\\ )++)")
_PATH_START = re.compile(r"~/|[/A-Za-z0-9._-]")
_SENTENCE_MARKS = ".,;:!?"
_OPENER_OF = {")": "(", "]": "[", "}": "{"}


class Run(NamedTuple):
    """Plain text between two other inline nodes."""

    text: str
    at_signs: list[int]
    """For each `@` of the run, its index in the text of the block."""


@dataclass(frozen=True)
class Import:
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
    """Why it is not followed. `nul` also drops the importing file; `html_block` hides it from the client."""


def find(outline: "Outline", source: Source, *, trims_punctuation: bool) -> tuple[Import, ...]:
    """Every token of a document, in the order that the client meets them."""
    found: dict[tuple[int, str], Import] = {}
    for block in outline.blocks:
        if block.kind == "definition" or not POSSIBLE_TOKEN.search(block.text):
            continue
        outline.budget.spend(limits.STEPS_PER_AT_SIGN * block.text.count("@"))
        at_signs = source.at_signs(block.rows)
        hidden = block.kind == "html" and not comments.is_comment_block(block.text)
        for origin, text, offsets in _scanned_texts(block, outline, at_signs):
            for offset, token in tokens(text, offsets):
                path, refusal = _read_path(token, trims_punctuation)
                entry = Import(token, path, source.line(offset), source.column(offset), origin, refusal)
                # A second find keeps the place of the first and corrects its origin.
                found[offset, token] = replace(entry, refusal="html_block") if hidden else entry
    return tuple(found.values())


def _scanned_texts(block: "Block", outline: "Outline", at_signs: list[int]) -> Iterator[tuple[Origin, str, list[int]]]:
    """Each string that is searched on its own, with the file offsets of its `@` signs."""
    text = block.text
    offset_of = dict(zip((sign.start() for sign in re.finditer("@", text)), at_signs, strict=False))
    if block.kind == "html":
        whole = (0, len(text))
        rest = comments.around(list(comments.find(text, whole)), whole)
        yield (
            "comment" if comments.is_comment_block(text) else "text",
            "".join(text[start:end] for start, end in rest),
            [offset_of[index] for span in rest for index in range(*span) if index in offset_of],
        )
        return
    if block.kind == "item_text":
        yield "list_item", text, at_signs
    for run in outline.runs(block):
        yield "text", run.text, [offset_of[index] for index in run.at_signs]


def tokens(text: str, offsets: list[int]) -> Iterator[tuple[int, str]]:
    """Each token of `text`, after the one of `offsets` that stands for its `@`."""
    offset_of = dict(zip((sign.start() for sign in re.finditer("@", text)), offsets, strict=True))
    return ((offset_of[token.start()], token[1]) for token in _TOKEN.finditer(text))


def _read_path(token: str, trims_punctuation: bool) -> tuple[str, Refusal | None]:
    typed = token.partition("#")[0].replace("\\ ", " ")
    path = _without_punctuation(typed) if trims_punctuation else typed
    if not _PATH_START.match(typed):
        return path, "first_character"
    if path != typed and not path.lower().endswith(".md"):
        return path, "punctuation"
    # An escaped space at the end is lost when the path is resolved (token-escaped-space-last).
    return trim(path), "nul" if "\0" in path else None


def _without_punctuation(path: str) -> str:
    """Drop what ends a sentence, and closing brackets that the path did not open (token-brackets)."""
    counts = Counter(path)
    for end in range(len(path), 0, -1):
        last = path[end - 1]
        if last not in _SENTENCE_MARKS and not (last in _OPENER_OF and counts[last] > counts[_OPENER_OF[last]]):
            return path[:end]
        counts[last] -= 1
    return ""
