"""Print one line for Claude Code's statusLine setting, from the JSON that it gives on standard input:
the tokens in context, the next compaction, the instruction files, and which the last compaction dropped.
After a fault it prints a short line, and the exit status is still 0.

examples:
  ctxsim statusline
  ctxsim statusline -- --autocompact 300k
"""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ctxsim.api.statusline.answer import status_line
from ctxsim.report.running.statusline import fault

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from ctxsim.api.launch.options import Options

_MOST_INPUT = 2**22


def describe(parser: "ArgumentParser") -> None:
    """It has only the options of every command."""


def run(options: "Namespace") -> int:
    typed = [f"{name}={value!r}" for name, value in vars(options).items() if name != "run"]
    return print_line(typed, lambda: options)


def print_line(words: Sequence[str], parse: Callable[[], "Namespace"]) -> int:
    """A usual call finds its answer cached under `words`, and does not spend the time to `parse` them."""

    def options() -> tuple[str, "Options"]:
        if list(words) == ["statusline"]:
            return ".", {}
        from ctxsim.cli import common

        typed = parse()
        if typed.json:
            raise ValueError("statusline has no --json.")
        return typed.folder, common.given_options(typed)

    try:
        given = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(_MOST_INPUT)
        columns = os.environ.get("COLUMNS", "")
        line = status_line(given, words, options, (int(columns) or None) if columns.isdecimal() else None)
    except Exception as error:  # Claude Code shows nothing for a command that fails.
        line = fault(error)
    print(line)
    return 0
