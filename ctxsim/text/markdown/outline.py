"""The parts of a Markdown document that decide what is stripped and where imports are looked for."""

import re
from collections.abc import Iterable
from functools import cache

from ctxsim.text.javascript import NOT_SPACE
from ctxsim.text.markdown.block_rules import Block, BlockReader, ParsedBlocks
from ctxsim.text.markdown.imports import TextRun, may_hold_token
from ctxsim.text.markdown.limits import WorkLimit

# Inline text of which one reading is certain: whole tokens between spaces, code spans, and links without an `@`.
_TOKEN = rf"(?<!{NOT_SPACE})@(?:(?![\\`<\[*_]){NOT_SPACE}|(?<=[a-z0-9A-Z])_(?=[a-z0-9A-Z]))*+(?!{NOT_SPACE})"
_WITHIN_WORD = r"(?<=[0-9A-Za-z(/\"'])@"
_CODE = "`[^`]++`(?!`)"
_BRACKETS = r"\[(?:[^\[\]`<\\@]|`[^\[\]`<\\]++`(?!`))*+\](?:\([!#-'*-;=?A-Z_a-~]*+\)|(?![(\[]))"


class Outline:
    """The blocks of a document whose lines end in LF, in order, without its code."""

    def __init__(self, body: str, *, quote_takes_any_lazy_line: bool) -> None:
        found = ParsedBlocks(WorkLimit(), quote_takes_any_lazy_line=quote_takes_any_lazy_line)
        BlockReader(found, body.split("\n")).read()
        self.blocks, self.budget, self._labels = found.blocks, found.budget, found.labels

    def runs(self, block: Block) -> Iterable[TextRun]:
        """Return the runs of a text block in which tokens may stand."""
        plain = plain_runs(block.text)
        if plain is not None:
            return plain
        from ctxsim.text.markdown import inline_rules

        return inline_rules.runs(block.text, self._labels, self.budget)


def plain_runs(text: str) -> list[TextRun] | None:
    """Return each token as a run of its own, or None if only a parser can tell what is a token."""
    runs = []
    position = 0
    while piece := _plain_piece().match(text, position):
        if piece[1]:
            runs.append(TextRun(piece[1], [index for index in range(*piece.span()) if text[index] == "@"]))
        position = piece.end()
    return None if may_hold_token(text, position) else runs


@cache
def _plain_piece() -> re.Pattern[str]:
    return re.compile(rf"({_TOKEN})|(?:[^\\`<\[@]++|{_CODE}|{_BRACKETS}|{_WITHIN_WORD})++")
