"""The `ctxsim` command: running a subcommand, and turning errors into a sentence and an exit status."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argparse import Namespace

_OUTPUT_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EIO)
_LIST_ALL_FILES = (["check"], ["map"], ["trim"])


def main(argv: Sequence[str] | None = None) -> int:
    statuses: list[int] = []
    if argv is None and os.path.basename(sys.argv[0]) == "ctxsim":  # This process is the command, and nothing else.
        atexit.register(_end_at_once, statuses)
    statuses.append(_with_streams(argv))
    return statuses[0]


def _end_at_once(statuses: list[int]) -> None:
    """Spare Python the work of freeing every object. Threads have ended, and later exit handlers have run."""
    if statuses:  # Standard output is flushed, and standard error has no buffer past a line.
        os._exit(statuses[0])


def _with_streams(argv: Sequence[str] | None) -> int:
    gc.set_threshold(100_000)  # Nearly all that a command makes lives to its end, so frequent collections find nothing.
    atexit.register(gc.freeze)  # Nor need Python search it all again on its way out.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, "it is closed")
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.filename or not (error.errno in _OUTPUT_ERRORS or _is_closed_pipe(error)):
            raise
        return _without_output(error)
    except KeyboardInterrupt:
        return 130


def _is_closed_pipe(error: OSError) -> bool:
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


def _without_output(error: OSError) -> int:
    if sys.stdout:  # Python would flush it again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if _is_closed_pipe(error):
        return 141  # As if SIGPIPE had ended it: the reader has left, and under pipefail that is no success.
    from ctxsim.cli import output

    output.complain(f"Standard output cannot be written: {str(error.strerror).lower()}.")
    return 2


def _run(words: list[str]) -> int:
    """Nothing of ctxsim is imported before this, so that `--version` and the status line are quick."""
    if words == ["--version"]:
        from ctxsim.api.version import version_line

        print(version_line())
        return 0
    if words[:1] == ["statusline"] and not {"-h", "--help", "--version"} & set(words):
        from ctxsim.cli.commands.statusline import print_line

        return print_line(words, lambda: _parse(words))
    lists_files = words[:1] in _LIST_ALL_FILES
    if (lists_files or "--project-only" in words) and not any(word.startswith("-C") for word in words):
        from ctxsim.api.launch.head_start import git_at_work

        with git_at_work(lists_files=lists_files):
            return _run_command(words)
    return _run_command(words)


def _run_command(words: list[str]) -> int:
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
