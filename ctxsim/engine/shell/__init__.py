"""Shell commands, worked out from the files. Nothing is ever executed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from ctxsim.engine.shell.evaluate import evaluate
from ctxsim.engine.shell.state import Shell
from ctxsim.engine.shell.syntax import Chain, parse
from ctxsim.engine.shell.views import View, views
from ctxsim.fs.interface import FileSystem


@dataclass(frozen=True)
class Outcome:
    output: str | None
    """What the command prints to standard output; None if it cannot be worked out."""
    status: int | None
    """The exit status; None if it is unknown."""
    viewed: tuple[str, ...]
    """The files that the client counts as viewed: absolute paths, with links not followed."""
    folder: str
    """The shell's folder afterwards."""


def run(
    command: str,
    fs: FileSystem,
    *,
    folder: str,
    home: str,
    variables: Mapping[str, str] = MappingProxyType({}),
    checks_output: bool = True,
) -> Outcome:
    """What `command` would do in `folder`. `variables` are the environment variables that are known.

    A client that `checks_output` counts a view only if it printed something.
    """
    start = Shell(fs, folder, home, variables)
    shell = replace(start)
    result = evaluate(parse(command), shell)
    output = None if result.output is None else result.output.decode(errors="replace")
    candidates = views(command, start) if result.status == 0 else []
    viewed = [view.path for view in candidates if _counts(view, start, output if checks_output else None)]
    return Outcome(output, result.status, tuple(dict.fromkeys(viewed)), shell.folder)


def _counts(view: View, shell: Shell, output: str | None) -> bool:
    text = shell.fs.text(view.path)
    if text is None or view.first_line > text.count("\n") + 1:
        return False
    if output is None:
        return True
    own = evaluate(Chain(((";", view.command),)), shell).output
    return own is None or (bool(own.strip()) and own.decode(errors="replace").strip() in output)
