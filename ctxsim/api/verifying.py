"""The call behind `Project.verify`: the simulation, compared with an installed Claude Code."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from ctxsim.api.launch.inputs import Inputs
from ctxsim.engine import events as event_types
from ctxsim.engine.event_base import Event
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.live.verify.outcome import VerifyOutcome
from ctxsim.paths import native
from ctxsim.report import verification as wording
from ctxsim.report.verification import VerificationReport, VerifiedStep

DEFAULT_TIMEOUT = 90.0
_LONGEST_TIMEOUT = 86_400


class Verification:
    """What an installed Claude Code sent, compared with the simulation. `Project.verify()` returns one."""

    def __init__(self, outcome: VerifyOutcome) -> None:
        self._outcome = outcome

    @property
    def agrees(self) -> bool:
        """Whether no step has a difference."""
        return self._outcome.agrees

    @property
    def installed(self) -> str:
        """The version of Claude Code that was run."""
        return self._outcome.installed

    @property
    def client(self) -> str:
        """The recorded version that was simulated."""
        return self._outcome.setup.client.version

    @cached_property
    def steps(self) -> tuple[VerifiedStep, ...]:
        """One step for the start, and one for each event."""
        return wording.steps(self._outcome)

    @property
    def unchecked(self) -> tuple[str, ...]:
        """The instruction files that no step loads, so that nothing is known about them."""
        return self._outcome.unchecked

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before relying on the result."""
        return wording.notes(self._outcome)

    def __repr__(self) -> str:
        return f"<Verification: {wording.verdict(self._outcome)}>"


def verify(
    inputs: Inputs,
    events: Iterable[Event | str] = (),
    *,
    claude: str = "claude",
    timeout: float = DEFAULT_TIMEOUT,
    progress: Callable[[int, int], None] | None = None,
) -> Verification:
    """Play reads, mentions, compactions and clears on an installed Claude Code and on the simulation, and compare.

    Without events, reads are chosen that cover the nested files and rules. Claude Code talks to a scripted API, so no
    tokens are spent. The installed version is simulated, unless the project was given a `client`.

    claude: the program to run, as a path or a name on PATH.
    timeout: the seconds that one turn may take.
    progress: is called with the number of steps that are done, and their total.
    """
    from ctxsim.live.verify import run

    if inputs.options.get("mode") == "terminal":
        raise CtxsimError("verify runs Claude Code in print mode, so it cannot use --mode terminal.")
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise CtxsimError(f"--timeout takes seconds, above 0 and up to {_LONGEST_TIMEOUT:,}.")
    if not isinstance(inputs.tree.fs, Disk):
        raise CtxsimError("verify needs the files on disk: Claude Code cannot see a revision, or files in memory.")
    parsed = (event_types.parse(event) if isinstance(event, str) else event for event in events)
    outcome = run.verify(
        inputs.launch,
        [event.with_paths(native.inner) for event in parsed],
        claude=claude,
        keep_version=inputs.options.get("client") is not None,
        timeout=timeout,
        progress=progress,
    )
    return Verification(outcome)


def report(verification: Verification) -> VerificationReport:
    return wording.report(verification._outcome)


def as_json(verification: Verification) -> Mapping[str, Any]:
    from ctxsim.formats.verification import verification_json

    return verification_json(verification._outcome)
