"""Recording what a real client puts in context for a case. Claude Code is a black box in a sandbox."""

import json
import shutil
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from pathlib import Path

from ctxsim import paths
from ctxsim.engine import events
from ctxsim.engine.event_base import Event
from ctxsim.errors import CtxsimError
from ctxsim.live import builds, case, playing, requests, sandbox, scripted_api, terminal_client, wine
from ctxsim.live.case import Case, WrittenCase
from ctxsim.live.print_client import PRINT_MODE, PrintClient, RunningClient
from ctxsim.live.recorded_steps import RecordedStep, by_path
from ctxsim.live.sandbox import Sandbox
from ctxsim.live.scripted_api import ScriptedApi

ALLOWED_TOOLS = "Read,Edit,Write,NotebookEdit,Bash,Grep,Glob,Agent,Task,Skill"
_PERMISSIONS = ("--permission-mode", "acceptEdits", "--allowedTools", ALLOWED_TOOLS)
_CLOCK_TICK = 0.02
"""Seconds after which a file's new modification time differs from every earlier one."""


def record(written: WrittenCase, version: str, *, keep: Path | None = None) -> list[RecordedStep]:
    """Return one step for the start and one for each event. Several threads may record at once.

    The build of `version` is installed if need be. `keep` is a new folder for the raw requests and the sandbox's files.
    """
    parsed = case.parse(written)
    binary = prepared(parsed, version)
    with sandbox.laid_out(parsed.files) as machine, ExitStack() as running:
        recording = _Recording(parsed, binary, machine, running)
        try:
            steps = list(recording.steps((playing.START, *parsed.events)))
            if keep:
                recording.client.quit()
            return steps
        finally:
            running.close()
            if keep:
                shutil.copytree(machine.root, keep, symlinks=True)
                sent = {"main": recording.api.main.requests, "subagent": recording.api.subagent.requests}
                (keep / "requests.json").write_text(json.dumps(sent, indent=1), encoding="utf-8")


def prepared(parsed: Case, version: str) -> Path:
    """Install what a case needs to be recorded, and return the build of `version` for its platform."""
    if not parsed.is_for_windows:
        return builds.binary(version)
    wine.prepare(parsed)
    return builds.binary(version, for_windows=True)


def first_request(written: WrittenCase, version: str) -> requests.Request:
    """Return all that Claude Code sends with its first prompt. The case's events are not played."""
    with launched(written, version) as (client, api):
        return playing.play(client, api, playing.START)


@contextmanager
def launched(written: WrittenCase, version: str) -> Iterator[tuple[RunningClient, ScriptedApi]]:
    """Run a client among the case's files. It has had no prompt yet."""
    parsed = case.parse(written)
    binary = prepared(parsed, version)
    with sandbox.laid_out(parsed.files) as machine, launched_in(machine, written, binary) as running:
        yield running


@contextmanager
def launched_in(machine: Sandbox, written: WrittenCase, binary: Path) -> Iterator[tuple[RunningClient, ScriptedApi]]:
    """Run a client in a sandbox that has the case's files, for a caller who looks at what it writes there."""
    with ExitStack() as running:
        recording = _Recording(case.parse(written), binary, machine, running)
        yield recording.client, recording.api


class _Recording:
    def __init__(self, parsed: Case, binary: Path, machine: Sandbox, running: ExitStack) -> None:
        self.case, self.binary, self.machine, self.running = parsed, binary, machine, running
        self.api = ScriptedApi()
        if parsed.mode == "terminal":
            path = paths.join(parsed.cwd, parsed.env.get("CLAUDE_CONFIG_DIR", case.HOME), ".claude.json")
            state = parsed.files.get(path)
            machine.put(
                path, terminal_client.onboarded(state.decode(errors="replace") if isinstance(state, bytes) else None)
            )
        self.client = self._launch()

    def steps(self, played: Sequence[Event]) -> Iterator[RecordedStep]:
        """An `auto-compact` after a tool call is played as the API's refusal of the request that follows the call."""
        for event, following in zip_longest(played, played[1:]):
            if not isinstance(event, events.AutoCompact):
                is_refused = isinstance(following, events.AutoCompact)
                if is_refused and not isinstance(event, events.ToolCall):
                    raise CtxsimError(f"auto-compact can be recorded only after a tool call, not after {event}.")
                step = self.step(event, then_refuse=is_refused)
                yield by_path(step) if self.case.any_order else step

    def step(self, event: Event, *, then_refuse: bool = False) -> RecordedStep:
        turn: Event = playing.GO_ON
        match event:
            case events.Change(path, text):
                time.sleep(_CLOCK_TICK)
                self.machine.put(path, text.encode(errors="replace") if isinstance(text, str) else text)
            case events.Touch(path):
                time.sleep(_CLOCK_TICK)
                self.machine.touch(path)
            case events.Resume():
                self.client.quit()
                self.running.close()
                self.client = self._launch("--continue")
            case _:
                turn = event.with_paths(wine.to_client) if self.case.is_for_windows else event
        step = self._recorded(playing.play(self.client, self.api, turn, then_refuse=then_refuse))
        if isinstance(event, events.Subagent):
            step["subagent"] = list(map(self._recorded, self.api.subagent.requests))
        return step

    def _recorded(self, request: requests.Request) -> RecordedStep:
        step = requests.read(request).recorded()
        return wine.from_client(step) if self.case.is_for_windows else step

    def _launch(self, *extra: str) -> RunningClient:
        env = {**self.case.env, **scripted_api.variables(sandbox.API_PORT)}
        if self.case.is_for_windows:
            command, of_wine = wine.launch(self.machine, self.case, self.binary)
            env |= of_wine
        else:
            command = self.machine.command(self.case.cwd, {sandbox.CLIENT: str(self.binary)}, network=True)
            command, env = [*command, sandbox.CLIENT], sandbox.ENVIRONMENT | env
        in_print_mode = self.case.mode == "print"
        command += [*(PRINT_MODE if in_print_mode else ()), *_PERMISSIONS, *self.case.args, *extra]
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                command, channel = sandbox.with_listener(command, theirs), [theirs.fileno()]
                client: RunningClient = (
                    PrintClient(command, env, pass_fds=channel)
                    if in_print_mode
                    else terminal_client.TerminalClient(command, env, self.api.finished, pass_fds=channel)
                )
            self.running.callback(client.kill)
            self.running.enter_context(self.api.serving(sandbox.received_listener(ours)))
        return client
