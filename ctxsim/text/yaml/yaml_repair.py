"""Claude Code's further attempts at frontmatter that is not valid YAML."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from ctxsim.text.javascript import SPACE, WHITE_SPACE

_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)
_ENTRY = re.compile(rf"([A-Za-z_-]+):({SPACE}++)([^\r\u2028\u2029]+)")
_NEEDS_QUOTES = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_MEANS_MORE_THAN_TEXT = re.compile(r"""\A["'&!|>#]|\A\*[\w-]+\Z|\A\[.*[^\]]\Z|\A\[\Z|[ \t]#""")

ValueOf = Callable[[str], object]
"""Gives the value of a YAML text, or None if it has none."""


def attempts(text: str, value_of: ValueOf, *, crlf_lines: bool, spare_commented: bool) -> Iterator[str]:
    """Yield the texts to try in place of `text`. List items are never repaired (paths-unquoted-list-item)."""
    lines = text.split("\n")
    yield _rewrite(lines, _entries_to_quote(lines, value_of, spare_commented))
    if crlf_lines and "\r\n" in text:
        lines = re.split(r"\r?\n", text)
        entries = _entries_to_quote(lines, value_of, spare_commented)
        if all(_is_only_text(entry, value_of) for entry in entries.values()):
            yield _rewrite(lines, entries)


def _entries_to_quote(lines: list[str], value_of: ValueOf, spare_commented: bool) -> dict[int, re.Match[str]]:
    return {
        number: entry
        for number, entry in enumerate(map(_ENTRY.fullmatch, lines))
        if entry and _NEEDS_QUOTES.search(entry[3]) and not _is_spared(entry[3], value_of, spare_commented)
    }


def _is_spared(value: str, value_of: ValueOf, spare_commented: bool) -> bool:
    if value[0] in "\"'":
        return value[-1] == value[0] or (spare_commented and isinstance(value_of(value), str))
    return value[0] == "[" and (value[-1] == "]" or spare_commented) and isinstance(value_of(value), list)


def _is_only_text(entry: re.Match[str], value_of: ValueOf) -> bool:
    """One value that quotes could misread cancels the whole CRLF attempt (yaml-repair-crlf-called-off)."""
    _, gap, value = entry.groups()
    if gap.strip(" \t") or value.rstrip(" \t") != value.rstrip(WHITE_SPACE):
        return False
    value = value.rstrip(" \t")
    return not _MEANS_MORE_THAN_TEXT.search(value) and not (value[0] == "{" and isinstance(value_of(value), dict))


def _rewrite(lines: list[str], entries: dict[int, re.Match[str]]) -> str:
    quoted = (_quote(entries[number]) if number in entries else line for number, line in enumerate(lines))
    return _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), "\n".join(quoted))


def _quote(entry: re.Match[str]) -> str:
    escaped = entry[3].replace("\\", "\\\\").replace('"', '\\"')
    return f'{entry[1]}: "{escaped}"'
