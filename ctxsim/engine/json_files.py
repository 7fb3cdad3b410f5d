"""The client's JSON: strict, except that a byte order mark is fine."""

import json
from collections.abc import Mapping
from typing import Any, NoReturn

Json = Any


class InvalidJson(ValueError):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def parse_object(text: str) -> dict[str, Json]:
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
        return parse_object(text or "")
    except InvalidJson:
        return {}


def dig(value: Json, *keys: str) -> Json:
    """`value[a][b]...`, or None where the path breaks off."""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def line_of(text: str, *strings: str) -> int | None:
    """The line of the last of `strings`, each found as a JSON string after the one before it."""
    position = None
    for string in strings:
        found = text.find(json.dumps(string, ensure_ascii=False), position)
        position = found if found >= 0 else position
    return None if position is None else text.count("\n", 0, position) + 1


def _refuse(constant: str) -> NoReturn:
    raise InvalidJson(f"{constant} is not valid JSON")
