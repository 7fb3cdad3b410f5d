"""The options of every command, and the project that they describe."""

import argparse
from collections.abc import Iterable
from typing import Any, NoReturn, cast

from ctxsim.api.launch.options import FLAGS, OPTIONS, Options
from ctxsim.api.project import Project
from ctxsim.api.values import CtxsimError
from ctxsim.api.version import version_line
from ctxsim.cli import output

TAKE_VALUES = ("-C", "--subagent", *(flag for name, flag in FLAGS.items() if OPTIONS[name].placeholder))


class _HelpFormatter(argparse.RawDescriptionHelpFormatter):
    """The usage line has no flags: they would take ten lines, and the help lists them anyway."""

    def __init__(self, prog: str) -> None:
        super().__init__(f"{prog} [options]", width=output.width() - 2)

    def add_usage(
        self, usage: str | None, actions: Iterable[argparse.Action], groups: object, prefix: str | None = None
    ) -> None:
        super().add_usage(usage, [action for action in actions if not action.option_strings], [], prefix)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, doc: str) -> None:
        """`doc` is a command's docstring: what it does, an empty line, and its examples."""
        description, _, examples = doc.partition("\n\n")
        super().__init__(
            prog,
            description=description,
            epilog=examples,
            formatter_class=_HelpFormatter,
            allow_abbrev=False,
        )

    @property
    def flags(self) -> list[argparse.Action]:
        return [action for action in self._actions if action.option_strings]

    def error(self, message: str) -> NoReturn:
        raise CtxsimError(f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("options of every command", "Claude Code's own arguments follow `--`.").add_argument
    add("-C", dest="folder", metavar="DIR", default=".", help="where Claude Code is launched (default: here)")
    add("--json", action="store_true", help="print JSON")
    for name, flag in FLAGS.items():
        option = OPTIONS[name]
        if option.placeholder is None:
            add(flag, dest=name, action="store_true", default=None, help=option.help)
        else:
            action = "append" if option.repeats else "store"
            add(flag, dest=name, action=action, metavar=option.placeholder, help=option.help)
    add("--version", action="version", version=version_line(), help="print ctxsim's version")


def given_options(typed: argparse.Namespace) -> Options:
    """Return only those that the user typed, so that a scenario's or the configuration's own can stand."""
    given: dict[str, Any] = {"args": typed.client_arguments} if typed.client_arguments else {}
    for name, flag in FLAGS.items():
        value, parse = getattr(typed, name), OPTIONS[name].parse
        if value is not None:
            given[name] = parse(flag, value) if parse else value
    return cast(Options, given)


def project(typed: argparse.Namespace) -> Project:
    return Project(typed.folder, **given_options(typed))


def write_patch(patch: str, project: Project) -> None:
    """Print a patch, and say where to apply it if that is not here."""
    from ctxsim.api.changing.applying import where_to_apply

    output.write_patch(patch)
    if note := where_to_apply(project.root):
        output.complain(note)
