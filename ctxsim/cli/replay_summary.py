"""The terminal views of `replay --list` and `replay --all`."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ctxsim.analysis.names import PathNames
from ctxsim.api.replaying import FILES_MAY_DIFFER
from ctxsim.cli.figures import heading, row
from ctxsim.cli.output import Line, paragraph
from ctxsim.paths import native
from ctxsim.report.wording import counted
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.usage import Usage


def listing(found: Sequence[Transcript], names: PathNames) -> Iterator[Line]:
    yield [(f"{counted(len(found), 'transcript')}{', newest first' * (len(found) > 1)}", "bold")]
    for one in found:
        modified = f"{datetime.fromtimestamp(one.modified):%Y-%m-%d %H:%M}"
        folder = names(native.inner(one.folder))
        about = f"  {one.version or '?':<8}{one.size / 1e6:>7,.1f} MB{f'  {folder}' * (folder != '.')}"
        yield [(modified, "dim"), f"  {one.session}", (about, "dim")]


def usage(summed: Usage, names: PathNames) -> Iterator[Line]:
    files = summed.files
    yield [(f"{counted(summed.sessions, 'session')}, {counted(summed.calls, 'tool call')}", "bold")]
    for title, loaded in (("Loaded", True), ("Never loaded", False)):
        if chosen := [file for file in files if bool(file.loads) == loaded]:
            yield from heading(title, "sessions", "loads", "missed")
        for file in chosen:
            style = "yellow" if file.edits_without else ""
            yield from row(names(file.path), file.sessions, file.loads, file.edits_without, style=style)
    yield []
    yield from paragraph("`missed` counts the edits of files that it covers, made while it was absent.", "dim")
    if summed.differences:
        said = f"{counted(summed.differences, 'difference')} between the simulation and the logs"
        yield from paragraph(f"{said}; `ctxsim replay SESSION` shows a session's.", "dim")
    yield from paragraph(FILES_MAY_DIFFER, "dim")
