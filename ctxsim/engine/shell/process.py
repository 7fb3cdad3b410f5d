"""What a program can see, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from getopt import GetoptError, getopt
from typing import NamedTuple

from ctxsim.fs.interface import FileSystem
from ctxsim.paths.syntax import PathSyntax

MAX_ARGUMENTS = 2000
"""`getopt` takes quadratic time."""


class Unknown(Exception):
    """What a command does cannot be computed from the files."""


@dataclass(frozen=True, slots=True)
class Result:
    output: bytes | None = b""
    status: int | None = 0


UNKNOWN = Result(None, None)


class Opening(NamedTuple):
    """A file that a command has tried to read."""

    path: str
    name: str
    """As the program was given it."""
    folder: str
    """Where the shell stood."""


@dataclass(slots=True)
class Allowance:
    """What one command line may still spend. Past any of these it is unknown, so that none takes long."""

    size: int = 32 * 1024 * 1024
    """Bytes read or printed."""
    steps: int = 1_000_000
    """Lines read, and the like."""
    searches: int = 8

    def spend(self, *, size: int = 0, steps: int = 0, searches: int = 0) -> None:
        self.size -= size
        self.steps -= steps
        self.searches -= searches
        if (size and self.size < 0) or (steps and self.steps < 0) or (searches and self.searches < 0):
            raise Unknown


@dataclass(slots=True)
class Shell:
    """A subshell is a copy. It shares the four fields that belong to the whole command line."""

    fs: FileSystem
    folder: str
    syntax: PathSyntax
    variables: Mapping[str, str]
    input: bytes | None = None
    allowance: Allowance = field(default_factory=Allowance)
    finished: list[tuple[str, Result]] = field(default_factory=list)
    """Each program that has run so far, by name. The name is empty where even that is unknown."""
    opened: list[Opening] = field(default_factory=list)
    errors: list[bytes | None] | None = None
    """What has gone to standard error, with None for an unknown part. Without a list, `>&2` is unknown."""

    def report(self, error: bytes | None) -> None:
        if self.errors is not None:
            self.errors.append(error)

    @property
    def home(self) -> str:
        """As the shell spells it."""
        return self.syntax.in_shell(self.syntax.home)

    @property
    def shown_folder(self) -> str:
        return self.syntax.in_shell(self.folder)

    def variable(self, name: str) -> str:
        value = {"HOME": self.home, "PWD": self.shown_folder}.get(name, self.variables.get(name))
        if value is None:
            raise Unknown
        return value

    @property
    def is_utf8(self) -> bool:
        """Whether programs see characters or, as with no locale set, bytes."""
        locale = next(filter(None, map(self.variables.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
        return locale.lower().replace("-", "").endswith("utf8")

    def locate(self, name: str) -> str:
        return self.syntax.from_shell(name, self.folder)

    def read(self, name: str) -> bytes | None:
        """The bytes of a file or, for `-`, of the input. None if there is no such file."""
        if name == "/dev/null":
            return b""
        if name == "-":
            data, self.input = self.input, b""
            if data is None:
                raise Unknown
            self.allowance.spend(size=len(data))
        else:
            self.opened.append(Opening(self.locate(name), name, self.folder))
            entry = self.fs.stat(self.locate(name))
            if entry and entry.kind == "other":  # a device or a named pipe
                raise Unknown
            self.allowance.spend(size=entry.size if entry and entry.kind == "file" else 0)
            data = self.fs.read(self.locate(name))
        self.allowance.spend(steps=data.count(b"\n") if data else 0)
        return data


def encode(text: str) -> bytes:
    return text.encode(errors="replace")


def lines(data: bytes) -> list[bytes]:
    """Each with its line feed. A carriage return ends no line."""
    *ended, last = data.split(b"\n")
    return [line + b"\n" for line in ended] + [last] * bool(last)


def parse_options(
    arguments: Sequence[str], short: str, long: Sequence[str] = ()
) -> tuple[list[tuple[str, str]], list[str]]:
    """Options and operands, in any order. An option that is not listed makes the command unknown."""
    if len(arguments) > MAX_ARGUMENTS:
        raise Unknown
    try:
        # Not `gnu_getopt`, which reads this process's environment.
        options, rest = getopt(list(arguments), short, list(long))
        operands = []
        while rest and "--" not in arguments[: len(arguments) - len(rest)]:
            operands.append(rest[0])
            more, rest = getopt(rest[1:], short, list(long))
            options += more
    except GetoptError:
        raise Unknown from None
    return options, operands + rest
