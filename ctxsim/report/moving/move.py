"""What a move saves, and who pays for it now."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.moving.move import MoveFacts
from ctxsim.analysis.names import PathNames
from ctxsim.report import edits
from ctxsim.report.labels import Heading
from ctxsim.report.moving.sections import title
from ctxsim.report.shortening import where
from ctxsim.report.wording import Size, counted, listed


class MoveReport(NamedTuple):
    summary: str
    """What the start saves."""
    heading: Heading
    effects: list[str]
    warnings: list[str]


def move_report(facts: MoveFacts) -> MoveReport:
    before = facts.edit.before
    effects, warnings = list(_effects(facts, before.names)), list(_warnings(facts, before.names))
    return MoveReport(_saving(facts), Heading.of(before.setup), effects, warnings)


def done(facts: MoveFacts) -> str:
    names, headline = facts.edit.before.names, facts.headline
    place = f"{names(facts.source)}:{headline.line}"
    end = "" if facts.destination.saved is None else "the end of "
    return f'Moved "{title(headline.title)}" from {place} to {end}{names(facts.destination.path)}.'


def refusal(facts: MoveFacts) -> str | None:
    """Return why the move is not made. That another tool reads the file is only a warning, since a person asks."""
    harmful = [risk for risk in facts.risks if risk.kind != "other tool"]
    return f"Nothing is moved: it would {edits.harms(harmful[:1], facts.edit.before.names)}." if harmful else None


def _saving(facts: MoveFacts) -> str:
    saves, was = facts.edit.saves, facts.edit.before.startup_tokens
    now = Size.of(facts.edit.after.conversation.latest.context)
    if not saves:
        return f"The start stays at {now.phrase}."
    share = f" ({abs(saves) / was:.0%})" if was else ""
    return f"The start {'saves' if saves > 0 else 'grows by'} {counted(abs(saves), 'token')}{share}, and is now {now}."


def _effects(facts: MoveFacts, names: PathNames) -> Iterator[str]:
    if facts.on_call is not None:
        name = paths.name(paths.parent(facts.destination.path))
        yield f"The skill `{name}` adds {counted(facts.on_call, 'token')} when the model or you call it."
    if more := {path: tokens for path, tokens in facts.read_changes.items() if tokens > 0}:
        yield _reads(more, "more", names)
    if fewer := {path: -tokens for path, tokens in facts.read_changes.items() if tokens < 0}:
        yield _reads(fewer, "less", names)
    if not (more or fewer):
        yield "No read pays more."


def _reads(changes: Mapping[str, int], direction: str, names: PathNames) -> str:
    most, files = max(changes.values()), list(changes)
    amount = f"{'' if min(changes.values()) == most else 'up to '}{counted(most, 'token')}"
    which = where(files, names) if len(files) == 1 else f"any of {len(files):,} files ({where(files, names)})"
    return f"A read of {which} now pays {amount} {direction}."


def _warnings(facts: MoveFacts, names: PathNames) -> Iterator[str]:
    for risk in facts.risks:
        if risk.kind == "other tool":
            link = "" if risk.other == risk.path else f" as {names(risk.other or '')}"
            effect = "loses" if risk.path == facts.source else "gains"
            yield f"Another tool reads {names(risk.path)}{link}, and {effect} the section."
    if facts.early:
        early = listed([*map(names, facts.early)])
        yield f"The start still holds {early}: an import waits in a nested CLAUDE.md or a skill, and not in a rule."
    if facts.is_squeezed_out:
        yield "The listing of skills is full, so the model sees only this skill's name, without its description."
