"""The parts of a Markdown document that decide what is stripped and where imports are looked for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ctxsim.text import block_rules, inline_rules

BlockKind = Literal["text", "item_text", "html", "definition"]

_KIND_OF_TOKEN: dict[str, BlockKind] = {
    "inline": "text",
    "item_text": "item_text",
    "html_block": "html",
    "definition": "definition",
}


@dataclass(frozen=True)
class Block:
    kind: BlockKind
    """`text` is a paragraph or heading; `item_text` is a list item's own text."""
    text: str
    """Without the markers of the lists and quotes around it."""
    rows: range
    nested: bool
    """Inside a list or a quote."""


@dataclass(frozen=True)
class Run:
    """Plain text between two other inline nodes."""

    text: str
    at_signs: list[int]
    """For each `@` of the run, its index in the text of the block."""


class Outline:
    """The blocks of a document whose lines end in LF, in order, without its code."""

    def __init__(self, body: str, *, quote_takes_indented_comment: bool) -> None:
        self._env: dict[str, Any] = {"references": {}, "scope": block_rules.Scope(quote_takes_indented_comment)}
        tokens = _parser().block.parse(body, _parser(), self._env, []) or []
        self.blocks = [
            Block(_KIND_OF_TOKEN[token.type], token.content, range(*token.map), "nested" in token.meta)
            for token in tokens
            if token.type in _KIND_OF_TOKEN and token.map
        ]

    def runs(self, block: Block) -> Iterator[Run]:
        """The runs of a text block that hold an `@`."""
        parts: list[str] = []
        at_signs: list[int] = []
        for token in [*_parser().inline.parse(block.text, _parser(), self._env, []), Token("end", "", 0)]:
            if token.type == "at_sign":
                parts.append("@")
                at_signs.append(token.meta["index"])
            elif token.type == "text":
                parts.append(token.content)
            else:
                if at_signs:
                    yield Run("".join(parts), at_signs)
                parts, at_signs = [], []


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").use(block_rules.install).use(inline_rules.install)
