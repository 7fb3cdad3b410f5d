"""From a word as it is written to the arguments that a program gets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ctxsim.engine.shell.process import Shell, Unknown

_VARIABLE = r"\$(?P<variable>[A-Za-z_][A-Za-z0-9_]*+|\{[A-Za-z_][A-Za-z0-9_]*+(?::-[\w./-]*+)?\})"
_IN_QUOTES = re.compile(rf'\\(?P<quoted>[$`"\\\n])|{_VARIABLE}|(?P<other>`|\$[\w({{\[@*#?$!-])|(?P<plain>.)', re.DOTALL)
_BARE = re.compile(
    rf"""\\(?P<quoted>.)|'(?P<single>[^']*+)'|"(?P<double>(?:[^"\\]|\\.)*+)"|{_VARIABLE}"""
    rf"""|(?P<other>`|\$[\w({{\[@*#?$!'"-])|(?P<plain>.)""",
    re.DOTALL,
)
_WILDCARD = re.compile(r"[*?]|\[.+\]")
_MAX_NAME = 1024
_STEPS_PER_NAME = 20
"""Looking a name up costs about as much as reading this many lines."""
_BRACES = re.compile(r"\{[^{}]*(?:,|\.\.)[^{}]*\}")


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    quoted: bool
    variable: bool = False


def literal(word: str, shell: Shell) -> str | None:
    """The word without its quotes, or None if it has a variable. A wildcard stands for itself."""
    try:
        pieces = _pieces(word, shell)
    except Unknown:
        return None
    if any(piece.variable for piece in pieces):
        return None
    return "".join(piece.text for piece in pieces)


def expand(word: str, shell: Shell) -> list[str]:
    """Variables are filled in and split at blanks, then wildcards are matched."""
    fields: list[list[_Piece]] = [[]]
    for piece in _pieces(word, shell):
        for index, text in enumerate([piece.text] if piece.quoted else re.split("[ \t\n]+", piece.text)):
            if index:
                fields.append([])
            if text or piece.quoted:
                fields[-1].append(_Piece(text, piece.quoted))
    return [name for field in fields if field for name in _matches(field, shell)]


def _pieces(word: str, shell: Shell) -> list[_Piece]:
    if word == "~" or word.startswith("~/"):
        pieces = [_Piece(shell.home, quoted=True), *_scan(word[1:], shell, quoted=False)]
    else:
        pieces = list(_scan(word, shell, quoted=False))
    bare = _unquoted([piece for piece in pieces if not piece.variable])
    if bare.startswith("~") or _BRACES.search(bare):
        raise Unknown
    return pieces


def _scan(text: str, shell: Shell, *, quoted: bool) -> Iterator[_Piece]:
    for match in (_IN_QUOTES if quoted else _BARE).finditer(text):
        match match.lastgroup:
            case "plain":
                yield _Piece(match[0], quoted)
            case "quoted":
                if match["quoted"] != "\n":
                    yield _Piece(match["quoted"], quoted=True)
            case "single":
                yield _Piece(match["single"], quoted=True)
            case "double":
                yield _Piece("", quoted=True)  # "" is an argument
                yield from _scan(match["double"], shell, quoted=True)
            case "variable":
                name, _, default = match["variable"].strip("{}").partition(":-")
                yield _Piece(shell.variable(name) or default, quoted, variable=True)
            case _:
                raise Unknown


def _unquoted(pieces: list[_Piece]) -> str:
    return "".join("_" if piece.quoted else piece.text for piece in pieces)


def _matches(field: list[_Piece], shell: Shell) -> list[str]:
    """The names that a field stands for; itself if it is no pattern or matches nothing."""
    text = "".join(piece.text for piece in field)
    if not _WILDCARD.search(_unquoted(field)):
        return [text]
    pattern = "".join(re.sub(r"[*?[]", r"[\g<0>]", piece.text) if piece.quoted else piece.text for piece in field)
    if "[:" in pattern:
        raise Unknown
    found = [""]
    for part in pattern.replace("[^", "[!").split("/"):
        shell.allowance.spend(steps=_STEPS_PER_NAME * len(found))
        if len(part) > _MAX_NAME:
            raise Unknown
        if _WILDCARD.search(part):
            found = [
                f"{folder}{name}/"
                for folder in found
                for name in _names(folder, shell)
                if fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
            ]
        else:
            found = [f"{folder}{part}/" for folder in found]
    return sorted(name[:-1] for name in found if shell.fs.stat(shell.locate(name[:-1]))) or [text]


def _names(folder: str, shell: Shell) -> Sequence[str]:
    names = shell.fs.names(shell.locate(folder))
    shell.allowance.spend(steps=_STEPS_PER_NAME * len(names))
    return names
