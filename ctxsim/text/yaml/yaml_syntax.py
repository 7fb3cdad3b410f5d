"""libyaml's parser, brought in line with Claude Code's on which texts are YAML at all.

libyaml follows YAML 1.1 and Claude Code mostly 1.2. What only Claude Code accepts is respelled before libyaml sees it;
what only libyaml accepts is refused from its tokens. Neither moves anything to another line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import yaml

from ctxsim.errors import CtxsimError

MAX_DEPTH = 100
_TOO_DEEP = f"The frontmatter nests more than {MAX_DEPTH} levels deep."
_MAX_REREAD = 500_000
"""How many characters may be parsed again after respellings."""
_MAX_RESPELLINGS = 30

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

# A masked character is moved into a private use plane, where libyaml takes it as a letter.
_MASK = 0x100000
_MASKED = re.compile("[\U00100000-\U0010ffff]")
_ORDINARY_TO_CLIENT = re.compile(
    r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]|(?<=[\s\S])\ufeff"
    r"|(?<=[\s\[{,])\?(?=[^\s,\]}])"
)
_SURROGATE_ESCAPES = re.compile(r"\\u(d[89ab]\w\w)\\u(d[c-f]\w\w)", re.IGNORECASE)
_ITEM_OR_ENTRY = re.compile(r"[ \t]*[-?](?!\S)|.*:(?!\S)")
_TAG = re.compile(r"!(?:[!<A-Za-z0-9-].*)?")
_MUST_END_IN_SPACE = re.compile(r"!\Z|(?<!\S)!!\S*+\Z")
_OPENERS = (yaml.FlowSequenceStartToken, yaml.FlowMappingStartToken)
_CLOSERS = (yaml.FlowSequenceEndToken, yaml.FlowMappingEndToken)
_BLOCKS = (yaml.BlockSequenceStartToken, yaml.BlockMappingStartToken)


def events(text: str, *, closing_bracket_needs_indent: bool) -> list[Any]:
    """Return the parser's events for `text`. Raises `yaml.YAMLError` where Claude Code would not read it."""
    lines = re.split(r"\r\n?|\n", _ORDINARY_TO_CLIENT.sub(lambda found: _mask(found[0]), text))
    for _ in range(min(_MAX_RESPELLINGS, 1 + _MAX_REREAD // (1 + len(text)))):
        source = "\n".join(lines)
        try:
            parsed = list(_within_depth(yaml.parse(source, Loader=_Loader)))
        except yaml.MarkedYAMLError as error:
            # Newer builds of libyaml stop at a depth of their own, before they give any of the events.
            if error.problem == "exceeded maximum nesting depth":
                raise CtxsimError(_TOO_DEEP) from None
            if not _respell(error, lines):
                raise
        else:
            _check(yaml.scan(source, Loader=_Loader), lines, closing_bracket_needs_indent)
            if source != text and not _MASKED.search(text):
                _unmask(parsed)
            return parsed
    raise CtxsimError("The frontmatter has too many stray tabs, tags or commas; write it as standard YAML.")


def _within_depth(parsed: Iterator[Any]) -> Iterator[Any]:
    depth = 0
    for event in parsed:
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise CtxsimError(_TOO_DEEP)
        yield event


def _mask(char: str) -> str:
    return chr(_MASK + ord(char))


def _unmask(parsed: list[Any]) -> None:
    for event in parsed:
        if isinstance(event, yaml.ScalarEvent):
            event.value = _MASKED.sub(lambda found: chr(ord(found[0]) - _MASK), event.value)


def _respell(error: yaml.MarkedYAMLError, lines: list[str]) -> bool:
    """Rewrite the place where libyaml stopped, if Claude Code reads on there (yaml-lenient-forms)."""
    mark = error.problem_mark
    if mark is None or mark.line >= len(lines):
        return False
    line = lines[mark.line]
    before, char, after = line[: mark.column], line[mark.column : mark.column + 1], line[mark.column + 1 :]
    if char == "\t" and (not line.strip(" \t") or before.rstrip(" ").endswith("-")):
        line = f"{before} {after}"
    elif _starts_text(error.context, before, char, after):
        line = before + _mask(char) + after
    elif char == "\t" and before.isspace() and not _ITEM_OR_ENTRY.match(after):
        line = before + after.lstrip(" \t")
    elif error.context == "while scanning an anchor" and char not in " \t,[]{}":
        line = f"{before}_{after}"
    elif error.context == "while scanning a tag" and (char in {"]", "}"} or not _MUST_END_IN_SPACE.search(before)):
        # The value starts where the tag's characters end, with no space between (yaml-tag-ends).
        line = f"{before}_{after}" if char == "#" else f"{before} {char}{after}"
    elif before.endswith("\\u") and (pair := _SURROGATE_ESCAPES.match(line, mark.column - 2)):
        line = before[:-2] + bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be") + line[pair.end() :]
    changed = line != lines[mark.line]
    lines[mark.line] = line
    return changed


def _starts_text(context: str | None, before: str, char: str, after: str) -> bool:
    """Return whether Claude Code reads `char` as the first character of a string."""
    if context == "while parsing a flow node":
        return char == ":" and after[:1] not in " \t,[]{}"
    if context == "while scanning a block scalar":
        return char == "\t" and before.isspace()
    words = before.split()
    if words and words[-1].startswith(("!", "&")):
        words.pop()
    return char == "," and (not before or before.endswith(" ")) and (not words or words[-1].endswith((":", "-")))


def _check(tokens: Iterator[Any], lines: list[str], closing_bracket_needs_indent: bool) -> None:
    """Refuse what libyaml lets pass and Claude Code does not (yaml-strict-forms)."""
    indents = [-1]
    brackets = 0
    previous: Any = None
    for token in tokens:
        start, end = token.start_mark, token.end_mark
        must_be_indented: list[str] = []
        if brackets and start.line > previous.end_mark.line and not isinstance(token, yaml.StreamEndToken):
            after_item = not isinstance(previous, (yaml.FlowEntryToken, *_OPENERS))
            if not isinstance(token, _CLOSERS) or (closing_bracket_needs_indent and not after_item):
                must_be_indented.append(lines[start.line])
        if isinstance(token, _BLOCKS):
            indents.append(start.column)
        elif isinstance(token, yaml.BlockEndToken):
            indents.pop()
        elif isinstance(token, yaml.ScalarToken) and token.style not in ("|", ">"):
            must_be_indented += lines[start.line + 1 : end.line + 1]
        elif isinstance(token, yaml.TagToken) and not _TAG.fullmatch(lines[start.line], start.column, end.column):
            raise yaml.YAMLError("a tag starts with a letter or digit")
        brackets = max(0, brackets + isinstance(token, _OPENERS) - isinstance(token, _CLOSERS))
        if any(line.strip(" \t") and not line.startswith(" " * (indents[-1] + 1)) for line in must_be_indented):
            raise yaml.YAMLError("a continued line is not indented")
        if start.line == end.line and start.column < end.column and lines[end.line].startswith("#", end.column):
            raise yaml.YAMLError("a comment needs a space before it")
        previous = token
