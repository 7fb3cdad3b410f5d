"""What one command would do, and which files Claude Code would count as viewed."""

import re
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from ctxsim.engine.shell import delivery, views
from ctxsim.engine.shell.evaluate import evaluate
from ctxsim.engine.shell.process import Opening, Result, Shell
from ctxsim.engine.shell.programs import SEARCHERS
from ctxsim.engine.shell.syntax import parse
from ctxsim.fs.interface import FileSystem
from ctxsim.paths.syntax import PathSyntax

MAX_COMMAND_LENGTH = 20_000
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f]")
"""Claude Code refuses a command with such a character."""


class CommandResult(NamedTuple):
    output: str | None
    """What the command prints to standard output; None if it cannot be computed."""
    status: int | None
    """The exit status; None if it is unknown."""
    folder: str
    """The shell's folder afterwards. Claude Code keeps it only while it lies in a working folder."""
    viewed: tuple[str, ...] = ()
    """The files that Claude Code counts as viewed: absolute paths, with links not followed."""
    aimed_at: tuple[str, ...] = ()
    """`viewed`, and the files of viewers that showed nothing. Such a one is a trigger if Claude Code knows it."""
    whole: tuple[str, ...] = ()
    """Those of `viewed` whose text Claude Code takes the model to have in full."""
    searched: tuple[str, ...] = ()
    """Those of `viewed` that were only searched."""
    ranged: Mapping[str, slice] = MappingProxyType({})
    """Those of `viewed` that were asked for by a range of lines, even one that covers them, each with its range."""
    undecided: tuple[str, ...] = ()
    """The files that it would count if the command succeeded, where that is unknown."""
    failed: bool = False
    """Whether Claude Code reports an error. A search that finds nothing is none."""
    shown: str | None = None
    """What the model gets of `output`. Claude Code's remarks and the programs' error messages are not in it."""
    errors: str | None = None
    """What it prints to standard error; None if that is unknown, or was not asked for."""
    named: tuple[Opening, ...] = ()
    """The files that it reads, as it spells them: a wildcard stays in the path, and a variable gives no file."""


def run(
    command: str,
    fs: FileSystem,
    *,
    folder: str,
    syntax: PathSyntax,
    variables: Mapping[str, str] = MappingProxyType({}),
    checks_output: bool = True,
    failure_slack: int = 0,
    keeps_errors: bool = False,
) -> CommandResult:
    """What `command` would do in `folder`. `variables` are the environment variables that are known.

    A client that `checks_output` counts a view only if its lines were printed. It leaves a failure's output whole
    while that is at most `failure_slack` characters too long.
    """
    if len(command) > MAX_COMMAND_LENGTH or _CONTROL.search(command):
        return CommandResult(None, None, folder)
    start, shell = (Shell(fs, folder, syntax, variables) for _ in range(2))
    errors = shell.errors = list[bytes | None]() if keeps_errors else None
    result, exited = evaluate(parse(command), shell)
    window = delivery.window(variables)
    aimed = [] if result.status else list(dict.fromkeys(views.views(command, start)))
    candidates = [view for view in aimed if views.is_possible(view, start)]
    printed = b"".join(part.output or b"" for _, part in shell.finished)
    if checks_output and candidates and result.status == 0:
        checked = printed.decode(errors="replace") if len(printed) <= window else None
        candidates = [view for view in candidates if views.is_printed(view, start, checked)]
    paths = tuple(dict.fromkeys(view.path for view in candidates))
    failed = bool(result.status) and not _found_nothing(result, shell)
    # Claude Code asks for the real folder after a command that ends well (`folder-after-cd`).
    moved = shell.folder != folder and not (result.status or exited)
    return CommandResult(
        output=None if result.output is None else result.output.decode(errors="replace"),
        status=result.status,
        folder=(fs.real(shell.folder) or folder) if moved else folder,
        viewed=paths if result.status == 0 else (),
        aimed_at=tuple(dict.fromkeys(view.path for view in aimed if result.status == 0)),
        whole=tuple(view.path for view in candidates if len(printed) <= window and views.is_whole(view, start)),
        searched=tuple(view.path for view in candidates if view.is_search),
        ranged={view.path: views.lines(view, start) for view in reversed(candidates) if view.is_range},
        undecided=paths if result.status is None else (),
        failed=failed,
        shown=delivery.of_failure(result, window, failure_slack) if failed else delivery.of_success(result, window),
        errors=None if errors is None or None in errors else b"".join(filter(None, errors)).decode(errors="replace"),
        named=tuple(dict.fromkeys(_as_written(shell.opened, command, syntax))),
    )


def _as_written(opened: list[Opening], command: str, syntax: PathSyntax) -> Iterator[Opening]:
    """A file that the command does not spell out gets the first wildcard that starts and ends as its name does."""
    words = (word for word in re.split(r"[\s;|&<>()]+", command) if re.search(r"[*?\[]", word))
    wildcards = {word: re.split(r"[*?\[\]]", word) for word in words}
    for file in opened:
        name = file.name
        alike = (word for word, parts in wildcards.items() if name.startswith(parts[0]) and name.endswith(parts[-1]))
        if name in command:
            yield file
        elif word := next(alike, None):
            yield Opening(syntax.from_shell(word, file.folder), word, file.folder)


def _found_nothing(result: Result, shell: Shell) -> bool:
    return result.status == 1 and any(name in SEARCHERS and last.status == 1 for name, last in shell.finished[-1:])
