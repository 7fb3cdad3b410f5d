"""The terminal view of `replay`. It is drawn as the transcript is read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ctxsim.analysis.names import PathNames
from ctxsim.api.replaying import Replay
from ctxsim.cli.figures import COLUMN, heading, row
from ctxsim.cli.output import Line, paragraph, width
from ctxsim.engine import events
from ctxsim.engine.items import Item
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted
from ctxsim.transcripts import records
from ctxsim.transcripts.findings import Findings, Position
from ctxsim.transcripts.steps import Difference, Moment

_FILES = ("instructions", "attachment")
_ROWS = (*_FILES, "skill", "hook", "notice", "reference")
_SUMMED = ("prompt", "read", "write", "tool_result", "summary", "reminder")
_REMARKS = {"notice": "changed lines", "reference": "named only", "attachment": "attached"}
_DIFFERENCES = {
    "only_in_log": "the client loaded it, and the simulation does not",
    "only_simulated": "the simulation loads it, and the client did not",
    "other_text": "the client loaded another text of it",
}
_MOST_LISTED = 8


def lines(replay: Replay, moments: Iterable[Moment]) -> Iterator[Line]:
    transcript, launch, names = replay.transcript, replay.setup.launch, PathNames.of(replay.setup)
    started = f", {transcript.started[:16].replace('T', ' ')} UTC" if transcript.started else ""
    yield from paragraph(f"Session {transcript.session}{started}", "bold")
    where = f"in {names.from_home(replay.setup.cwd)}, {launch.mode} mode"
    yield from paragraph(f"Claude Code {launch.client.version} {where}; tokens by {launch.counter.name}", "dim")
    yield from heading("Timeline", "tokens", "in all")
    yield from _Timeline(names).steps(moments, ())
    found = replay.findings
    yield from _absent(found, names)
    yield from _differences(found, names)
    yield []
    counts = (counted(found.calls, "tool call"), counted(found.edits, "edit"), counted(found.compactions, "compaction"))
    yield from paragraph(f"{', '.join(counts)}; {counted(len(found.differences), 'difference')}.", "bold")
    for note in (*_skipped(replay.skipped), *replay.notes):
        yield from paragraph(note, "yellow" if note == launch.remark else "dim")


@dataclass
class _Timeline:
    names: PathNames

    def steps(self, moments: Iterable[Moment], outer: Position) -> Iterator[Line]:
        before: Moment | None = None
        for number, moment in enumerate(moments):
            position, context = (*outer, number), moment.step.context
            margin = f"{' ' * 4 * len(outer)}{_number(position):>4}  "
            added = context.tokens - (before.step.context.tokens if before else 0)
            total = f"{'≥' * context.at_least}{context.tokens:,}"
            yield from row(self._title(moment, margin), f"{added:+,}", total, margin=margin, faint=True)
            yield from self._details(moment, before, " " * len(margin))
            yield from self.steps(moment.subagent or (), position)
            before = moment

    def _title(self, moment: Moment, margin: str) -> str:
        event = moment.step.event
        title = f"{event.name} {event.with_paths(self.names).subject}".strip() if event else "start"
        if isinstance(event, events.Prompt | events.Bash | events.Skill):
            room = max(20, width() - len(margin) - 2 * COLUMN - len(" (failed) "))
            title = " ".join(title[: room * 4].split())
            title = title if len(title) <= room else f"{title[: room - 1]}…"
        remarks = (name for name in ("failed", "inferred", "automatic") if getattr(moment, name))
        return title + "".join(f" ({remark})" for remark in remarks)

    def _details(self, moment: Moment, before: Moment | None, margin: str) -> Iterator[Line]:
        earlier = set[str | None]()
        if before and isinstance(moment.step.event, events.Compact | events.Resume):
            earlier.update(before.step.context.paths)
            present = set(moment.step.context.paths)
            for item in before.step.context.instructions:
                if item.path not in present:
                    yield from row(self.names(item.path or ""), "", "", margin=f"{margin}- ", style="red")
        others = Counter[str]()
        for item in moment.entered:
            if item.kind in _ROWS:
                is_kept = item.path in earlier and item.kind in _FILES and moment.step.event != events.Resume()
                style = "green" if item.kind == "instructions" and not is_kept else "dim"
                tokens = "" if item.kind == "reference" else item.tokens if item.size_known else "?"
                yield from row(self._label(item, moment), tokens, "", margin=f"{margin}{'+='[is_kept]} ", style=style)
            elif item.kind not in _SUMMED:
                others[item.kind.replace("_", " ")] += item.tokens
        for kind, tokens in others.items():
            yield from row(f"{kind} (inferred)", tokens, "", margin=f"{margin}+ ", style="dim")
        for rule in moment.absent:
            yield from row(f"made without {self.names(rule)}", margin=f"{margin}! ", style="yellow")
        for difference in moment.differences:
            said = f"{self.names(difference.path)}: {_DIFFERENCES[difference.kind]}"
            yield from row(said, margin=f"{margin}≠ ", style="magenta")

    def _label(self, item: Item, moment: Moment) -> str:
        if item.kind in ("skill", "hook"):
            return f"skill {item.name}" if item.kind == "skill" else f"{item.reason} hook"
        remarks = (_REMARKS.get(item.kind), item.cut and "cut", moment.is_inferred(item) and "inferred")
        said = ", ".join(remark for remark in remarks if remark)
        return self.names(item.path or "") + (f" ({said})" if said else "")


def _absent(found: Findings, names: PathNames) -> Iterator[Line]:
    if found.absent:
        yield from heading("Edited while a rule for them was absent")
    for rule, edited in found.absent.items():
        yield from paragraph(names(rule), "yellow", 2)
        for path, positions in edited.items():
            steps = _listed([_number(position) for position in positions])
            yield from paragraph(f"{names(path)}, at step{'s' * (len(positions) > 1)} {steps}", indent=4)


def _differences(found: Findings, names: PathNames) -> Iterator[Line]:
    if found.differences:
        yield from heading("Where the simulation and the log differ")
    for position, difference in found.differences:
        yield from paragraph(f"{names(difference.path)}, at step {_number(position)}", "magenta", 2)
        yield from paragraph(_explained(difference, names), indent=4)
    if found.changed:
        yield from heading("Changed on disk, so the log's text is used")
    for file in found.changed:
        yield from paragraph(names(file.path) + " (missing)" * file.missing, indent=2)


def _explained(difference: Difference, names: PathNames) -> str:
    cause = f" In the simulation, {clause(difference.decision, names)}." if difference.decision else ""
    newer = " The file has been modified since." * difference.modified_since
    return f"{_DIFFERENCES[difference.kind].capitalize()}.{cause}{newer}"


def _skipped(skipped: Mapping[str, int]) -> Iterator[str]:
    rest = Counter(skipped)
    if cut := rest.pop(records.UNREADABLE, 0):
        yield f"Skipped {counted(cut, 'line')} that could not be read."
    if long := rest.pop(records.OVERSIZE, 0):
        yield f"Skipped {counted(long, 'line')} of over {records.LONGEST_LINE // 2**20} MiB."
    if lost := rest.pop(records.NO_SUBAGENT_LOG, 0):
        yield f"Found no log for {counted(lost, 'subagent')}."
    if tools := {label: rest.pop(label) for label in sorted(rest) if label.startswith("tool:")}:
        listed = _listed([label.removeprefix("tool:") for label in tools])
        yield f"Not simulated: {counted(sum(tools.values()), 'call')} of {listed}."
    if rest:
        yield f"Skipped {counted(rest.total(), 'record')} of other kinds; --json lists them."


def _listed(words: list[str]) -> str:
    more = len(words) - _MOST_LISTED
    return ", ".join(words[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _number(position: Position) -> str:
    return ".".join(map(str, position))
