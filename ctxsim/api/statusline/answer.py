"""The status line, from the JSON that Claude Code gives, its transcript and its settings."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ctxsim.api.statusline.cache import CacheFile, fingerprint
from ctxsim.errors import CtxsimError
from ctxsim.report.running import statusline as words
from ctxsim.report.running.next_compaction import NextCompaction
from ctxsim.report.running.statusline import LoadedFiles
from ctxsim.transcripts import records
from ctxsim.transcripts.billing import usage
from ctxsim.transcripts.glance.tally import Tally
from ctxsim.transcripts.records import LOGS_EVERYTHING, LOGS_LAZY_FILES, Record, text

if TYPE_CHECKING:
    from ctxsim.api.launch.inputs import Inputs
    from ctxsim.api.launch.options import Options

TypedOptions = Callable[[], tuple[str, "Options"]]
"""Returns the value of -C and the other options. It imports much, so it is called only when the engine is needed."""


def status_line(given: bytes, arguments: Sequence[str], options: TypedOptions, width: int | None) -> str:
    """`arguments` are the words that `options` stands for."""
    session = records.parsed(given)
    if session is None:
        raise CtxsimError(words.NO_INPUT)
    path = text(session, "transcript_path")
    stored, gap, notes = CacheFile("log", (path, arguments)), None, list[str]()
    tally = Tally(stored.read())
    try:
        if tally.catch_up(os.path.expanduser(path)):
            notes.append(words.REPLACED)
    except (OSError, ValueError) as error:
        tally, gap = Tally(), words.NO_LOG if isinstance(error, FileNotFoundError) else words.UNREADABLE_LOG
        stored.remove()
    if tally.has_half_line:
        notes.append(words.HALF_LINE)
    running = _Running(session, tally, arguments, options)
    files = gap or running.files()
    if gap is None:
        stored.write(vars(tally))
    # Claude Code's own figure comes first, since its transcript may be written a little later.
    reported = usage.of_reply({"message": {"usage": running.context.get("current_usage")}})
    billed = reported.input if reported else tally.billed
    tokens = words.in_context(billed, lacks_usage=not reported and tally.lacks_usage)
    return words.line((tokens, running.next_compaction(billed)), files, notes, width)


class _Running:
    """The running Claude Code, as its input describes it. The transcript fills in what the input lacks."""

    def __init__(self, session: Record, tally: Tally, arguments: Sequence[str], options: TypedOptions) -> None:
        self._tally, self._arguments, self._options = tally, arguments, options
        context = session.get("context_window")
        self.context: Record = context if isinstance(context, dict) else {}
        window = self.context.get("context_window_size")
        self._window = window if type(window) is int and 0 < window < 10**12 else None
        self._model = text(session.get("model"), "id") or tally.model or None
        version = re.match(r"[0-9]{1,9}(\.[0-9]{1,9}){2}", text(session, "version") or tally.version)
        self._version = version[0] if version else None
        self._folder = text(session.get("workspace"), "project_dir") or text(session, "cwd") or os.getcwd()

    def next_compaction(self, billed: int | None) -> str:
        key = (self._folder, os.getcwd(), self._version, self._model, self._window, self._arguments)
        stored = CacheFile("threshold", key)
        known = stored.read()
        if not known or known["fingerprint"] != fingerprint(known["files"], known["variables"]):
            from ctxsim.api.statusline import simulated

            typed = self._options()
            try:
                found = simulated.threshold(self._inputs(*typed), self._window)
            except CtxsimError as error:
                return words.no_compaction(error)
            known = found._asdict() | {"fingerprint": fingerprint(found.files, found.variables)}
            stored.write(known)
        compaction = NextCompaction(*known["compaction"])
        return words.next_compaction(compaction, billed, is_model_known=known["is_model_known"])

    def files(self) -> LoadedFiles:
        tally, startup, gone = self._tally, self._tally.startup, self._tally.gone
        version = tuple(map(int, (self._version or "0").split(".")))
        if tally.awaits_startup and version >= LOGS_EVERYTHING and tally.has_reply:
            startup, gone = [], [*gone, *(startup or ())]  # Where there are none, nothing is logged.
        elif startup is None:
            startup = self._inferred_startup_files()
        loaded = {*(startup or ()), *tally.lazy}
        is_complete = version >= LOGS_LAZY_FILES
        dropped = [self._short(path) for path in gone if path not in loaded]
        is_unknown = tally.has_compacted and not (is_complete or dropped)
        return LoadedFiles(len(loaded), startup is None or not is_complete, None if is_unknown else dropped)

    def _inferred_startup_files(self) -> list[str] | None:
        if self._tally.inferred is None:
            from ctxsim.api.statusline import simulated

            with suppress(CtxsimError):
                self._tally.inferred = simulated.startup_files(self._inputs(*self._options()))
        return self._tally.inferred

    def _inputs(self, folder: str, options: "Options") -> "Inputs":
        from ctxsim.api.statusline import simulated

        is_reported = folder == "." and os.path.isdir(self._folder)
        return simulated.inputs_of(self._folder if is_reported else folder, self._version, self._model, options)

    def _short(self, path: str) -> str:
        for folder, name in ((self._folder, ""), (os.path.expanduser("~"), f"~{os.sep}")):
            prefix = os.path.normcase(os.path.join(folder, ""))
            if os.path.normcase(path).startswith(prefix):
                return name + path[len(prefix) :]
        return path
