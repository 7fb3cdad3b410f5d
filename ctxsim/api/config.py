"""`ctxsim.toml`, or `[tool.ctxsim]` in `pyproject.toml`, at the top of the repository.

To add a key, add a field with its reader and a default, and a row to docs/configuration.md.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from ctxsim import paths
from ctxsim.api.config_values import Refused, count, flag, list_of, plain, section, table_of, text
from ctxsim.engine.tables import clients
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.paths import native

SCHEMA = 1

# Most pyproject.toml files hold nothing for ctxsim, and tomllib is slow to import.
_MAY_HOLD_TABLE = re.compile(r"""tool["']?\s*\.\s*["']?ctxsim|^[ \t]*["']?ctxsim["']?\s*(?:\.|=\s*\{)""", re.MULTILINE)


def _version(value: Any, key: str) -> str:
    try:
        clients.select(text(value, key))
    except CtxsimError:
        raise Refused(f'`{key}` must be a version such as "{clients.CLIENTS[-1].version}", not "{value}".') from None
    return str(value)


def _inside(value: Any, key: str) -> str:
    path = paths.join(native.inner(text(value, key)))
    if paths.is_absolute(path) or path.partition("/")[0] in ("..", "~"):
        raise Refused(f'`{key}` must be a path inside the repository, counted from its top, not "{value}".')
    return path


_above_zero = plain("a whole number above 0", lambda value: type(value) is int and value > 0)
_schema = plain(
    f"{SCHEMA}, the only format that this release of ctxsim reads", lambda value: repr(value) == f"{SCHEMA}"
)


@dataclass(frozen=True)
class Budgets:
    """In tokens."""

    start: Annotated[int | None, count] = None
    read: Annotated[int | None, count] = None
    paths: Annotated[Mapping[str, int], table_of(count)] = field(default_factory=dict)


@dataclass(frozen=True)
class Ignore:
    codes: Annotated[tuple[str, ...], list_of(text)] = ()
    paths: Annotated[tuple[str, ...], list_of(text)] = ()


@dataclass(frozen=True)
class Config:
    schema: Annotated[int, _schema] = SCHEMA
    clients: Annotated[tuple[str, ...], list_of(_version)] = ()
    launch_folders: Annotated[tuple[str, ...] | None, list_of(_inside)] = None
    """From the top of the repository, which is `.`. None if the team has not said where it launches."""
    approve_imports: Annotated[bool, flag] = False
    memory_folders: Annotated[tuple[str, ...], list_of(_inside)] = ()
    window: Annotated[int | None, _above_zero] = None
    summary_tokens: Annotated[int | None, count] = None
    hook_outputs: Annotated[Mapping[str, str], table_of(_inside)] = field(default_factory=dict)
    """Written as the files that hold the samples; `read` gives their text."""
    mcp_tokens: Annotated[Mapping[str, int], table_of(count)] = field(default_factory=dict)
    budgets: Annotated[Budgets, section(Budgets)] = Budgets()
    ignore: Annotated[tuple[Ignore, ...], list_of(section(Ignore))] = ()


def location(fs: FileSystem, root: str) -> str | None:
    """The file that configures the repository at `root`, if any may."""
    own, shared = paths.child(root, "ctxsim.toml"), paths.child(root, "pyproject.toml")
    if fs.stat(own):
        return own
    return shared if _MAY_HOLD_TABLE.search(fs.text(shared) or "") else None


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
        samples = {match: _sample(fs, root, file) for match, file in config.hook_outputs.items()}
        return replace(config, hook_outputs=samples)
    except Refused as refusal:
        raise CtxsimError(f"{native.outer(path)}: {refusal}") from None


def _sample(fs: FileSystem, root: str, file: str) -> str:
    text = fs.text(paths.join(root, file))
    if text is None:
        raise Refused(f"`hook_outputs` names {file}, which is not a readable file.")
    return text


def _checked(table: Any, key: str) -> Config:
    # A later format is named as such, before any of its keys is called unknown.
    if isinstance(table, dict) and "schema" in table:
        _schema(table["schema"], "schema")
    return section(Config)(table, key)


def _parse(data: bytes | None) -> dict[str, Any]:
    import tomllib

    if data is None:
        raise Refused("it is not a readable file.")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refused("it is not UTF-8, which TOML requires; save it as that.") from None
    except ValueError as error:
        raise Refused(f"it is not valid TOML: {error}.") from None
    except RecursionError:
        raise Refused("it is nested too deeply.") from None
