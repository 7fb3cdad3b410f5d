"""What the `ctxsim` fixture gives: a session with assertions."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self, Unpack

from ctxsim.api.context import Context
from ctxsim.api.event_types import events as event_types
from ctxsim.api.expecting import ContextUnderTest
from ctxsim.api.explaining import Why
from ctxsim.api.launch.options import Options, StrPath
from ctxsim.api.launch.tree import Files
from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.report.expectations import CheckedClaim, failure_message

if TYPE_CHECKING:
    from ctxsim.pytest_plugin.snapshots import Snapshots

__tracebackhide__ = True
"""A failure is shown at the test's own line."""


@dataclass(frozen=True, repr=False)
class Simulation:
    """An immutable conversation. Relative paths start at the launch folder."""

    project: Project
    _tested: ContextUnderTest
    _snapshots: "Snapshots"

    @property
    def session(self) -> Session:
        """The main conversation. Inside a subagent, it is as it was before the subagent started."""
        return self._tested.session

    @property
    def context(self) -> Context:
        return self._started().context

    def apply(self, *events: event_types.Event | str) -> Self:
        """Return the conversation after `events`. This one stays as it is."""
        return replace(self, _tested=self._tested.apply(events))

    def subagent(self, type: str) -> Self:
        """Return the conversation of a subagent that this one starts now."""
        inside = self._tested.subagent(type)
        _require(inside.failed_start())
        return replace(self, _tested=inside)

    def with_options(self, *, cwd: StrPath = ".", **options: Unpack[Options]) -> Self:
        """Return the same events, with Claude Code launched in another way or in another folder."""
        return self._on(self.project.with_options(cwd=cwd, **options))

    def with_files(self, files: Files) -> Self:
        """Return the same events, with these files changed, or deleted where the value is None. Nothing is written."""
        return self._on(self.project.with_files(files))

    def why(self, path: StrPath, line: int | None = None) -> Why:
        return self._started().why(path, line)

    def assert_loaded(self, path: StrPath, *more: StrPath) -> None:
        _require(*map(self._started().loaded, (path, *more)))

    def assert_not_loaded(self, path: StrPath, *more: StrPath) -> None:
        _require(*map(self._started().not_loaded, (path, *more)))

    def assert_listed(self, path: StrPath, *more: StrPath) -> None:
        """The model is told of these skill, command or agent files, with their descriptions."""
        _require(*map(self._started().listed, (path, *more)))

    def assert_not_listed(self, path: StrPath, *more: StrPath) -> None:
        _require(*map(self._started().not_listed, (path, *more)))

    def assert_exactly(self, *paths: StrPath) -> None:
        """The instruction files and attachments are these and no others, in any order."""
        _require(self._started().exactly(paths))

    def assert_order(self, first: StrPath, second: StrPath, *more: StrPath) -> None:
        _require(self._started().order((first, second, *more)))

    def assert_text(self, phrase: str) -> None:
        """The phrase is in context. Any run of white space matches any other."""
        _require(self._started().text(phrase))

    def assert_no_text(self, phrase: str) -> None:
        _require(self._started().no_text(phrase))

    def assert_max_tokens(self, budget: int) -> None:
        """Claude Code loads no more than this. Prompts, reads, writes and tool results do not count."""
        _require(self._started().max_tokens(budget))

    def assert_reach(self, path: StrPath, target: StrPath, *more: StrPath) -> None:
        """Reading a file loads or triggers `path` if, and only if, it is in one of these folders, files or globs."""
        _require(self._started().reach(path, (target, *more)))

    def assert_snapshot(self, name: str | None = None, *, text: bool = True) -> None:
        """What Claude Code has loaded is as stored. `pytest --ctxsim-update` stores it."""
        _require(self._snapshots.compare(self._started(), name, with_text=text))

    def __repr__(self) -> str:
        calls = self._tested.calls
        return f"<Subagent {calls[-1].type} of {self.session!r}>" if calls else repr(self.session)

    def _started(self) -> ContextUnderTest:
        """Fail if other files or options have taken the subagent away."""
        _require(self._tested.failed_start())
        return self._tested

    def _on(self, project: Project) -> Self:
        played = (step.event for step in self.session.steps if step.event and not step.automatic)
        session = project.start().apply(*played)
        return replace(self, project=project, _tested=replace(self._tested, session=session))


def _require(*claims: CheckedClaim | None) -> None:
    if failures := [failure_message(claim) for claim in claims if claim and not claim.passed]:
        raise AssertionError("\n".join(failures))
