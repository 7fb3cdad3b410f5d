"""What the `ctxsim` fixture gives: a session with assertions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from textwrap import indent
from typing import TYPE_CHECKING, Self, Unpack

from ctxsim.analysis.expectations import claims
from ctxsim.analysis.expectations.claims import Outcome
from ctxsim.analysis.why import Why, about
from ctxsim.analysis.why.answer import printable
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.api.options import Options, StrPath
from ctxsim.api.project import Project
from ctxsim.api.session import Session, parsed
from ctxsim.api.tree import Files
from ctxsim.engine.context import Context
from ctxsim.engine.events import AutoCompact, Event, Subagent

if TYPE_CHECKING:
    from ctxsim.pytest_plugin.snapshots import Snapshots

__tracebackhide__ = True
"""A failure is shown at the test's own line."""


@dataclass(frozen=True, repr=False)
class Simulation:
    """An immutable conversation. Relative paths start at the launch folder."""

    project: Project
    session: Session
    _snapshots: "Snapshots"
    _calls: tuple[Subagent, ...] = ()
    """The subagents that this one is inside of, outermost first. `session` is the main conversation before them."""

    @property
    def context(self) -> Context:
        return self._inquiry.context if self._calls else self.session.context

    def apply(self, *events: Event | str) -> Self:
        """The conversation after `events`. This one stays as it is."""
        if not self._calls:
            return replace(self, session=self.session.apply(*events))
        *outer, call = self._calls
        return replace(self, _calls=(*outer, replace(call, events=(*call.events, *map(parsed, events)))))

    def subagent(self, type: str) -> Self:
        """The conversation of a subagent that this one starts now."""
        _require([claims.starts(self._inquiry, Subagent(type))])
        return replace(self, _calls=(*self._calls, Subagent(type)))

    def with_options(self, *, cwd: StrPath = ".", **options: Unpack[Options]) -> Self:
        """The same events, with the client launched in another way or in another folder."""
        return self._on(self.project.with_options(cwd=cwd, **options))

    def with_files(self, files: Files) -> Self:
        """The same events, with these files changed, or deleted where the value is None. Nothing is written."""
        return self._on(self.project.with_files(files))

    def why(self, path: StrPath, line: int | None = None) -> Why:
        return about(self._inquiry, self.session._locate(path), line)

    def assert_loaded(self, path: StrPath, *more: StrPath) -> None:
        _require(claims.loaded(self._inquiry, one) for one in self._located(path, *more))

    def assert_not_loaded(self, path: StrPath, *more: StrPath) -> None:
        _require(claims.not_loaded(self._inquiry, one) for one in self._located(path, *more))

    def assert_listed(self, path: StrPath, *more: StrPath) -> None:
        """The model is told of these skill, command or agent files, with their descriptions."""
        _require(claims.listed(self._inquiry, one) for one in self._located(path, *more))

    def assert_not_listed(self, path: StrPath, *more: StrPath) -> None:
        _require(claims.not_listed(self._inquiry, one) for one in self._located(path, *more))

    def assert_exactly(self, *paths: StrPath) -> None:
        """The instruction files and attachments are these and no others, in any order."""
        _require([claims.exactly(self._inquiry, self._located(*paths))])

    def assert_order(self, first: StrPath, second: StrPath, *more: StrPath) -> None:
        _require([claims.order(self._inquiry, self._located(first, second, *more))])

    def assert_text(self, phrase: str) -> None:
        """Any run of white space matches any other."""
        _require([claims.text(self._inquiry, phrase)])

    def assert_no_text(self, phrase: str) -> None:
        _require([claims.no_text(self._inquiry, phrase)])

    def assert_max_tokens(self, budget: int) -> None:
        """For what the client loads. Prompts, reads, writes and tool results do not count."""
        _require([claims.max_tokens(self._inquiry, budget)])

    def assert_reach(self, path: StrPath, target: StrPath, *more: StrPath) -> None:
        """Reading a file loads or wakes `path` if, and only if, it is in one of these folders, files or globs."""
        _require([claims.reach(self._inquiry, self.session._locate(path), self._located(target, *more))])

    def assert_snapshot(self, name: str | None = None, *, text: bool = True) -> None:
        """What the client has loaded is as stored. `pytest --ctxsim-update` stores it."""
        _require([self._snapshots.compare(self._inquiry, name, with_text=text)])

    def __repr__(self) -> str:
        return f"<Subagent {self._calls[-1].type} of {self.session!r}>" if self._calls else repr(self.session)

    @property
    def _inquiry(self) -> Inquiry:
        inquiry = Inquiry.of(self.session._conversation)
        for call in self._calls:
            outer, inquiry = inquiry, inquiry.inside(call)
            if not inquiry.steps:  # other files or options have taken the agent away
                _require([claims.starts(outer, call)])
        return inquiry

    def _located(self, *paths: StrPath) -> list[str]:
        return [*map(self.session._locate, paths)]

    def _on(self, project: Project) -> Self:
        events = (step.event for step in self.session.steps if step.event and not isinstance(step.event, AutoCompact))
        return replace(self, project=project, session=project.start().apply(*events))


def told(outcome: Outcome, moment: str = "") -> str:
    return f"{printable(f'Expected{moment}: {outcome.claim}')}\n{indent(outcome.explanation, '  ')}"


def _require(outcomes: Iterable[Outcome]) -> None:
    if failures := [told(outcome) for outcome in outcomes if not outcome.passed]:
        raise AssertionError("\n".join(failures))
