"""Finding a line in TOML, whose parser keeps no positions."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_PART = re.compile(r'"(.*?)"(?=[.\[]|$)|\[(\d+)\]|([^.\[]+)')
_MARK = "0mark0"


def line_of_key(text: str, key: str) -> int | None:
    """Return the line of a dotted key, such as `ignore[1].codes`: where another name would rename that very key."""
    parts: list[str | int] = [int(index) if index else quoted or bare for quoted, index, bare in _PART.findall(key)]
    while parts:
        name = parts.pop()
        for found in re.finditer(re.escape(name), text) if isinstance(name, str) else ():
            with suppress(ValueError, LookupError, TypeError):
                _at(tomllib.loads(text[: found.end()] + _MARK + text[found.end() :]), [*parts, f"{name}{_MARK}"])
                return text.count("\n", 0, found.start()) + 1
    return None


def line_of_error(text: str, error: ValueError) -> int:
    """Before Python 3.14, only the message has the line. It has none for an error at the end."""
    found = re.search(r"\(at line (\d+), column \d+\)$", str(error))
    return int(found[1]) if found else text.rstrip().count("\n") + 1


def _at(value: Any, parts: Sequence[str | int]) -> Any:
    for part in parts:
        value = value[part]
    return value
