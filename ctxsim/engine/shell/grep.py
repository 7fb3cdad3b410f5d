"""What GNU `grep` and `rg` find in one file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ctxsim.engine.shell.patterns import Dialect, Invalid, matching_lines
from ctxsim.engine.shell.process import Result, Shell, Unknown, encode, lines, parse_options

_SHARED = {
    "after-context=": "A",
    "before-context=": "B",
    "context=": "C",
    "count": "c",
    "fixed-strings": "F",
    "ignore-case": "i",
    "invert-match": "v",
    "line-number": "n",
    "line-regexp": "x",
    "no-filename": "h",
    "quiet": "q",
    "regexp=": "e",
    "with-filename": "H",
    "word-regexp": "w",
}
_GREP = _SHARED | {"basic-regexp": "G", "extended-regexp": "E", "perl-regexp": "P", "color=": "color"}
_RIPGREP = _SHARED | {"case-sensitive": "s", "multiline": "U", "no-line-number": "N", "pcre2": "P", "smart-case": "S"}
_DIALECTS: dict[str, Dialect] = {"E": "extended", "F": "fixed", "G": "basic", "P": "perl"}


@dataclass(frozen=True, slots=True)
class _Search:
    options: dict[str, str]
    """By their letters, in the order of their last use."""
    pattern: str
    name: str

    def last(self, letters: str) -> str:
        """Which of these rival options wins."""
        return next((option for option in reversed(self.options) if option in letters), "")

    def context(self, side: str) -> int:
        value = self.options.get(side, self.options.get("C", "0"))
        if not re.fullmatch("[0-9]{1,9}", value):
            raise Unknown
        return int(value)


def grep(arguments: Sequence[str], shell: Shell) -> Result:
    search = _parse(arguments, "EFGPHhcinqvwx", _GREP)
    dialects = [dialect for letter, dialect in _DIALECTS.items() if letter in search.options] or ["basic"]
    if dialects[1:]:
        return Result(status=2)
    if search.options.get("color", "never") not in ("never", "auto"):
        raise Unknown
    whole = "x" if "x" in search.options else search.last("w")
    return _run(search, shell, dialects[0], whole, fold_case="i" in search.options, unicode=shell.is_utf8)


def ripgrep(arguments: Sequence[str], shell: Shell) -> Result:
    search = _parse(arguments, "FHNPSUcinqsvwx", _RIPGREP)
    dialect: Dialect = "fixed" if "F" in search.options else "perl" if "P" in search.options else "rust"
    if "\n" in search.pattern or ("U" in search.options and re.search(r"\\[nsDW]|\[\^|\(\?", search.pattern)):
        raise Unknown  # a match may span lines
    case = search.last("isS")
    letters = search.pattern if dialect == "fixed" else re.sub(r"\\.", "", search.pattern)
    fold_case = case == "i" or (case == "S" and letters == letters.lower())
    return _run(search, shell, dialect, search.last("wx"), fold_case=fold_case, unicode=True, ripgrep=True)


def _parse(arguments: Sequence[str], short: str, long: dict[str, str]) -> _Search:
    found, operands = parse_options(arguments, short + "A:B:C:e:", list(long))
    letters = {"--" + name.removesuffix("="): letter for name, letter in long.items()}
    options: dict[str, str] = {}
    patterns = []
    for option, value in found:
        letter = letters.get(option, option[1:])
        options.pop(letter, None)
        options[letter] = value
        patterns += [value] * (letter == "e")
    words = ["\n".join(patterns), *operands] if patterns else operands
    if len(words) not in (1, 2):
        raise Unknown
    return _Search(options, words[0], words[1] if words[1:] else "-")


def _run(
    search: _Search,
    shell: Shell,
    dialect: Dialect,
    whole: str,
    *,
    fold_case: bool,
    unicode: bool,
    ripgrep: bool = False,
) -> Result:
    if ripgrep and shell.fs.is_folder(shell.locate(search.name)):
        raise Unknown
    shell.allowance.spend(searches=1)
    data = shell.read(search.name)
    if data is None:
        return Result(status=2)
    if ripgrep:
        data = data.removeprefix(b"\xef\xbb\xbf")
    rows = [line.removesuffix(b"\n") for line in lines(data)]
    try:
        hits = matching_lines(search.pattern, rows, dialect, whole=whole, fold_case=fold_case, unicode=unicode)
    except Invalid:
        return Result(status=2)
    except Unknown:
        shell.allowance.searches = 0  # it may have used up its time
        raise
    if "v" in search.options:
        hits = set(range(len(rows))) - hits
    status = 0 if hits else 1
    if "q" in search.options or not (hits or ("c" in search.options and not ripgrep)):
        return Result(status=status)
    if b"\0" in data:  # a binary file: only a remark is printed
        return Result(None, status)
    shell.allowance.spend(size=len(rows) * len(search.name) * ("H" in search.options))
    return Result(_report(search, rows, hits, ripgrep=ripgrep), status)


def _report(search: _Search, rows: list[bytes], hits: set[int], *, ripgrep: bool) -> bytes:
    label = [encode(search.name)] * (search.last("Hh") == "H")
    if label and search.name == "-":
        raise Unknown
    if "c" in search.options:
        return b":".join([*label, b"%d\n" % len(hits)])
    before, after, numbered = search.context("B"), search.context("A"), search.last("nN") == "n"
    separated = bool(before or after) if ripgrep else bool(search.last("ABC"))
    printed: list[bytes] = []
    reached = 0
    for hit in sorted(hits):
        start = max(hit - before, reached)
        if separated and printed and start > reached:
            printed.append(b"--")
        reached = min(hit + after + 1, len(rows))
        for index in range(start, reached):
            fields = [*label, *[b"%d" % (index + 1)] * numbered, rows[index]]
            printed.append((b":" if index in hits else b"-").join(fields))
    return b"\n".join(printed) + b"\n"
