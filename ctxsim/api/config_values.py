"""Checking the values of a TOML document against frozen dataclasses, whose fields say how each is read."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar, get_args

from ctxsim.errors import suggestion

T = TypeVar("T")
Reader = Callable[[Any, str], T]
"""Takes a value and its dotted key, and gives the value to keep or raises `Refused`."""


class Refused(Exception):
    """The rest of a sentence that starts with the file's name."""


def plain(expected: str, fits: Callable[[Any], bool]) -> Reader[Any]:
    def read(value: Any, key: str) -> Any:
        if not fits(value):
            raise Refused(f"`{key}` must be {expected}, not {_shown(value)}.")
        return value

    return read


flag: Reader[bool] = plain("true or false", lambda value: isinstance(value, bool))
text: Reader[str] = plain("a string", lambda value: isinstance(value, str))
count: Reader[int] = plain("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)
number: Reader[float] = plain("a number, 0 or more", lambda value: type(value) in (int, float) and value >= 0)
_list = plain("a list", lambda value: isinstance(value, list))
_table = plain("a table", lambda value: isinstance(value, dict))


def list_of(item: Reader[T]) -> Reader[tuple[T, ...]]:
    return lambda value, key: tuple(item(each, f"{key}[{index}]") for index, each in enumerate(_list(value, key)))


def table_of(item: Reader[T]) -> Reader[Mapping[str, T]]:
    """A table whose keys are the user's to choose."""
    return lambda value, key: {name: item(each, f'{key}."{name}"') for name, each in _table(value, key).items()}


def section(kind: type[T]) -> Reader[T]:
    """A table with a key for each field of the dataclass `kind`, which is typed `Annotated[TYPE, READER]`."""

    def read(value: Any, key: str) -> T:
        readers = {field.name: get_args(field.type)[1] for field in fields(kind)}  # type: ignore[arg-type]
        prefix = f"{key}." if key else ""
        for name in _table(value, key):
            if name not in readers:
                raise Refused(f"there is no key `{prefix}{name}`; {suggestion(name, readers)}")
        return kind(**{name: readers[name](each, prefix + name) for name, each in value.items()})

    return read


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()
