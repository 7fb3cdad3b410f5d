"""The call behind `Project.move`, and the forms in which front ends show its result."""

from collections.abc import Mapping, Sequence
from typing import Any

from ctxsim.analysis.moving import destinations, move
from ctxsim.analysis.moving.move import MoveFacts
from ctxsim.api.changing import applying
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.launch.options import StrPath
from ctxsim.errors import CtxsimError
from ctxsim.report.moving import move as words


class SectionMove:
    """What `ctxsim move` would do. It has been simulated, and loses no text. Only `apply` writes to the disk."""

    def __init__(self, inputs: Inputs, facts: MoveFacts) -> None:
        self._inputs, self._facts = inputs, facts
        self.heading = facts.headline.title
        self.source = facts.source
        self.destination = facts.destination.path
        self.saves = facts.edit.saves
        """The fall of the start, in tokens. It is negative if the start grows."""
        self.reads: Mapping[str, int] = facts.read_changes
        """For each file whose read costs more than before, the tokens that it adds. They are negative if it is less."""
        self.warnings: Sequence[str] = words.move_report(facts).warnings

    @property
    def patch(self) -> str:
        """For `git apply` at the top of the repository. Save it with `patch.encode(errors="surrogateescape")`."""
        if not self._facts.edit.before.is_inside(self.source):
            raise CtxsimError(f"{self._inputs.names(self.source)} is outside the repository, so no patch can hold it.")
        return self._facts.edit.patch

    def apply(self) -> None:
        """Write both files, or raise `CtxsimError` and write neither. Refresh the project to see them."""
        applying.apply(self._inputs, self._facts.edit.rewrites)

    def __repr__(self) -> str:
        return f"<SectionMove of {self.heading!r} to {self._inputs.names(self.destination)}: saves {self.saves:,}>"


def section_move(
    inputs: Inputs,
    file: StrPath,
    line: int,
    destination: StrPath,
    patterns: Sequence[str] | str,
    description: str | None,
) -> SectionMove:
    before, path, target = applying.original(inputs), inputs.locate(file), inputs.locate(destination)
    if "\0" in path + target:
        raise CtxsimError("A path cannot hold a NUL character.")
    headline = move.heading_at(before, path, line)
    _require_seen(inputs, target)
    place = destinations.destination(before, target, [patterns] if isinstance(patterns, str) else patterns, description)
    facts = move.moved(before, path, headline, place)
    if refusal := words.refusal(facts):
        raise CtxsimError(refusal)
    return SectionMove(inputs, facts)


def _require_seen(inputs: Inputs, path: str) -> None:
    if inputs.tree.fs.lstat(path) and not inputs.fs.lstat(path):
        raise CtxsimError(
            f"{inputs.names(path)} is ignored by git or outside the repository, so --project-only hides it."
        )


def place_of(given: str) -> tuple[str, int]:
    """Split `FILE:LINE`."""
    file, _, line = given.rpartition(":")
    if not (file and line.isascii() and line.isdigit() and len(line) < 10):
        raise CtxsimError(f"{given} is not FILE:LINE, such as CLAUDE.md:12; `ctxsim show --sections` lists them.")
    return file, int(line)


def report(result: SectionMove) -> words.MoveReport:
    return words.move_report(result._facts)


def done(result: SectionMove) -> str:
    """Return the sentence for a move that has been written."""
    return words.done(result._facts)


def document(result: SectionMove) -> Mapping[str, Any]:
    """Return the JSON of `ctxsim move`."""
    from ctxsim.formats.moving import move_json

    return move_json(result._facts, result.warnings)
