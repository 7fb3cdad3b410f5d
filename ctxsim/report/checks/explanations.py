"""Why each code matters, and a set-up that gives it: the text of `check --explain` and of SARIF's rules."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from types import MappingProxyType
from typing import Any, NamedTuple

from ctxsim.analysis.checks.codes import CODES, Severity
from ctxsim.errors import CtxsimError, suggestion


class ExampleFile(NamedTuple):
    title: str
    """Its path, and any words on its form."""
    lines: tuple[str, ...] = ()


class Explanation(NamedTuple):
    """The fields from `reason` on are those of explanations.toml."""

    code: str
    severity: Severity
    summary: str
    reason: str
    cure: str
    files: Mapping[str, Any]
    before: Mapping[str, Any] = MappingProxyType({})
    copies: int = 1
    env: Mapping[str, str] = MappingProxyType({})
    client: str | None = None
    worktree: bool = False

    @property
    def heading(self) -> str:
        """The words that open the example."""
        conditions = [f"{name}={value}" for name, value in self.env.items()]
        conditions += [f"Claude Code {self.client}"] if self.client else []
        if self.worktree:
            return "Example, seen from a new worktree of this checkout:"
        return f"Example, with {' and '.join(conditions)}:" if conditions else "Example:"

    @property
    def example(self) -> list[ExampleFile]:
        earlier = {path: given for path, given in self.before.items() if self.files.get(path) != given}
        return [
            *(self._file(f"{path}, in an earlier commit", given) for path, given in earlier.items()),
            *(self._file(path, given) for path, given in self.files.items()),
        ]

    @property
    def text(self) -> str:
        blocks = ("\n".join((f"  {file.title}", *(f"    {line}" for line in file.lines))) for file in self.example)
        return "\n\n".join((self.reason, "\n".join((self.heading, *blocks)), self.cure))

    @property
    def markdown(self) -> str:
        blocks = ("\n".join((f"    # {file.title}", *(f"    {line}" for line in file.lines))) for file in self.example)
        return "\n\n".join((self.reason, self.heading, *blocks, self.cure))

    def _file(self, path: str, given: Any) -> ExampleFile:
        title = f"{path.replace('{n}', '1')}, and {self.copies - 1} more like it" if "{n}" in path else path
        if isinstance(given, dict) and "symlink" in given:
            return ExampleFile(f"{title}, a link to {given['symlink']}")
        if isinstance(given, dict) and "base64" in given:
            return ExampleFile(f"{title}, saved as UTF-16")
        text = "".join(_pieces(given)).replace("{n}", "1")
        return ExampleFile(title, tuple(text.rstrip("\n").split("\n")) if text else ())


def _pieces(given: Any) -> Iterator[str]:
    for piece in given if isinstance(given, list) else [given]:
        if isinstance(piece, str):
            yield piece
        else:
            yield f"{piece['repeat']}{' ' * piece['repeat'].startswith(' ')}(and so on, {piece['times']:,} times)"


def explanation(code: str) -> Explanation:
    if code not in CODES:
        raise CtxsimError(f"`{code}` is not a code of `check`; {suggestion(code, CODES)}")
    return Explanation(code, CODES[code].severity, CODES[code].summary, **_table()[code])


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("explanations.toml").read_text(encoding="utf-8"))
