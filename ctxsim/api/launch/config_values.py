"""Checking the values of a TOML document against named tuples, whose fields say how each is read."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar, get_args

from ctxsim import paths
from ctxsim.errors import suggestion
from ctxsim.paths import native

T = TypeVar("T")
Reader = Callable[[Any, str], T]
"""Takes a value and its dotted key, and gives the value to keep or raises `Refused`."""


class Refused(Exception):
    """The rest of a sentence that starts with the file's name."""

    def __init__(self, message: str, key: str = "", line: int | None = None) -> None:
        super().__init__(message)
        self.key, self.line = key, line


def plain(expected: str, fits: Callable[[Any], bool]) -> Reader[Any]:
    def read(value: Any, key: str) -> Any:
        if not fits(value):
            raise Refused(f"`{key}` must be {expected}, not {_shown(value)}.", key)
        return value

    return read


flag: Reader[bool] = plain("true or false", lambda value: isinstance(value, bool))
text: Reader[str] = plain("a string", lambda value: isinstance(value, str))
count: Reader[int] = plain("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)
above_zero: Reader[int] = plain("a whole number above 0", lambda value: type(value) is int and value > 0)
_list = plain("a list", lambda value: isinstance(value, list))
_table = plain("a table", lambda value: isinstance(value, dict))


def one_of(words: Collection[str]) -> Reader[str]:
    quoted = ", ".join(f'"{word}"' for word in words)
    return plain(f"one of {quoted}", lambda value: isinstance(value, str) and value in words)


def amount(written: str) -> int:
    """Read a number of tokens as it is typed: `12000`, `12,000` or `12k`. Raise ValueError for anything else."""
    digits = written.lower().replace(",", "")
    factor = {"k": 1_000, "m": 1_000_000}.get(digits[-1:])
    return int(digits[:-1]) * factor if factor else int(digits)


def tokens(number: Reader[int]) -> Reader[int]:
    """`number`, or a string as a flag takes it."""

    def read(value: Any, key: str) -> int:
        try:
            return number(amount(value) if isinstance(value, str) else value, key)
        except ValueError:
            raise Refused(f'`{key}` must be a whole number, such as 12000 or "12k", not {_shown(value)}.') from None

    return read


def list_of(item: Reader[T]) -> Reader[tuple[T, ...]]:
    return lambda value, key: tuple(item(each, f"{key}[{index}]") for index, each in enumerate(_list(value, key)))


def table_of(item: Reader[T]) -> Reader[Mapping[str, T]]:
    """A table whose keys are the user's to choose."""
    return lambda value, key: {name: item(each, f'{key}."{name}"') for name, each in _table(value, key).items()}


def path_inside(value: Any, key: str) -> str:
    path = paths.join(native.inner(text(value, key)))
    if paths.is_absolute(path) or path.partition("/")[0] in ("..", "~"):
        raise Refused(f'`{key}` must be a path inside the repository, counted from its top, not "{value}".', key)
    return path


def readers_of(kind: type) -> dict[str, Reader[Any]]:
    """Return the reader of each field that is typed `Annotated[TYPE, READER]`."""
    annotations = kind.__annotations__.items()
    return {name: get_args(declared)[1] for name, declared in annotations if hasattr(declared, "__metadata__")}


def keys(readers: Mapping[str, Reader[Any]]) -> Reader[dict[str, Any]]:
    """A table that may have a key for each of `readers`."""

    def read(value: Any, key: str) -> dict[str, Any]:
        prefix = f"{key}." if key else ""
        for name in _table(value, key):
            if name not in readers:
                raise Refused(f"there is no key `{prefix}{name}`; {suggestion(name, readers)}", prefix + name)
        return {name: readers[name](each, prefix + name) for name, each in value.items()}

    return read


def section(kind: type[T]) -> Reader[T]:
    return lambda value, key: kind(**keys(readers_of(kind))(value, key))


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()
