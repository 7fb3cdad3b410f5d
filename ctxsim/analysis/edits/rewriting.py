"""Edits that change one value in a file's text, and keep the rest as it was written."""

import json
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from ctxsim.analysis.edits.patches import lines
from ctxsim.errors import CtxsimError
from ctxsim.text.dialects import YamlDialect
from ctxsim.text.patterns.pattern_set import strings_in
from ctxsim.text.yaml import frontmatter

_BOM = "\ufeff"
_NEXT_KEY = re.compile(r"[^\s\]#-]|---")


def as_typed(raw: str) -> str:
    """Return the text as a browser's text area holds it: with LF, and without a byte order mark."""
    return re.sub(r"\r\n?", "\n", raw.removeprefix(_BOM))


def as_saved(typed: str, raw: str) -> str:
    """Return `typed` with the byte order mark and line endings of `raw`, so that a patch shows only the edit."""
    saved = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", raw.removeprefix(_BOM))
    wanted = lines(as_typed(typed))
    ending = "\r\n" if 2 * raw.count("\r\n") > raw.count("\n") else "\n"
    result = [row.replace("\n", ending) for row in wanted]
    for old, new, size in SequenceMatcher(None, [*map(as_typed, saved)], wanted).get_matching_blocks():
        result[new : new + size] = saved[old : old + size]
    return (_BOM if raw.startswith(_BOM) else "") + "".join(result)


def paths_of(text: str, dialect: YamlDialect) -> list[str]:
    return list(strings_in(frontmatter.parse(text, dialect).values.get("paths")))


def with_paths(text: str, patterns: Sequence[str], dialect: YamlDialect) -> str:
    """Return a rule's text with these `paths`. No patterns removes the key, and the frontmatter if it is then empty."""
    header, rows = frontmatter.parse(text, dialect), lines(text)
    listed = "".join(f"  - {json.dumps(pattern, ensure_ascii=False)}\n" for pattern in patterns)
    entry = f"paths:\n{listed}" if patterns else ""
    if header.status == "none":
        result = f"---\n{entry}---\n{text}" if entry else text
    else:
        start = end = header.lines.get("paths", 2) - 1
        if "paths" in header.lines:
            end = next((row for row in range(start + 1, len(rows)) if _NEXT_KEY.match(rows[row])), len(rows))
        comments = [row for row in rows[start:end] if row.lstrip().startswith("#")]
        result = "".join((*rows[:start], entry, *comments, *rows[end:])).removeprefix("---\n---\n")
    keeps_other_keys = {**frontmatter.parse(result, dialect).values, "paths": None} == {**header.values, "paths": None}
    if header.status == "broken" or not keeps_other_keys or paths_of(result, dialect) != list(patterns):
        raise CtxsimError("These `paths` cannot be written into its frontmatter: edit the text instead.")
    return result


def with_number(text: str, table: str, key: str, value: int | None) -> str:
    """Return TOML in which `key` of `table` (a dotted name) is `value`. None removes the key."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    with suppress(TOMLKitError, tomllib.TOMLDecodeError):
        document = tomlkit.parse(text)
        if (found := _table_in(document, table)) is not None:
            _set_key(found, key, value)
            text = tomlkit.dumps(document)
        elif value is not None:
            text += f"{_gap_after(text)}[{table}]\n{tomlkit.dumps({key: value})}"
        # Some layouts cannot take the key. For example, a new header cannot extend an inline table.
        if (_table_in(tomllib.loads(text), table) or {}).get(key) == value:
            return text
    raise CtxsimError(f"`{key}` cannot be written under `[{table}]`: edit its text instead.")


def _table_in(document: Any, dotted_name: str) -> Any:
    for name in dotted_name.split("."):
        document = document.get(name)
        if not isinstance(document, dict):
            return None
    return document


def _set_key(table: Any, key: str, value: int | None) -> None:
    from tomlkit.items import Table

    if value is None:
        table.pop(key, None)
        return
    # tomlkit counts the comments above the next header as part of this table. A new key must go before them.
    body, trailing = table.value.body if isinstance(table, Table) else [], []
    while body and body[-1][0] is None and key not in table:
        trailing.append(body.pop())
    table[key] = value
    body.extend(reversed(trailing))


def _gap_after(text: str) -> str:
    if not text:
        return ""
    return "\n" if text.endswith("\n") else "\n\n"
