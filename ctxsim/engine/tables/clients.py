"""One `Client` for each recorded version, and the choice of one by its number."""

import re
from collections.abc import Iterator
from typing import Any

from ctxsim.engine.tables.behaviours import Client, Mode
from ctxsim.engine.tables.versions import VERSIONS
from ctxsim.errors import CtxsimError

__all__ = ["CLIENTS", "Client", "Mode", "select"]


def _rows() -> Iterator[Client]:
    fields: dict[str, Any] = dict(Client._field_defaults)
    for version, release in VERSIONS.items():
        for name, value in release.changes.items():
            outer, _, inner = name.partition(".")
            fields[outer] = fields[outer]._replace(**{inner: value}) if inner else value
        yield Client(version, release.figures, **fields)


CLIENTS = tuple(_rows())
"""Oldest first."""


def select(version: str | None) -> tuple[Client, str | None]:
    """The row for `version` (by default the newest), and a remark if it is not that version's own."""
    if version is None:
        return CLIENTS[-1], None
    if not re.fullmatch(r"v?[0-9]{1,9}(\.[0-9]{1,9}){2}", version):
        recorded = f"{CLIENTS[0].version} to {CLIENTS[-1].version}"
        raise CtxsimError(f"{version!r} is not a version of Claude Code; the recorded ones are {recorded}.")
    older = [client for client in CLIENTS if _number(client.version) <= _number(version)]
    if not older:
        first = CLIENTS[0]
        return first, f"Warning: {version} is older than every recorded version; {first.version} is shown instead."
    if _number(older[-1].version) == _number(version):
        return older[-1], None
    return older[-1], f"{version} is not recorded; the nearest older version, {older[-1].version}, is shown."


def _number(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.removeprefix("v").split("."))
