"""From a decision about an import back to the `@` that caused it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal, TextEdit
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.text.markdown.imports import Import

_CONTEXT = 1000
"""Characters on each side of an `@` that are looked at, however long its line."""


@dataclass(frozen=True)
class Site:
    importer: str
    """Its real path."""
    token: Import
    before: str
    """Its line up to the `@`."""
    after: str
    """Its line after the `@`."""

    @staticmethod
    def of(importer: str, raw: str, token: Import) -> "Site":
        line, column = prose.lines(raw)[token.line - 1], token.column
        return Site(importer, token, line[max(column - _CONTEXT, 0) : column], line[column + 1 : column + _CONTEXT])

    @property
    def written(self) -> str:
        return f"@{self.token.token}"

    @property
    def is_quoted(self) -> bool:
        """In a list item's code span or comment, where its author took it for plain text."""
        inside = self.before.count("`") % 2 == 1 or self.before.rfind("<!--") > self.before.rfind("-->")
        return self.token.origin == "list_item" and inside

    def finding(self, code: str, problem: str, remedy: str, **more: Any) -> Finding:
        columns = (self.token.column, self.token.column + len(self.written))
        return Finding(code, self.importer, self.token.line, problem, remedy, columns, subject=self.written, **more)

    def respelled(self, old: str, new: str, target: str) -> Proposal:
        """`new` in place of the `old` that follows the `@`."""
        edit = TextEdit(self.token.line, self.token.column + 1, old, new)
        return Proposal(Fix(f"Write `@{new.rstrip()}`" + " and a space" * new.endswith(" "), (edit,)), loading(target))


def loading(path: str) -> Callable[[CheckedLaunch], bool]:
    return lambda checked: checked.loads(path)


class Sites:
    def __init__(self, checked: CheckedLaunch) -> None:
        self._scene = checked
        self._tokens: dict[str, dict[tuple[int | None, str], list[Import]]] = {}

    def decided(self, *reasons: Reason) -> Iterator[tuple[Decision, Site]]:
        for decision in self._scene.decided(*reasons):
            for site in self.at(decision.chain[-1], decision.path) if decision.chain else ():
                # One line may name a file both in a way that is refused and in one that is followed.
                if (decision.detail == site.token.token) == bool(site.token.refusal):
                    yield decision, site

    def at(self, place: Place, target: str) -> list[Site]:
        """The tokens on a line that name `target`."""
        checked = self._scene
        source = checked.source(place.path) if checked.wants(place.path) else None
        if source is None:
            return []
        real = checked.real(place.path)
        if real not in self._tokens:
            self._tokens[real] = {}
            for token in source.document.imports:
                named = paths.locate(token.path, paths.parent(real), checked.launch.home)
                self._tokens[real].setdefault((token.line, named), []).append(token)
        return [Site.of(real, source.raw, token) for token in self._tokens[real].get((place.line, target), ())]
