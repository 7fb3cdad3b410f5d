"""Claude Code's JSON: strict, except that a byte order mark is fine."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NoReturn

Json = Any

_STRING_OR_BREAK = r'"(?:[^"\\\n]++|\\.)*+"?|\n'


class InvalidJson(ValueError):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def parse_object(text: str) -> dict[str, Json]:
    import json

    try:
        value = json.loads(text.removeprefix("\ufeff"), parse_constant=_refuse, parse_int=float)
    except json.JSONDecodeError as error:
        raise InvalidJson(f"it is not valid JSON at line {error.lineno}, column {error.colno}", error.lineno) from None
    except RecursionError:
        raise InvalidJson("it is nested too deeply") from None
    if not isinstance(value, dict):
        raise InvalidJson("it is not a JSON object")
    return value


def object_or_empty(text: str | None) -> dict[str, Json]:
    try:
        return parse_object(text) if text else {}
    except InvalidJson:
        return {}


def dig(value: Json, *keys: str) -> Json:
    """`value[a][b]...`, or None where the path breaks off."""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def line_of(text: str, *strings: str) -> int | None:
    """The line of the last of `strings`, each found as a JSON string after the one before it."""
    import json

    position, line = 0, None
    for string in strings:
        places = _places(text).get(json.dumps(string, ensure_ascii=False), [])
        if (index := bisect_left(places, (position, 0))) < len(places):
            position, line = places[index]
    return line


@lru_cache(maxsize=16)
def _places(text: str) -> dict[str, list[tuple[int, int]]]:
    """The position and line of each string, as it is written."""
    places: dict[str, list[tuple[int, int]]] = {}
    line = 1
    for found in re.finditer(_STRING_OR_BREAK, text):
        if found[0] == "\n":
            line += 1
        else:
            places.setdefault(found[0], []).append((found.start(), line))
    return places


def _refuse(constant: str) -> NoReturn:
    raise InvalidJson(f"{constant} is not valid JSON")
