"""Changing one value in a file's text, with all else left as it was written."""

import json
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ctxsim.analysis.edits.patches import lines
from ctxsim.errors import CtxsimError
from ctxsim.text.dialects import YamlDialect
from ctxsim.text.patterns.pattern_set import _strings
from ctxsim.text.yaml import frontmatter

_BOM = "\ufeff"
_NEXT_KEY = re.compile(r"[^\s\]#-]|---")


def as_typed(raw: str) -> str:
    """A text as a browser's text area holds it."""
    return re.sub(r"\r\n?", "\n", raw.removeprefix(_BOM))


def as_saved(typed: str, raw: str) -> str:
    """`typed` with the byte order mark and line ends of `raw`, so that a patch shows only what was edited."""
    saved = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", raw.removeprefix(_BOM))
    wanted = lines(as_typed(typed))
    ending = "\r\n" if 2 * raw.count("\r\n") > raw.count("\n") else "\n"
    made = [row.replace("\n", ending) for row in wanted]
    for old, new, size in SequenceMatcher(None, [*map(as_typed, saved)], wanted).get_matching_blocks():
        made[new : new + size] = saved[old : old + size]
    return _BOM * raw.startswith(_BOM) + "".join(made)


def paths_of(text: str, dialect: YamlDialect) -> list[str]:
    return list(_strings(frontmatter.parse(text, dialect).values.get("paths")))


def with_paths(text: str, patterns: Sequence[str], dialect: YamlDialect) -> str:
    """A rule with these `paths`. Without any, it loses the key, and frontmatter that holds nothing else."""
    header, rows = frontmatter.parse(text, dialect), lines(text)
    listed = "".join(f"  - {json.dumps(pattern, ensure_ascii=False)}\n" for pattern in patterns)
    entry = f"paths:\n{listed}" if patterns else ""
    if header.status == "none":
        made = f"---\n{entry}---\n{text}" if entry else text
    else:
        start = end = header.lines.get("paths", 2) - 1
        if "paths" in header.lines:
            end = next((row for row in range(start + 1, len(rows)) if _NEXT_KEY.match(rows[row])), len(rows))
        comments = [row for row in rows[start:end] if row.lstrip().startswith("#")]
        made = "".join((*rows[:start], entry, *comments, *rows[end:])).removeprefix("---\n---\n")
    others = {**frontmatter.parse(made, dialect).values, "paths": None} == {**header.values, "paths": None}
    if header.status == "broken" or not others or paths_of(made, dialect) != list(patterns):
        raise CtxsimError("These `paths` cannot be written into its frontmatter: edit the text instead.")
    return made


def with_number(text: str, table: str, key: str, value: int | None) -> str:
    """TOML with `key` of `[table]` set, or without it. A table in another form is not found, so check the result."""
    header = re.search(rf"^[ \t]*\[[ \t]*{re.escape(table)}[ \t]*\][^\n]*\n?", text, re.MULTILINE)
    entry = "" if value is None else f"{key} = {value}\n"
    if header is None:
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        return f"{text}{gap}[{table}]\n{entry}" if entry else text
    before, rest = text[: header.end()], text[header.end() :]
    found = re.match(rf"((?:(?![ \t]*\[)[^\n]*\n)*?)([ \t]*{key}[ \t]*=[ \t]*)[^\s#]+([^\n]*\n?)", rest)
    if found is None:
        return before.removesuffix("\n") + f"\n{entry}{rest}" if entry else text
    return before + found[1] + (entry and f"{found[2]}{value}{found[3]}") + rest[found.end() :]
