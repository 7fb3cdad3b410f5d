"""Which files Claude Code counts as viewed. It judges a command by its form, and then by what came out."""

import math
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxsim import paths
from ctxsim.engine.shell import words
from ctxsim.engine.shell.evaluate import evaluate
from ctxsim.engine.shell.process import Shell
from ctxsim.engine.shell.programs import SEARCHERS
from ctxsim.engine.shell.syntax import Chain, Command, parse
from ctxsim.text.javascript import trim

MAX_VIEWED_BYTES = 10 * 1024 * 1024

_NEUTRAL = ("echo", "printf", "true")
_COUNT = r"(?:-n\0?|--lines[=\0]|-)0*[1-9][0-9]*"
_CONTEXT = r"(?:-[ABC]\0?|--(?:after-|before-)?context=)[0-9]+"
_SEARCH = f"{_CONTEXT}|--(?:fixed-strings|ignore-case|line-number|(?:line|word)-regexp|(?:no|with)-filename)"
_GREP = f"-[niwxEFGPHh]+|{_SEARCH}|--(?:basic|extended|perl)-regexp|--color=(?:never|auto)"
_RIPGREP = f"-[niwxFPHNSsU]+|{_SEARCH}|--(?:case-sensitive|multiline|no-line-number|pcre2|smart-case)"
_OPTIONS = {
    "cat": "-n|--number",
    "nl": "(?!)",
    "head": _COUNT,
    "tail": _COUNT,
    "sed": "-(?!e$)[^-i\0]+|--(?!expression|in-place)[^\0]+",
    "grep": _GREP,
    "egrep": _GREP,
    "fgrep": _GREP,
    "rg": _RIPGREP,
}
"""The options that each viewer may have. A NUL stands between an option and a value that is a word of its own."""


@dataclass(frozen=True, slots=True)
class FileView:
    path: str
    program: str
    command: Command
    first_line: int = 1
    last_line: float = math.inf
    last_count: float = math.inf
    """How many lines `tail` takes from the end."""

    @property
    def is_search(self) -> bool:
        return self.program in SEARCHERS

    @property
    def is_range(self) -> bool:
        return self.program in ("head", "tail", "sed")


def views(line: str, shell: Shell) -> list[FileView]:
    """The views of a command line, should it succeed. One part that is no viewer spoils them all (`bash-chains`)."""
    line = line.removeprefix(f"cd {shell.shown_folder} && ")  # `bash-cd-prefix`
    if re.search("[|<>]", line):
        return []
    commands = list(_commands(parse(line)))
    found = []
    for command in commands:
        program = words.literal(command.words[0], shell) if command.words else None
        if program in _NEUTRAL:
            continue
        view = _view(program, command, shell) if program in _OPTIONS else None
        if view is None or (program in SEARCHERS and commands[1:]):
            return []
        found.append(view)
    return found


def is_possible(view: FileView, shell: Shell) -> bool:
    """The file is there, is not too large, and has the line asked for. A final line feed opens one more."""
    entry = shell.fs.stat(view.path)
    if entry is None or entry.kind != "file" or entry.size > MAX_VIEWED_BYTES:
        return False
    if view.program == "tail" and entry.size == 0:  # tail-of-empty-file
        return False
    return view.first_line == 1 or view.first_line <= (shell.fs.read(view.path) or b"").count(b"\n") + 1


def is_whole(view: FileView, shell: Shell) -> bool:
    """A range counts as the whole file only if it goes past the last line (mention-after-partial-sight)."""
    if view.is_search or view.program == "tail" or view.first_line > 1:
        return False
    return view.last_line > (shell.fs.read(view.path) or b"").count(b"\n") + 1


def lines(view: FileView, shell: Shell) -> slice:
    """Return the range that Claude Code records for `head`, `tail` or `sed` (shell-range-then-mention)."""
    if view.program != "tail":
        return slice(view.first_line - 1, int(min(view.last_line, sys.maxsize)))
    total = (shell.fs.read(view.path) or b"").removesuffix(b"\n").count(b"\n") + 1
    return slice(int(max(total - view.last_count, 0)), total)


def is_printed(view: FileView, shell: Shell, output: str | None) -> bool:
    """Whether the lines in view are in `output`, which is None if it was too long to be checked (`blank-views`)."""
    if view.is_search:
        return True
    own = evaluate(Chain(((";", view.command),)), shell)[0].output
    if own is None:
        return True
    if shown := trim(own.decode(errors="replace")):
        return output is None or shown in output
    text = shell.fs.text(view.path) or ""
    return not trim(text)


def _commands(chain: Chain) -> Iterator[Command]:
    for _, node in chain.links:
        if isinstance(node, Chain):
            yield from _commands(node)
        elif isinstance(node, Command):
            yield node


def _view(program: str, command: Command, shell: Shell) -> FileView | None:
    options, operands = _split(_OPTIONS[program], [words.literal(word, shell) for word in command.words[1:]])
    if len(operands) != (2 if program == "sed" or program in SEARCHERS else 1):
        return None
    if not operands[-1] or any(operand and operand.startswith("-") for operand in operands):
        return None
    if program in SEARCHERS and re.search(r"[*?\[{]", operands[-1]):  # even in quotes (`search-of-pattern-like-name`)
        return None
    path = paths.join(shell.locate(operands[-1]))
    if program in ("head", "tail"):
        count = float(re.sub("[^0-9]", "", options[-1]) if options else 10)
        last_line, last_count = (count, math.inf) if program == "head" else (math.inf, count)
        return FileView(path, program, command, 1, last_line, last_count)
    if program != "sed":
        return FileView(path, program, command)
    span = re.fullmatch("([0-9]{1,18})(?:,([0-9]+))?p", operands[0] or "")
    quiet = any(re.match("--quiet$|--silent$|-[^-]*n", option) for option in options)
    return FileView(path, program, command, int(span[1]), float(span[2] or span[1])) if span and quiet else None


def _split(allowed: str, arguments: Sequence[str | None]) -> tuple[list[str], list[str | None]]:
    """The allowed options, and all else. None is a word with a variable."""
    options, rest, pending = [], [], list(reversed(arguments))
    while pending:
        word = pending.pop()
        if word and pending and re.fullmatch(allowed, f"{word}\0{pending[-1]}"):
            options.append(f"{word}\0{pending.pop()}")
        elif word and re.fullmatch(allowed, word):
            options.append(word)
        else:
            rest.append(word)
    return options, rest
