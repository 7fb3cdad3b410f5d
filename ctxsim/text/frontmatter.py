"""The block between `---` marks that opens an instruction file, a skill or an agent."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from ctxsim.text.javascript import SPACE

if TYPE_CHECKING:
    from frontmatter.default_handlers import YAMLHandler

_OPENING = re.compile(rf"\A\ufeff?---{SPACE}*\n")


def split(raw: str) -> tuple[str | None, str]:
    """The YAML text, or None without frontmatter, and the body, which is a suffix of `raw`."""
    opening = _OPENING.match(raw)
    if not opening or raw.find("---", opening.end()) < 0:
        return None, raw
    return _handler().split(raw)


@cache
def _handler() -> YAMLHandler:
    from frontmatter.default_handlers import YAMLHandler

    # The first `---` closes the block wherever it stands, even inside a value (frontmatter-closing).
    return YAMLHandler(fm_boundary=re.compile(rf"{_OPENING.pattern}|---{SPACE}*"))
