"""Recording what a real client puts in context for a case. The client is a black box in a sandbox."""

import json
import shutil
import socket
import time
from contextlib import ExitStack
from pathlib import Path

from ctxsim import paths
from ctxsim.engine import events
from ctxsim.engine.events import Event
from ctxsim.live import builds, case, requests, sandbox, scripted_api, terminal, turns
from ctxsim.live.case import Case, Written
from ctxsim.live.process import PRINT_MODE, Client, PrintClient
from ctxsim.live.sandbox import Sandbox
from ctxsim.live.scripted_api import ScriptedApi
from ctxsim.live.steps import Recorded

_TOOLS = "Read,Edit,Write,NotebookEdit,Bash,Grep,Glob,Agent,Task,Skill"
_PERMISSIONS = ("--permission-mode", "acceptEdits", "--allowedTools", _TOOLS)
_CLOCK_TICK = 0.02
"""Seconds after which a file's new modification time differs from every earlier one."""


def record(written: Written, version: str, *, keep: Path | None = None) -> list[Recorded]:
    """One step for the start and one for each event. Several threads may record at once.

    The build of `version` is installed if need be. `keep` is a new folder for the raw requests and the sandbox's files.
    """
    parsed, binary = case.parse(written), builds.binary(version)
    with sandbox.laid_out(parsed.files) as machine, ExitStack() as running:
        recording = _Recording(parsed, binary, machine, running)
        try:
            steps = [recording.step(event) for event in (turns.START, *parsed.events)]
            if keep:
                recording.client.quit()
            return steps
        finally:
            running.close()
            if keep:
                shutil.copytree(machine.root, keep, symlinks=True)
                sent = {"main": recording.api.main.requests, "subagent": recording.api.subagent.requests}
                (keep / "requests.json").write_text(json.dumps(sent, indent=1), encoding="utf-8")


def first_request(written: Written, version: str) -> requests.Request:
    """All that the client sends with its first prompt. The case's events are not played."""
    parsed, binary = case.parse(written), builds.binary(version)
    with sandbox.laid_out(parsed.files) as machine, ExitStack() as running:
        recording = _Recording(parsed, binary, machine, running)
        return turns.take(recording.client, recording.api, turns.START)


class _Recording:
    def __init__(self, parsed: Case, binary: Path, machine: Sandbox, running: ExitStack) -> None:
        self.case, self.binary, self.machine, self.running = parsed, binary, machine, running
        self.api = ScriptedApi()
        if parsed.mode == "terminal":
            path = paths.join(parsed.cwd, parsed.env.get("CLAUDE_CONFIG_DIR", case.HOME), ".claude.json")
            state = parsed.files.get(path)
            machine.put(path, terminal.onboarded(state.decode(errors="replace") if isinstance(state, bytes) else None))
        self.client = self._launch()

    def step(self, event: Event) -> Recorded:
        turn: Event = turns.GO_ON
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
                turn = event
        step = requests.read(turns.take(self.client, self.api, turn)).recorded()
        if isinstance(event, events.Subagent):
            step["subagent"] = [requests.read(request).recorded() for request in self.api.subagent.requests]
        return step

    def _launch(self, *extra: str) -> Client:
        env = {**sandbox.ENVIRONMENT, **self.case.env, **scripted_api.variables(sandbox.API_PORT)}
        command = self.machine.command(self.case.cwd, {sandbox.CLIENT: str(self.binary)}, network=True)
        in_print_mode = self.case.mode == "print"
        command += [sandbox.CLIENT, *(PRINT_MODE if in_print_mode else ()), *_PERMISSIONS, *self.case.args, *extra]
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                command, channel = sandbox.with_listener(command, theirs), [theirs.fileno()]
                client: Client = (
                    PrintClient(command, env, pass_fds=channel)
                    if in_print_mode
                    else terminal.TerminalClient(command, env, self.api.finished, pass_fds=channel)
                )
            self.running.callback(client.kill)
            self.running.enter_context(self.api.serving(sandbox.received_listener(ours)))
        return client
