"""Where one test's snapshots are kept, and comparing with them."""

import hashlib
import re
from pathlib import Path

import pytest

from ctxsim.api.expecting import ContextUnderTest
from ctxsim.report.expectations import CheckedClaim

FOLDER = "ctxsim_snapshots"
_NAME_LENGTH = 100


class Snapshots:
    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._folder = request.path.parent / FOLDER / request.path.stem
        self._test = request.node.nodeid.partition("::")[2].replace("::", ".")
        self._root = request.config.rootpath
        self._updates: bool = request.config.getoption("ctxsim_update")
        self._unnamed = 0
        self._used: set[Path] = set()

    def compare(self, tested: ContextUnderTest, name: str | None, *, with_text: bool) -> CheckedClaim:
        """Compare with the stored snapshot, or store it if that was asked for and the context is certain."""
        file = self._next_file(name)
        shown = str(file.relative_to(self._root) if file.is_relative_to(self._root) else file)
        if not self._updates:
            return tested.as_in_snapshot(file.read_bytes() if file.exists() else None, shown, with_text=with_text)
        new = tested.snapshot(with_text=with_text)
        checked = tested.as_in_snapshot(new, shown, with_text=with_text)
        if checked.passed:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(new)
        return checked

    def _next_file(self, name: str | None) -> Path:
        if name is None:
            self._unnamed += 1
            name = "" if self._unnamed == 1 else str(self._unnamed)
        file = self._folder / f"{_portable(f'{self._test}.{name}' if name else self._test)}.txt"
        if file in self._used:
            raise ValueError(f"This test has used the snapshot name {name!r} already.")
        self._used.add(file)
        return file


def _portable(name: str) -> str:
    """Return a file name that every system takes, and that no other test's name turns into."""
    safe = re.sub(r"[^A-Za-z0-9_.,=\[\]-]", "_", name)[:_NAME_LENGTH]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"
