"""The options of every command, and the project that they describe."""

import argparse
import os
from typing import Any, NoReturn, cast

from ctxsim.api.options import Options
from ctxsim.api.project import Project
from ctxsim.cli import assumptions
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.errors import CtxsimError

TAKE_VALUES = (
    "-C",
    "--client",
    "--mode",
    "--counter",
    "--home",
    "--managed-dir",
    "--subagent",
    *assumptions.TAKE_VALUES,
)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, doc: str) -> None:
        """`doc` is a command's docstring: what it does, an empty line, and its examples."""
        description, _, examples = doc.partition("\n\n")
        super().__init__(
            prog,
            description=description,
            epilog=examples,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise CtxsimError(f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *args: Any, **kwargs: Any) -> None:
        from importlib.metadata import version

        print(f"ctxsim {version('ctxsim')} (Claude Code {CLIENTS[0].version} to {CLIENTS[-1].version})")
        parser.exit()


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("options of every command", "Claude Code's own arguments follow `--`.").add_argument
    add("-C", dest="folder", metavar="DIR", default=".", help="where Claude Code is launched (default: here)")
    add("--client", metavar="VERSION", help=f"its version (default: {CLIENTS[-1].version})")
    add("--mode", choices=("terminal", "print"), help="how it is run (default: terminal)")
    add("--counter", metavar="NAME", help="estimate (default), claude or tiktoken:ENCODING")
    add("--json", action="store_true", help="print JSON")
    add("--home", metavar="DIR", help="the user's home folder")
    add("--managed-dir", metavar="DIR", help="the folder of managed policy")
    add("--approve-imports", action="store_true", default=None, help="as if outside imports had been approved")
    add("--project-only", action="store_true", default=None, help="only what every clone of the repository has")
    add("--version", action=_Version, nargs=0, help="print ctxsim's version")
    assumptions.describe(parser)


def given_options(options: argparse.Namespace) -> Options:
    """Only those that the user typed, so that a scenario's or the configuration's own can stand."""
    for flag, folder in (("--home", options.home), ("--managed-dir", options.managed_dir)):
        if folder is not None and not os.path.isdir(os.path.expanduser(folder)):
            raise CtxsimError(f"{flag} names {folder}, which is not a folder.")
    given = {name: getattr(options, name, None) for name in Options.__annotations__}
    given |= assumptions.given(options)
    given["args"] = options.client_arguments or None
    return cast(Options, {name: value for name, value in given.items() if value is not None})


def project(options: argparse.Namespace) -> Project:
    return Project(options.folder, **given_options(options))
