"""The block between `---` marks that opens an instruction file, a skill or an agent."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, cast

from ctxsim.text.javascript import SPACE

if TYPE_CHECKING:
    from frontmatter.default_handlers import YAMLHandler

    from ctxsim.text.yaml_values import Document

_OPENING = re.compile(rf"\A\ufeff?---{SPACE}*\n")
_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)
_SIMPLE_ENTRY = re.compile(rf"([A-Za-z_-]+):{SPACE}++([^\r\u2028\u2029]+)(\r?)")
_NEEDS_QUOTES = re.compile(r"[{}\[\]*&#!|>%@`]|: ")


@dataclass(frozen=True)
class YamlDialect:
    """Where clients differ in reading YAML."""

    closing_bracket_needs_indent: bool
    """An inline list over several lines is invalid if its `]` is not indented (yaml-multiline-inline-list)."""
    repairs_crlf_lines: bool
    """The repair also quotes values on lines that end in CRLF (yaml-repair-crlf)."""
    repair_spares_commented_values: bool
    """The repair leaves a quoted value or an inline list alone when spaces or a comment follow it."""


@dataclass(frozen=True)
class Frontmatter:
    """A file's frontmatter. Equal texts share one instance, so its values must not be changed."""

    status: Literal["none", "valid", "repaired", "broken"]
    values: Mapping[str, object] = field(default_factory=dict)
    """The top-level keys, with their YAML 1.2 values."""
    lines: Mapping[str, int] = field(default_factory=dict)
    """The line of each key in the file, from 1."""
    string_lines: Mapping[tuple[str, str], int] = field(default_factory=dict, repr=False)

    def line_of(self, key: str, text: str) -> int:
        """The line of the string `text` under `key`, else of the key, else 1."""
        return self.string_lines.get((key, text)) or self.lines.get(key, 1)


def split(raw: str) -> tuple[str | None, str]:
    """The YAML text, or None without frontmatter, and the body, which is a suffix of `raw`."""
    opening = _OPENING.match(raw)
    if not opening or raw.find("---", opening.end()) < 0:
        return None, raw
    return _handler().split(raw)


def parse(raw: str, dialect: YamlDialect) -> Frontmatter:
    """Read the frontmatter of a file's text, with the client's one attempt at repair."""
    text, body = split(raw)
    if text is None:
        return Frontmatter("none")
    closer = raw.rindex("---", 0, len(raw) - len(body))
    return _parse(text, raw.count("\n", 0, closer - len(text)) + 1, dialect)


@lru_cache(maxsize=4096)
def _parse(text: str, first_line: int, dialect: YamlDialect) -> Frontmatter:
    valid = _load(text, dialect)
    document = valid or _load(_repair(text, dialect), dialect)
    if not document:
        return Frontmatter("broken")
    return Frontmatter(
        "valid" if valid else "repaired",
        document.value if isinstance(document.value, dict) else {},
        {key: first_line + line for key, line in document.key_lines.items()},
        {place: first_line + line for place, line in document.string_lines.items()},
    )


def _load(text: str, dialect: YamlDialect) -> Document | None:
    from yaml import YAMLError

    from ctxsim.text.yaml_values import Loader

    try:
        loader = lambda stream: Loader(stream, dialect.closing_bracket_needs_indent)  # noqa: E731
        return cast("Document", _handler().load(text, Loader=loader))
    except YAMLError:
        return None


def _repair(text: str, dialect: YamlDialect) -> str:
    """Indent with spaces, and quote top-level values. List items are left as they are (paths-unquoted-list-item)."""
    quoted = "\n".join(_quote_value(line, dialect) for line in text.split("\n"))
    return _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), quoted)


def _quote_value(line: str, dialect: YamlDialect) -> str:
    entry = _SIMPLE_ENTRY.fullmatch(line)
    if not entry:
        return line
    key, value, carriage_return = entry.groups()
    if (carriage_return and not dialect.repairs_crlf_lines) or not _NEEDS_QUOTES.search(value):
        return line
    if _is_spared(value, dialect):
        return line
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{key}: "{escaped}"{carriage_return}'


def _is_spared(value: str, dialect: YamlDialect) -> bool:
    if value[0] in "\"'" and value[-1] == value[0]:
        return True
    if value[0] + value[-1] == "[]" or (dialect.repair_spares_commented_values and value[0] in "[\"'"):
        document = _load(value, dialect)
        return document is not None and isinstance(document.value, list if value[0] == "[" else str)
    return False


@cache
def _handler() -> YAMLHandler:
    from frontmatter.default_handlers import YAMLHandler

    # The first `---` closes the block wherever it stands, even inside a value (frontmatter-closing).
    return YAMLHandler(fm_boundary=re.compile(rf"{_OPENING.pattern}|---{SPACE}*"))
