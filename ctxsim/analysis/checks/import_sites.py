"""Go from a decision about an import back to the `@` that caused it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.mistake import Attempt, Mistake, TextEdit, loading
from ctxsim.engine.decisions import Decision, Place, Reason, name_in
from ctxsim.text.markdown.imports import Import

_CONTEXT = 1000
"""Characters on each side of an `@` that are looked at, however long its line."""


class ImportSite(NamedTuple):
    """One `@` in a file, with the text around it."""

    importer: str
    """The file's real path."""
    token: Import
    before: str
    """The line up to the `@`."""
    after: str
    """The line after the `@`."""

    @staticmethod
    def of(importer: str, raw: str, token: Import) -> "ImportSite":
        line, column = prose.lines(raw)[token.line - 1], token.column
        before, after = line[max(column - _CONTEXT, 0) : column], line[column + 1 : column + _CONTEXT]
        return ImportSite(importer, token, before, after)

    @property
    def written(self) -> str:
        return f"@{self.token.token}"

    @property
    def is_quoted(self) -> bool:
        """Whether it is in a list item's code span or comment, where its author took it for plain text."""
        inside = self.before.count("`") % 2 == 1 or self.before.rfind("<!--") > self.before.rfind("-->")
        return self.token.origin == "list_item" and inside

    def mistake(self, code: str, evidence: object, tokens: int | None = None, **fields: Any) -> Mistake:
        columns = (self.token.column, self.token.column + len(self.written))
        return Mistake(code, self.importer, self.token.line, evidence, tokens, columns, subject=self.written, **fields)

    def respelled(self, old: str, new: str, target: str) -> tuple[Attempt]:
        """Return the attempt to load `target` by writing `new` in place of the `old` that follows the `@`."""
        return (Attempt(loading(target), (TextEdit(self.token.line, self.token.column + 1, old, new),)),)


class ImportSites:
    """Finds the sites of imports in the files whose mistakes are wanted."""

    def __init__(self, checked: CheckedLaunch) -> None:
        self._checked = checked
        self._tokens: dict[str, dict[tuple[int | None, str], list[Import]]] = {}

    def decided(self, *reasons: Reason) -> Iterator[tuple[Decision, ImportSite]]:
        for decision in self._checked.decided(*reasons):
            for site in self.at(decision.chain[-1], decision.path) if decision.chain else ():
                # One line may name a file both in a way that is refused and in one that is followed.
                if (name_in(decision) == site.token.token) == bool(site.token.refusal):
                    yield decision, site

    def at(self, place: Place, target: str) -> list[ImportSite]:
        """Return the sites on a line that name `target`."""
        checked = self._checked
        source = checked.source(place.path) if checked.wants(place.path) else None
        if source is None:
            return []
        real = checked.real(place.path)
        if real not in self._tokens:
            self._tokens[real] = {}
            for token in source.document.imports:
                named = checked.launch.syntax.imported(token.path, paths.parent(real))
                self._tokens[real].setdefault((token.line, named), []).append(token)
        return [ImportSite.of(real, source.raw, token) for token in self._tokens[real].get((place.line, target), ())]
