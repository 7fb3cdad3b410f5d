"""The sizes that one real conversation shows, and whose they are."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ctxsim import paths
from ctxsim.api import replaying
from ctxsim.api.launch import measured
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.launch.options import StrPath
from ctxsim.api.learning import storing
from ctxsim.engine.config.measured import MeasuredSizes, overhead_key
from ctxsim.engine.context import Context
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.errors import CtxsimError
from ctxsim.fs import writer
from ctxsim.fs.disk import Disk
from ctxsim.report import learning
from ctxsim.report.learning import LearningReport, Measurement
from ctxsim.transcripts import records
from ctxsim.transcripts.logs import Progress
from ctxsim.transcripts.measuring import hook_sizes, start_sizes
from ctxsim.transcripts.measuring.readings import Basis, Reading
from ctxsim.transcripts.measuring.scan import LogScan
from ctxsim.transcripts.store import Transcript


class Measurements(Sequence[Measurement]):
    """The sizes of hooks, MCP servers, a summary and Claude Code's own share. `Project.measure()` returns them."""

    def __init__(self, inputs: Inputs, transcript: Transcript, readings: Sequence[Reading]) -> None:
        self._inputs, self._transcript = inputs, transcript
        is_shared, shared_file = _sharing_test(inputs, transcript), storing.project_file(inputs)
        self._shared = [reading for reading in readings if is_shared(reading)]
        self._own = [reading for reading in readings if not is_shared(reading)]
        own_file = None if inputs.given.project_only else measured.user_file(inputs.given)
        state = inputs.conversation.state
        usual = overhead_key(state.client.version, state.model.name, state.setup.launch.mode)
        self._all = tuple(
            learning.measurement(reading, file, inputs.launch.assumed, usual)
            for file, some in ((shared_file, self._shared), (own_file, self._own))
            for reading in some
            if file
        )

    def apply(self) -> tuple[str, ...]:
        """Store the numbers, and return the files that changed. `Project.refresh` then makes a project use them."""
        tree = self._inputs.tree
        if not isinstance(tree.base, Disk) or tree.revision or tree.edits:
            raise CtxsimError("Sizes can be stored only for a project as it is on disk.")
        changes = storing.changes(self._inputs.refreshed(), self._shared, self._own)
        writer.write(changes)
        return tuple(change.path for change in changes)

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    def __len__(self) -> int:
        return len(self._all)

    def __repr__(self) -> str:
        known = sum(each.tokens is not None for each in self._all)
        return f"<Measurements of session {self._transcript.session}: {known} known, {len(self) - known} unknown>"


def measure(inputs: Inputs, name: Transcript | StrPath | None, progress: Progress | None = None) -> Measurements:
    transcript = replaying.find(inputs, name)
    return Measurements(inputs, transcript, list(dict.fromkeys(_readings(inputs, transcript, progress))))


def report(result: Measurements, changed: Sequence[str]) -> LearningReport:
    return learning.report(result, result._transcript.session, bool(changed), result._inputs.names)


def document(result: Measurements, changed: Sequence[str]) -> Mapping[str, Any]:
    from ctxsim.formats.learning import learning_json

    return learning_json(result, changed, result._transcript.session, result._inputs.conversation.state.setup)


def _readings(inputs: Inputs, transcript: Transcript, progress: Progress | None) -> Iterator[Reading]:
    logged = replaying.player(inputs, transcript).setup.launch
    launch = replace(logged, assumed=inputs.launch.assumed._replace(measured=MeasuredSizes()))
    state = Conversation.start(launch, inputs.fs).state
    scan = LogScan(state.setup.counter)
    for record in records.read(transcript.path, Counter(), progress=progress):
        scan.take(record)
    yield from hook_sizes.readings(scan, state, os.stat(transcript.path).st_mtime_ns // 1_000_000)
    if sizes := scan.summaries:
        yield Reading("summary", "", Basis.LOGGED, round(sum(sizes) / len(sizes)), len(sizes))
    yield from start_sizes.readings(scan, state, partial(_logged_start, inputs, transcript))


def _logged_start(inputs: Inputs, transcript: Transcript, has_tool_search: bool | None) -> Context:
    if has_tool_search is not None:
        inputs = inputs.with_options({"env": {**inputs.given.env, "ENABLE_TOOL_SEARCH": str(has_tool_search).lower()}})
    return next(replaying.player(inputs, transcript).steps()).as_step().context


def _sharing_test(inputs: Inputs, transcript: Transcript) -> Callable[[Reading], bool]:
    """Return a test of whether a size is the project's: it is of something that every clone has."""
    in_clone = replaying.launched_as(inputs, transcript).with_options({"project_only": True, "args": ()})
    catalog = in_clone.conversation.state.process.catalog
    hooks = {(hook.event, hook.command) for hook in catalog.hooks if hook.scope != "local"}
    servers = {(server.name, server.path) for server in catalog.servers}

    def is_shared(reading: Reading) -> bool:
        if reading.kind == "hook":
            return (reading.name.partition(":")[0], reading.command) in hooks
        # What the first request leaves over may hold things of the user's too.
        is_exact = reading.basis is not Basis.LEFT_OVER and paths.is_within(reading.path or "", inputs.root)
        return reading.kind == "summary" or (is_exact and (reading.name, reading.path) in servers)

    return is_shared
