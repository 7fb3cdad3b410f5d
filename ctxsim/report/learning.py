"""What `replay --learn` measured, where it stored that, and why some sizes stay unknown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.assumptions import Assumptions
from ctxsim.report import labels
from ctxsim.report.wording import counted, listed
from ctxsim.transcripts.measuring.readings import Basis, Measurable, Reading

_MOST_ALIKE = 3
_BASES: Mapping[Basis, str] = {
    Basis.LOGGED: "",
    Basis.ONLY_CANDIDATE: "the transcript names no hook for this text, and no other fits",
    Basis.SILENT: "",
    Basis.NAMES_ONLY: "its instructions and its tools' names; the definitions wait for a search",
    Basis.LEFT_OVER: "the transcript lacks its tools, so this is what the first request leaves over",
    Basis.BILLED: "",
    Basis.NEVER_RAN: "the transcript does not show that it ran",
    Basis.NEWER_THAN_LOG: "the transcript does not name it, and its file changed after this conversation",
    Basis.HOOKS_NOT_LOGGED: "this transcript does not show its output",
    Basis.SEVERAL_CANDIDATES: "the transcript does not say which hook gave a text; give the others a --hook-output",
    Basis.MAY_BE_THE_USERS: "the transcript names no hook for a text, and --project-only hides your own hooks",
    Basis.NOT_CONNECTED: "it was not connected in this conversation",
    Basis.TOOLS_NOT_LOGGED: "the transcript lacks its tools, and the first request does not tell their share",
    Basis.NO_USAGE: "the transcript has no usable size of its first request, so the recorded figure stays",
    Basis.UNKNOWN_IN_REQUEST: "the first request holds something else of unknown size, so the recorded figure stays",
}


@dataclass(frozen=True)
class Measurement:
    """One size that was looked for in a real conversation."""

    kind: Measurable
    """`hook`, `mcp_server`, `summary` or `overhead`."""
    name: str
    """A hook's event, with the tool or the kind of start; a server's name; an overhead's version, model and mode."""
    tokens: int | None
    """None if the transcript does not tell it."""
    file: str | None
    """Where it is stored. None if there is no size."""
    remark: str
    """How the size was found, or why there is none. It may be empty."""
    command: str | None = None
    """Of a hook. It is never stored."""


class LearnedRow(NamedTuple):
    label: str
    size: str
    remark: str


class LearningReport(NamedTuple):
    summary: str
    sections: Mapping[str, Sequence[LearnedRow]]
    """By their titles."""


def measurement(reading: Reading, file: str, assumed: Assumptions, usual_launch: str) -> Measurement:
    """`usual_launch` is the key of the overhead that the project uses as it was opened."""
    remarks, is_known = [_BASES[reading.basis]], reading.tokens is not None
    if reading.tokens and reading.times > 1:
        remarks.append(f"the mean of {counted(reading.times, 'run' if reading.kind == 'hook' else 'compaction')}")
    if reading.kind == "mcp_server" and reading.name in assumed.mcp_tokens:
        remarks.append("your value in mcp_tokens wins")
    if reading.kind == "summary" and assumed.summary_tokens is not None:
        remarks.append("your value in summary_tokens wins")
    if reading.kind == "overhead" and is_known and reading.name != usual_launch:
        pairs = zip(("--client", "--model", "--mode"), reading.name.split(), usual_launch.split(), strict=False)
        remarks.append("used only with " + " ".join(f"{flag} {then}" for flag, then, now in pairs if then != now))
    remark = "; ".join(filter(None, remarks))
    stored_in = file if is_known else None
    return Measurement(reading.kind, reading.name, reading.tokens, stored_in, remark, reading.command or None)


def report(found: Sequence[Measurement], session: str, has_changed: bool, names: PathNames) -> LearningReport:
    places = sorted(dict.fromkeys(each.file for each in found), key=lambda file: file is None)
    sections = {
        f"In {names(file)}" if file else "Not measured": list(_rows([each for each in found if each.file == file]))
        for file in places
    }
    files = [names(each.file) for each in found if each.file]
    if not files:
        return LearningReport(f"Session {session[:8]} shows no size to store, so nothing was written.", sections)
    where = listed(list(dict.fromkeys(files)))
    outcome = f"and stored the numbers in {where}" if has_changed else f"as already stored in {where}"
    return LearningReport(f"Measured {counted(len(files), 'size')} in session {session[:8]}, {outcome}.", sections)


def _rows(found: Sequence[Measurement]) -> Iterator[LearnedRow]:
    """The largest come first. Many hooks that are silent, or unknown for one reason, share a row."""
    alike: dict[object, list[Measurement]] = {}
    for each in sorted(found, key=lambda each: -(each.tokens or 0)):
        alike.setdefault(each.remark if each.kind == "hook" and not each.tokens else each, []).append(each)
    for some in alike.values():
        tokens, remark = some[0].tokens, some[0].remark
        size = "unknown" if tokens is None else f"{tokens:,}"
        if len(some) > _MOST_ALIKE:
            label = counted(len(some), "hook" if tokens is None else "silent hook")
            yield LearnedRow(label, size, "; ".join(filter(None, (remark, "--json names each"))))
        else:
            yield from (LearnedRow(_label(each), size, remark) for each in some)


def _label(each: Measurement) -> str:
    if each.kind == "hook":
        return labels.with_command(f"{each.name} hook", each.command)
    return labels.OVERHEAD if each.kind == "overhead" else labels.KINDS[each.kind].title.format(name=each.name)
