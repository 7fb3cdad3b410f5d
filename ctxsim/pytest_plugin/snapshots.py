"""Where one test's snapshots are kept, and comparing with them."""

import hashlib
import re
from difflib import unified_diff
from pathlib import Path

import pytest

from ctxsim.analysis.expectations import claims
from ctxsim.analysis.expectations.claims import Outcome
from ctxsim.analysis.why import files
from ctxsim.analysis.why.answer import printable
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.formats import snapshot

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

    def compare(self, inquiry: Inquiry, name: str | None, *, with_text: bool) -> Outcome:
        file = self._next_file(name)
        shown = str(file.relative_to(self._root) if file.is_relative_to(self._root) else file)
        claim, actual = f"the context is as in {shown}", snapshot.lines(inquiry, with_text=with_text)
        if doubted := list(claims.in_doubt(inquiry)):
            return Outcome(claim, "\n".join(str(files.answer(inquiry, path)) for path in doubted))
        if self._updates:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(snapshot.stored(actual))
            return Outcome(claim)
        if not file.exists():
            return Outcome(claim, "There is no such snapshot yet. Write it with `pytest --ctxsim-update`.")
        expected = snapshot.read(file.read_bytes(), shown)
        if expected == actual:
            return Outcome(claim)
        told = [*map(printable, unified_diff(expected, actual, "snapshot", "now", lineterm="", n=2))]
        told += (str(files.answer(inquiry, path)) for path in snapshot.came_or_went(inquiry, expected, actual))
        return Outcome(claim, "\n".join([*told, "If this is meant, run `pytest --ctxsim-update`."]))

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
    """A file name that every system takes, and that no other test's name turns into."""
    safe = re.sub(r"[^A-Za-z0-9_.,=\[\]-]", "_", name)[:_NAME_LENGTH]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"
