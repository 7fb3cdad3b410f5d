"""The block between `---` marks that opens an instruction file, a skill or an agent."""

import re
from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple

from ctxsim.caches import text_cache
from ctxsim.errors import CtxsimError
from ctxsim.text.dialects import YamlDialect
from ctxsim.text.javascript import SPACE, WHITE_SPACE, length

if TYPE_CHECKING:
    from frontmatter.default_handlers import YAMLHandler

    from ctxsim.text.yaml.yaml_plain import ParsedYaml

MAX_LENGTH = 131_072

_OPENING = rf"\A\ufeff?---{SPACE}*\n"


class Frontmatter(NamedTuple):
    """A file's frontmatter. Equal texts share one instance, so its values must not be changed."""

    status: Literal["none", "valid", "repaired", "broken"]
    values: Mapping[str, object] = MappingProxyType({})
    """The top-level keys, with their YAML 1.2 values."""
    lines: Mapping[str, int] = MappingProxyType({})
    """The line of each key in the file, from 1."""
    string_lines: Mapping[tuple[str, str], int] = MappingProxyType({})

    def line_of(self, key: str, text: str) -> int:
        """Return the line of the string `text` under `key`, else of the key, else 1."""
        return self.string_lines.get((key, text)) or self.lines.get(key, 1)


def split(raw: str) -> tuple[str | None, str]:
    """Return the YAML text, or None without frontmatter, and the body, which is a suffix of `raw`."""
    opening = raw.startswith(("---", "\ufeff---")) and _opening().match(raw)
    if not opening or (closer := raw.find("---", opening.end())) < 0:
        return None, raw
    text = raw[opening.end() : closer]
    if len(text) <= MAX_LENGTH and _plain(text):
        return text, raw[closer + len("---") :].lstrip(WHITE_SPACE)
    return _handler().split(raw)


def parse(raw: str, dialect: YamlDialect) -> Frontmatter:
    """Read the frontmatter of a file's text, repairing it where Claude Code does. Raises `CtxsimError` past a limit."""
    text, body = split(raw)
    if text is None:
        return Frontmatter("none")
    if dialect.longest_block and length(text) > dialect.longest_block:
        return Frontmatter("broken")
    if len(text) > MAX_LENGTH:
        raise CtxsimError(f"The frontmatter is longer than {MAX_LENGTH:,} characters.")
    closer = raw.rindex("---", 0, len(raw) - len(body))
    return _parse(text, raw.count("\n", 0, closer - len(text)) + 1, dialect)


@cache
def _opening() -> re.Pattern[str]:
    return re.compile(_OPENING)


@text_cache(256)
def _plain(text: str) -> "ParsedYaml | None":
    from ctxsim.text.yaml import yaml_plain

    return yaml_plain.load(text)


@text_cache(4096)
def _parse(text: str, first_line: int, dialect: YamlDialect) -> Frontmatter:
    valid = _plain(text) or _load(text, dialect)
    document = valid or _repaired(text, dialect)
    if not document:
        return Frontmatter("broken")
    return Frontmatter(
        "valid" if valid else "repaired",
        document.value if isinstance(document.value, dict) else {},
        {key: first_line + line for key, line in document.key_lines.items()},
        {
            (key, string): first_line + line
            for key, lines in document.string_lines.items()
            for string, line in lines.items()
        },
    )


def _load(text: str, dialect: YamlDialect) -> "ParsedYaml | None":
    from ctxsim.text.yaml import yaml_values

    return yaml_values.load(text, closing_bracket_needs_indent=dialect.closing_bracket_needs_indent)


def _repaired(text: str, dialect: YamlDialect) -> "ParsedYaml | None":
    from ctxsim.text.yaml import yaml_repair

    attempts = yaml_repair.attempts(
        text,
        lambda value: document.value if (document := _load(value, dialect)) else None,
        crlf_lines=dialect.repairs_crlf_lines,
        spare_commented=dialect.repair_spares_commented_values,
    )
    return next(filter(None, (_load(attempt, dialect) for attempt in attempts)), None)


@cache
def _handler() -> "YAMLHandler":
    from frontmatter.default_handlers import YAMLHandler

    # The first `---` closes the block wherever it stands, even inside a value (frontmatter-closing).
    return YAMLHandler(fm_boundary=re.compile(rf"{_OPENING}|---{SPACE}*"))
