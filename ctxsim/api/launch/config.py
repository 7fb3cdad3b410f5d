"""`ctxsim.toml`, or `[tool.ctxsim]` in `pyproject.toml`, at the top of the repository.

To add a key, add a field with its reader and a default. A key that is also an option is declared in `options`.
"""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple, cast

from ctxsim import paths
from ctxsim.api.launch.config_values import (
    Refused,
    count,
    keys,
    list_of,
    one_of,
    path_inside,
    plain,
    readers_of,
    section,
    table_of,
    text,
    tokens,
)
from ctxsim.api.launch.measured import sizes
from ctxsim.api.launch.options import OPTIONS, Options
from ctxsim.engine.config.measured import MeasuredSizes
from ctxsim.engine.tables import clients
from ctxsim.engine.tables.platforms import PLATFORMS
from ctxsim.errors import CtxsimError, ErrorAtLine, NotFetched
from ctxsim.fs.interface import FileSystem
from ctxsim.paths import native

SCHEMA = 1
_MISNAMED = (".ctxsim.toml", "Ctxsim.toml", "CtxSim.toml", "ctxSim.toml", "CTXSIM.toml", "CTXSIM.TOML", "ctxsim.TOML")
_SAMPLES: tuple[Literal["hook_outputs", "hook_stderr"], ...] = ("hook_outputs", "hook_stderr")

# Most pyproject.toml files hold nothing for ctxsim, and tomllib is slow to import.
_MAY_HOLD_TABLE = r"""(?m)tool["']?\s*\.\s*["']?ctxsim|^[ \t]*["']?ctxsim["']?\s*(?:\.|=\s*\{)"""


def _version(value: Any, key: str) -> str:
    try:
        clients.select(text(value, key))
    except CtxsimError:
        raise Refused(
            f'`{key}` must be a version such as "{clients.CLIENTS[-1].version}", not "{value}".', key
        ) from None
    return str(value)


_schema = plain(
    f"{SCHEMA}, the only format that this release of ctxsim reads", lambda value: repr(value) == f"{SCHEMA}"
)


class Budgets(NamedTuple):
    """In tokens."""

    start: Annotated[int | None, tokens(count)] = None
    read: Annotated[int | None, tokens(count)] = None
    paths: Annotated[Mapping[str, int], table_of(tokens(count))] = MappingProxyType({})


class Ignore(NamedTuple):
    codes: Annotated[tuple[str, ...], list_of(text)] = ()
    paths: Annotated[tuple[str, ...], list_of(text)] = ()


class Config(NamedTuple):
    schema: Annotated[int, _schema] = SCHEMA
    clients: Annotated[tuple[str, ...], list_of(_version)] = ()
    platforms: Annotated[tuple[str, ...], list_of(one_of(PLATFORMS))] = ()
    launch_folders: Annotated[tuple[str, ...] | None, list_of(path_inside)] = None
    """From the top of the repository, which is `.`. None if the team has not said where it launches."""
    memory_folders: Annotated[tuple[str, ...], list_of(path_inside)] = ()
    budgets: Annotated[Budgets, section(Budgets)] = Budgets()
    ignore: Annotated[tuple[Ignore, ...], list_of(section(Ignore))] = ()
    measured: Annotated[MeasuredSizes, sizes] = MeasuredSizes()
    options: Options = {}  # noqa: RUF012 (never changed)
    """Defaults for the options that are not given."""


def location(fs: FileSystem, root: str) -> str | None:
    """The file that configures the repository at `root`, if any may."""
    own, shared = paths.child(root, "ctxsim.toml"), paths.child(root, "pyproject.toml")
    if fs.stat(own):
        return own
    try:
        data = fs.read(shared) or b""
    except NotFetched:
        return None
    # Without its zero bytes, UTF-16 can be searched too, and is then refused by name.
    written = data.replace(b"\0", b"").decode(errors="replace")
    return shared if "ctxsim" in written and re.search(_MAY_HOLD_TABLE, written) else None


def refuse_misnamed(fs: FileSystem, root: str) -> None:
    """A file that is nearly ctxsim.toml would be passed over in silence."""
    for path in () if fs.stat(paths.child(root, "ctxsim.toml")) else (paths.child(root, name) for name in _MISNAMED):
        if fs.is_file(path):
            raise CtxsimError(f"{native.outer(path)} is not read under that name; rename it to ctxsim.toml.")


def read(fs: FileSystem, root: str) -> Config:
    path = location(fs, root)
    if path is None:
        return Config()
    try:
        document = _parse(fs.read(path))
        if paths.name(path) == "ctxsim.toml":
            config = _checked(document, "")
        else:
            tools = document.get("tool")
            config = _checked(tools.get("ctxsim", {}) if isinstance(tools, dict) else {}, "tool.ctxsim")
        for key in _SAMPLES:
            if files := config.options.get(key):
                config.options[key] = {match: _sample(fs, root, key, file) for match, file in files.items()}
        return config
    except Refused as refusal:
        from ctxsim.api.launch.config_lines import line_of_key

        dotted = refusal.key
        if paths.name(path) == "pyproject.toml" and not dotted.startswith("tool.ctxsim"):
            dotted = f"tool.ctxsim.{dotted}"
        line = line_of_key((fs.text(path) or "").removeprefix("\ufeff"), dotted) if refusal.key else refusal.line
        raise ErrorAtLine(f"{native.outer(path)}: {refusal}", line) from None


def _sample(fs: FileSystem, root: str, key: str, file: str) -> str:
    text = fs.text(paths.join(root, file))
    if text is None:
        raise Refused(f"`{key}` names {file}, which is not a readable file.", key)
    return text


def _checked(table: Any, key: str) -> Config:
    # A later format is named as such, before any of its keys is called unknown.
    if isinstance(table, dict) and "schema" in table:
        _schema(table["schema"], "schema")
    of_options = {name: option.in_config for name, option in OPTIONS.items() if option.in_config}
    given = keys(readers_of(Config) | of_options)(table, key)
    options = {name: given.pop(name) for name in of_options if name in given}
    return Config(**given, options=cast(Options, options))


def _parse(data: bytes | None) -> dict[str, Any]:
    import tomllib

    if data is None:
        raise Refused("it is not a readable file.")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refused("it is not UTF-8, which TOML requires; save it as that.") from None
    except ValueError as error:
        from ctxsim.api.launch.config_lines import line_of_error

        raise Refused(f"it is not valid TOML: {error}.", line=line_of_error(data.decode(), error)) from None
    except RecursionError:
        raise Refused("it is nested too deeply.") from None
