"""The most common frontmatter, read without a YAML parser, because importing one takes much of a short run's time.

Only `key: value` lines and simple lists are taken, with values that can mean nothing but their text or a boolean.
"""

from __future__ import annotations

import re

_QUOTED = r""""[^"\\]*"|'[^']*'"""
_ENTRY = re.compile(r"([A-Za-z][A-Za-z0-9_-]{0,99}):(?: +(.+))?")
_ITEM = re.compile(r"( *)- +(.+)")
_QUOTED_VALUE = re.compile(_QUOTED)
_INLINE_LIST = rf"\[ *+(?:(?:{_QUOTED}) *+(?:, *+|(?=\])))*+\]"
_BOOLEANS = {"true": True, "false": False}
_RESERVED = {"true", "false", "null"}


class ParsedYaml:
    """A parsed text. Lines count from 0."""

    def __init__(self, value: object = None) -> None:
        self.value = value
        self.key_lines: dict[str, int] = {}
        self.string_lines: dict[str, dict[str, int]] = {}
        """For each top-level key, the first line of each string under it."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ParsedYaml) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"ParsedYaml({self.value!r}, {self.key_lines}, {self.string_lines})"


def load(text: str) -> ParsedYaml | None:
    """Return what the full parser would give, or None if `text` is not plain enough to tell."""
    values: dict[str, object] = {}
    document = ParsedYaml(values)
    key = ""
    items: list[object] | None = None
    indent: str | None = None
    for number, line in enumerate(text.split("\n")):
        line = line.removesuffix("\r").rstrip(" ")
        if not line.isprintable():
            return None
        if not line or line.startswith("#"):
            continue
        if (entry := _ENTRY.fullmatch(line)) and entry[1].lower() not in _RESERVED:
            key, written = entry.groups()
            document.key_lines[key], document.string_lines[key] = number, {}
            items, indent = None if written else [], None
            values[key] = value = _value(written) if written else None
        elif items is not None and (item := _ITEM.fullmatch(line)) and indent in (None, item[1]):
            indent, written = item.groups()
            items.append(value := _value(written))
            values[key] = items
        else:
            return None
        if written and value is None:
            return None
        for string in value if isinstance(value, list) else [value]:
            if isinstance(string, str):
                document.string_lines[key].setdefault(string, number)
    return document if values else None


def _value(written: str) -> object:
    if _QUOTED_VALUE.fullmatch(written):
        return written[1:-1]
    if written.startswith("[") and re.fullmatch(_INLINE_LIST, written):
        return [quoted[1:-1] for quoted in _QUOTED_VALUE.findall(written)]
    if written.lower() in _RESERVED:
        return _BOOLEANS.get(written)
    is_text = written[0].isalpha() and not (": " in written or " #" in written or written.endswith(":"))
    return written if is_text else None
