"""Where emphasis ends. CommonMark looks back from each closer; Claude Code looks ahead from each opener."""

import re
import unicodedata
from functools import cached_property
from typing import Literal

from ctxsim.text.javascript import WHITE_SPACE
from ctxsim.text.markdown.limits import WorkLimit

_Side = Literal["space", "punctuation", "word"]

_RUN_OF = {"*": re.compile(r"\*+"), "_": re.compile("_+")}
# A single mark in the first strong emphasis of the other kind closes nothing.
_STRAY = {
    "*": re.compile(r"[^_*]*+__[^_*]*+\*[^_*]*+(?=__)"),
    "_": re.compile(r"[^_*]*+\*\*[^_*]*+_[^_*]*+(?=\*\*)"),
}
_IN_PARENTHESES = r"(?:[^\\()]++|\\.)"
_HIDES_MARKS = re.compile(rf"\[[^\[\]]*+\]\((?:{_IN_PARENTHESES}|\({_IN_PARENTHESES}*+\))*+\)|`[^`]*+`|<[^<>]*+>")
_ESCAPE = re.compile(r"\\[!-/:-@\[-`{-~]")


class Delimiters:
    """The runs of `*` and `_` in the text of a block, or of a link that starts at `offset` in it."""

    def __init__(self, text: str, budget: WorkLimit, offset: int = 0) -> None:
        self._text, self._budget, self._offset = text, budget, offset

    @cached_property
    def _masked(self) -> str:
        """The text with links, code, tags and escapes blanked out: no closer counts there."""
        return _ESCAPE.sub("++", _HIDES_MARKS.sub(lambda found: "+" * len(found[0]), self._text))

    def emphasis(self, start: int, limit: int, previous: str) -> tuple[int, int] | None:
        """Return the end of the emphasis that opens at `start`, and the width of its marks (markdown-odd-emphasis)."""
        start, limit = start - self._offset, limit - self._offset
        mark = self._text[start]
        opener = _RUN_OF[mark].match(self._text, start, limit)
        assert opener
        length = len(opener[0])
        self._budget.spend(1, characters=length)
        if not _opens(mark, previous, self._text[opener.end() : min(opener.end() + 1, limit)]):
            return None
        unclosed, skipped, position = length, 0, opener.end()
        if stray := _STRAY[mark].match(self._masked, position, limit):
            position = stray.end()
        for run in _RUN_OF[mark].finditer(self._masked, position, limit):
            self._budget.spend(1, characters=run.end() - position)
            position, size = run.end(), len(run[0])
            before, after = (
                _side(self._masked[run.start() - 1]),
                _side(self._masked[position : min(position + 1, limit)]),
            )
            if before == after == "space" or (before == after == "word" and mark == "_"):
                continue
            if before == "space" or (before, after) == ("punctuation", "word"):
                unclosed += size
            elif before == after and length % 3 and not (length + size) % 3:
                skipped += size
            elif (unclosed := unclosed - size) <= 0:
                used = min(size, size + unclosed + skipped)
                return self._offset + run.start() + used, 1 if min(length, used) % 2 else 2
        self._budget.spend(0, characters=limit - position)
        return None


def _opens(mark: str, previous: str, following: str) -> bool:
    side = _side(following)
    if side == "punctuation":
        # Claude Code looks back by one UTF-16 unit, and half an emoji is no punctuation.
        return _side(previous) != "word" and previous != "*" and previous <= "\uffff"
    return side == "word" and not (mark == "_" and previous.isalnum())


def _side(character: str) -> _Side:
    """An edge of the text, given as an empty string, counts as a space."""
    if character in WHITE_SPACE:
        return "space"
    return "punctuation" if unicodedata.category(character)[0] in "PS" else "word"
