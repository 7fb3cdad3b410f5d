"""What a program can see, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from getopt import GetoptError, getopt

from ctxsim.fs import paths
from ctxsim.fs.interface import FileSystem


class Unknown(Exception):
    """What a command does cannot be worked out from the files."""


@dataclass(frozen=True, slots=True)
class Result:
    output: bytes | None = b""
    status: int | None = 0


UNKNOWN = Result(None, None)


@dataclass(slots=True)
class Shell:
    fs: FileSystem
    folder: str
    home: str
    variables: Mapping[str, str]
    input: bytes | None = None

    def variable(self, name: str) -> str:
        value = {"HOME": self.home, "PWD": self.folder}.get(name, self.variables.get(name))
        if value is None:
            raise Unknown
        return value

    @property
    def is_utf8(self) -> bool:
        """Whether programs see characters or, as with no locale set, bytes."""
        locale = next(filter(None, map(self.variables.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
        return locale.lower().replace("-", "").endswith("utf8")

    def locate(self, name: str) -> str:
        """Dots are left in, because the system follows a link before it takes the `..` after it."""
        return name if paths.is_absolute(name) else paths.child(self.folder, name)

    def read(self, name: str) -> bytes | None:
        """The bytes of a file or, for `-`, of the input. None if there is no such file."""
        if name != "-":
            return b"" if name == "/dev/null" else self.fs.read(self.locate(name))
        if self.input is None:
            raise Unknown
        data, self.input = self.input, b""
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
