"""The claims that a Python test can make about a context. The pytest plugin turns a failed one into a failed test."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from ctxsim.analysis.expectations import claims
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.api.context import Context
from ctxsim.api.explaining import Why, explain
from ctxsim.api.launch.options import Options, StrPath
from ctxsim.api.session import Session, parsed
from ctxsim.engine.events import Event, Subagent
from ctxsim.formats import snapshot
from ctxsim.report import expectations
from ctxsim.report.expectations import CheckedClaim, worded

ISOLATED: Options = {"project_only": True, "env": {}, "home": "/nonexistent"}
"""The options of a test, which give the same answer on every machine. A real home could make `@~/x` name a file."""


@dataclass(frozen=True)
class ContextUnderTest:
    """The main conversation, or a subagent's. Relative paths start at the launch folder."""

    session: Session
    calls: tuple[Subagent, ...] = ()
    """The subagents that it is inside of, outermost first. `session` is the main conversation before them."""

    def apply(self, events: Iterable[Event | str]) -> "ContextUnderTest":
        if not self.calls:
            return ContextUnderTest(self.session.apply(*events))
        *outer, call = self.calls
        return replace(self, calls=(*outer, replace(call, events=(*call.events, *map(parsed, events)))))

    def subagent(self, type: str) -> "ContextUnderTest":
        return replace(self, calls=(*self.calls, Subagent(type)))

    def failed_start(self) -> CheckedClaim | None:
        """Return the failed claim if one of the subagents does not start. Nothing else may be asked then."""
        evidence = self._evidence
        if evidence.steps or evidence.parent is None:
            return None
        return worded(claims.starts(evidence.parent.evidence, evidence.parent.call))

    @property
    def context(self) -> Context:
        evidence = self._evidence
        return Context(evidence.steps[-1], evidence.steps, evidence.setup) if self.calls else self.session.context

    def why(self, path: StrPath, line: int | None) -> Why:
        return explain(self._evidence, self.session._locate(path), line)

    def loaded(self, path: StrPath) -> CheckedClaim:
        return worded(claims.loaded(self._evidence, self.session._locate(path)))

    def not_loaded(self, path: StrPath) -> CheckedClaim:
        return worded(claims.not_loaded(self._evidence, self.session._locate(path)))

    def listed(self, path: StrPath) -> CheckedClaim:
        return worded(claims.listed(self._evidence, self.session._locate(path)))

    def not_listed(self, path: StrPath) -> CheckedClaim:
        return worded(claims.not_listed(self._evidence, self.session._locate(path)))

    def exactly(self, paths: Iterable[StrPath]) -> CheckedClaim:
        return worded(claims.exactly(self._evidence, self._located(paths)))

    def order(self, paths: Iterable[StrPath]) -> CheckedClaim:
        return worded(claims.order(self._evidence, self._located(paths)))

    def text(self, phrase: str) -> CheckedClaim:
        return worded(claims.text(self._evidence, phrase))

    def no_text(self, phrase: str) -> CheckedClaim:
        return worded(claims.no_text(self._evidence, phrase))

    def max_tokens(self, budget: int) -> CheckedClaim:
        return worded(claims.max_tokens(self._evidence, budget))

    def reach(self, path: StrPath, targets: Iterable[StrPath]) -> CheckedClaim:
        return worded(claims.reach(self._evidence, self.session._locate(path), self._located(targets)))

    def snapshot(self, *, with_text: bool) -> bytes:
        """Return what a snapshot file of this context holds."""
        return snapshot.stored(snapshot.lines(self._evidence, with_text=with_text))

    def as_in_snapshot(self, stored: bytes | None, name: str, *, with_text: bool) -> CheckedClaim:
        """Compare the context with the snapshot file `name`. `stored` is None if there is no such file."""
        evidence = self._evidence
        if doubted := claims.explained(evidence, claims.in_doubt(evidence)):
            return expectations.snapshot_in_doubt(name, doubted)
        if stored is None:
            return expectations.snapshot_missing(name)
        expected, actual = snapshot.read(stored, name), snapshot.read(self.snapshot(with_text=with_text), name)
        changed = claims.explained(evidence, snapshot.came_or_went(evidence, expected, actual))
        return expectations.snapshot_compared(name, expected, actual, changed)

    @cached_property
    def _evidence(self) -> Evidence:
        """That of the innermost subagent, or of the first that does not start."""
        evidence = Evidence.of(self.session._conversation)
        for call in self.calls:
            evidence = evidence.inside(call)
            if not evidence.steps:
                break
        return evidence

    def _located(self, paths: Iterable[StrPath]) -> list[str]:
        return [*map(self.session._locate, paths)]
