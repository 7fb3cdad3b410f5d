"""The commonest frontmatter, read without a YAML parser: importing one is much of a short run's time.

Only `key: value` lines and simple lists are taken, with values that can mean nothing but their text or a boolean.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_QUOTED = r""""[^"\\]*"|'[^']*'"""
_ENTRY = re.compile(r"([A-Za-z][A-Za-z0-9_-]{0,99}):(?: +(.+))?")
_ITEM = re.compile(r"( *)- +(.+)")
_QUOTED_VALUE = re.compile(_QUOTED)
_INLINE_LIST = re.compile(rf"\[ *+(?:(?:{_QUOTED}) *+(?:, *+|(?=\])))*+\]")
_BOOLEANS = {"true": True, "false": False}
_RESERVED = {"true", "false", "null"}


@dataclass
class Document:
    """A parsed text. Lines count from 0."""

    value: object = None
    key_lines: dict[str, int] = field(default_factory=dict)
    string_lines: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each top-level key, the first line of each string under it."""


def load(text: str) -> Document | None:
    """What the full parser would give, or None if `text` is not plain enough to tell."""
    values: dict[str, object] = {}
    document = Document(values)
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
    if _INLINE_LIST.fullmatch(written):
        return [quoted[1:-1] for quoted in _QUOTED_VALUE.findall(written)]
    if written.lower() in _RESERVED:
        return _BOOLEANS.get(written)
    is_text = written[0].isalpha() and not (": " in written or " #" in written or written.endswith(":"))
    return written if is_text else None
