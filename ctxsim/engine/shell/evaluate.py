"""The output, exit status and folder that a command line would give."""

import re
from dataclasses import replace

from ctxsim.engine.shell import words
from ctxsim.engine.shell.process import UNKNOWN, Result, Shell, Unknown, encode
from ctxsim.engine.shell.programs import PROGRAMS, SEARCHERS
from ctxsim.engine.shell.syntax import Chain, Command, Node, Pipeline


def evaluate(chain: Chain, shell: Shell) -> tuple[Result, bool]:
    """The result, and whether `exit` was reached. Moves `shell` to the folder in which the chain ends."""
    printed: list[bytes | None] = []
    status: int | None = 0
    exited = False
    for operator, node in chain.links:
        if operator != ";" and status is None:
            # An unknown command is taken to succeed, so `make && cd out` moves; what comes of it stays unknown.
            if operator == "&&":
                _node(node, shell, status)
            printed.append(None)
            shell.report(None)
        elif operator == ";" or (operator == "&&") == (status == 0):
            result, exited = _node(node, shell, status)
            printed.append(result.output)
            status = result.status
            if exited:
                break
    return Result(None if None in printed else b"".join(filter(None, printed)), status), exited


def _node(node: Node, shell: Shell, last_status: int | None) -> tuple[Result, bool]:
    match node:
        case Chain(subshell=True):
            return evaluate(node, replace(shell))[0], False
        case Chain():
            return evaluate(node, shell)
        case Pipeline():
            result = Result(shell.input)
            for stage in node.stages:
                result, _ = _node(stage, replace(shell, input=result.output), last_status)
            return result, False
        case Command(words=("exit", *rest)):
            if not rest:
                return Result(status=last_status), True
            return Result(status=int(rest[0]) % 256 if re.fullmatch("[0-9]{1,9}", rest[0]) else None), True
        case Command():
            name = (words.literal(node.words[0], shell) if node.words else None) or ""
            try:
                result = _command(node, shell)
            except Unknown:
                result = _despite_unknown_words(name, node, shell)
                shell.report(None)
            shell.finished.append((name, result))
            return result, False


def _despite_unknown_words(name: str, command: Command, shell: Shell) -> Result:
    """`echo $(date)` succeeds whatever it prints, so a viewer before it still counts (`unknown-words`)."""
    if command.redirects or any(re.search(r"\$\{[^}$]*\?", word) for word in command.words):  # ${NAME:?} may fail
        return UNKNOWN
    form = words.literal(command.words[1], shell) if name == "printf" and command.words[1:] else None
    if name == "echo" or (form and not re.search("^-|%[^s]|%$", form)):
        return Result(None)
    return Result() if name in ("true", ":") else UNKNOWN


def _command(command: Command, shell: Shell) -> Result:
    name, *arguments = [argument for word in command.words for argument in words.expand(word, shell)] or [""]
    if name not in PROGRAMS:
        raise Unknown
    discarded, given = False, None
    redirects = [operator + word for operator, word in command.redirects]
    to_errors = shell.errors is not None and redirects in ([">&2"], ["1>&2"])
    for operator, word in command.redirects:
        if operator in (">", "1>", "&>") and word == "/dev/null":
            discarded = True
        elif to_errors or operator + word in ("2>/dev/null", "2>&1"):
            continue
        elif operator in ("<", "<<<") and len(found := words.expand(word, shell)) == 1:
            given = shell.read(found[0]) if operator == "<" else encode(found[0] + "\n")
            if given is None:
                shell.report(None)
                return Result(status=1)
        else:
            raise Unknown
    result = PROGRAMS[name](arguments, shell if given is None else replace(shell, input=given))
    is_quiet = name == "false" or (name in SEARCHERS and result.status == 1)
    if result.status and not is_quiet and {"2>/dev/null", "&>/dev/null"}.isdisjoint(redirects):
        shell.report(None)  # the program's own error message
    if to_errors:
        shell.report(result.output)
    return Result(b"", result.status) if discarded or to_errors else result
