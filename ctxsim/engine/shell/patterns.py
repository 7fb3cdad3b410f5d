"""The pattern dialects of `grep` and `rg`, put in that of the `regex` package."""

import re
from collections.abc import Sequence
from typing import Literal

from ctxsim.engine.shell import regex_limits
from ctxsim.engine.shell.process import Unknown, encode

Dialect = Literal["basic", "extended", "fixed", "perl", "rust"]

MAX_SECONDS = 1.0
"""Of processor time. A pattern that backtracks for longer leaves the search unknown."""

_BRACKET = r"\[\^?+\]?+(?:\[:[a-z]*:\]|[^]])*+\]"
_TOKENS = {
    "basic": re.compile(rf"{_BRACKET}|\\\{{[0-9]*,?[0-9]*\\\}}|\\?."),
    "extended": re.compile(rf"{_BRACKET}|\{{[0-9]*,?[0-9]*\}}|\\?."),
}
_ESCAPES = {"<": r"\m", ">": r"\M", "`": "^", "'": "$"} | {letter: "\\" + letter for letter in "bBsSwW123456789"}
_NOT_IN_RUST = re.compile(r"\\[0-9]|\(\?<?[=!]|\(\?>")
_OTHERWISE_IN_RUST = re.compile(r"\\[<>]|\{(?![0-9]+(?:,[0-9]*)?\})|\[[^][]*(?:\[(?!:)|&&|--|~~)")
"""Word edges, loose braces and operations on classes: their meaning differs, or depends on the version of `rg`."""


class Invalid(Exception):
    """The program would refuse this pattern."""


def matching_lines(
    pattern: str, rows: Sequence[bytes], dialect: Dialect, *, whole: str, fold_case: bool, unicode: bool
) -> set[int]:
    """The indexes of the rows that match. `whole` is the option `w` or `x`, or empty."""
    import regex  # type: ignore[import-untyped]  # slow to import, and few sessions search

    def decode(data: bytes) -> str:
        return data.decode("utf-8" if unicode else "latin-1", "surrogateescape")

    frame = {"w": r"(?<!\w)(?:%s)(?!\w)", "x": "^(?:%s)$"}.get(whole, "%s")
    sources = [frame % _translate(part, dialect) for part in decode(encode(pattern)).split("\n")]
    source = "(?|" + "|".join(sources) + ")" if sources[1:] else sources[0]  # each counts its groups from 1
    if regex_limits.is_too_large(source):
        raise Unknown
    try:
        search = regex.compile(
            source, regex.I * fold_case | (regex.U if unicode else regex.A), cache_pattern=False
        ).search
    except regex.error:
        # Perl and Rust have syntax that `regex` lacks, so its refusal says nothing of theirs.
        raise (Invalid if dialect in _TOKENS else Unknown) from None
    except Exception:  # odd syntax makes its parser fail in many other ways
        raise Unknown from None

    def mark(place: re.Match[str]) -> str:
        return "+" if search(decode(rows[place.start()]), timeout=MAX_SECONDS) else "-"

    try:
        # A substitution, one place to a row, because its time limit covers all the rows together.
        marks = regex.sub(".", mark, "?" * len(rows), timeout=MAX_SECONDS)
    except (TimeoutError, RuntimeError, MemoryError):
        raise Unknown from None
    return {index for index, found in enumerate(marks) if found == "+"}


def _translate(pattern: str, dialect: Dialect) -> str:
    if dialect == "fixed":
        return re.escape(pattern)
    if dialect == "rust" and _NOT_IN_RUST.search(re.sub(r"\\[^0-9]", "_", pattern)):
        raise Invalid
    if dialect in _TOKENS:
        return _posix(pattern, dialect)
    if regex_limits.recurses(pattern) or (
        dialect == "rust" and _OTHERWISE_IN_RUST.search(re.sub(r"\\[^<>]", "_", pattern))
    ):
        raise Unknown
    return pattern


def _posix(pattern: str, dialect: Dialect) -> str:
    basic = dialect == "basic"
    tokens = _TOKENS[dialect].findall(pattern)
    if basic:  # the same as extended, with the backslash the other way round
        tokens = [_swap_backslash(token) for token in tokens]
    levels: list[list[str]] = [[]]  # the atoms of each open group
    for token, following in zip(tokens, [*tokens[1:], "|"][: len(tokens)], strict=True):
        atoms = levels[-1]
        opens_branch = not atoms or atoms[-1] == "|"
        if token in ("[", "\\") or (basic and token == "{") or token == "{}":
            raise Invalid
        if token == "(":
            levels.append([])
        elif token == ")" and levels[1:]:
            levels[-2].append("(" + "".join(atoms) + ")")
            levels.pop()
        elif token == ")" and basic:
            raise Invalid
        elif token in ("*", "+", "?") or (token[0] == "{" and token[1:]):
            if not opens_branch and atoms[-1] != "^":
                atoms[-1] = f"(?:{atoms[-1]}){token}"  # grouped, or `a*+` would be possessive
            elif basic:
                atoms.append(re.escape(token))
            else:
                raise Unknown  # POSIX leaves it undefined
        elif token == "^":
            atoms.append("^" if opens_branch or not basic else r"\^")
        elif token == "$":
            atoms.append("$" if following in ("|", ")") or not basic else r"\$")
        else:
            atoms.append(_atom(token))
    if levels[1:]:
        raise Invalid
    return "".join(levels[0])


def _swap_backslash(token: str) -> str:
    if token in ("(", ")", "{", "|", "+", "?"):
        return "\\" + token
    return token.replace("\\", "") if re.match(r"\\[(){|+?]", token) else token


def _atom(token: str) -> str:
    if token in (".", "|"):
        return token
    if token[0] == "\\":
        return _ESCAPES.get(token[1], re.escape(token[1]))
    if token[0] != "[":
        return re.escape(token)
    if re.fullmatch(r"\[:.+:\]", token):  # grep asks for [[:space:]]
        raise Invalid
    if re.search(r"\[[.=]", token[1:]):
        raise Unknown
    # Inside brackets a backslash is an ordinary character.
    return "[" + re.sub(r"\\|\[(?!:)", r"\\\g<0>", token[1:])
