"""The `ctxsim` command: running a subcommand, and turning errors into a sentence and an exit status."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argparse import Namespace


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(100_000)  # Nearly all that a command makes lives to its end, so frequent collections find nothing.
    atexit.register(gc.freeze)  # Nor need Python search it all again on its way out.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python would flush the closed pipe again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return status


def _run(words: list[str]) -> int:
    """Nothing of ctxsim is imported before this, so that `--version` and the status line are quick."""
    if words == ["--version"]:
        from ctxsim.api.version import version_line

        print(version_line())
        return 0
    if words[:1] == ["statusline"] and not {"-h", "--help", "--version"} & set(words):
        from ctxsim.cli.commands.statusline import print_line

        return print_line(words, lambda: _parse(words))
    from ctxsim.api.values import CtxsimError
    from ctxsim.cli import output

    try:
        options = _parse(words)
        status: int = options.run(options)
    except CtxsimError as error:
        output.complain(str(error))
        return 2
    return status


def _parse(words: list[str]) -> "Namespace":
    from ctxsim.cli import parsing

    return parsing.parse(words)
