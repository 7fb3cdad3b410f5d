"""Playing the same events on an installed Claude Code and on the simulation."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from ctxsim.engine import events
from ctxsim.engine.config.assumptions import Assumptions
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.context import Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.event_base import Event
from ctxsim.engine.tables import clients
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.live import playing, requests
from ctxsim.live.print_client import PRINT_MODE, TURN_SECONDS, ClientError, PrintClient, kill_group
from ctxsim.live.scripted_api import ScriptedApi
from ctxsim.live.verify import comparison, guard, isolation, reads
from ctxsim.live.verify.isolation import IsolatedLaunch
from ctxsim.live.verify.outcome import ComparedStep, Mismatch, VerifyOutcome

Progress = Callable[[int, int], None] | None
"""It is called with the number of steps that are done, and their total."""


def verify(
    launch: Launch,
    played: Sequence[Event],
    *,
    claude: str = "claude",
    keep_version: bool = False,
    timeout: float = TURN_SECONDS,
    progress: Progress = None,
) -> VerifyOutcome:
    """Without events, choose reads. Simulate the installed version, or with `keep_version` that of `launch`."""
    guard.check_use(launch, played)
    launch, disk = replace(launch, mode="print", assumed=Assumptions()), Disk()
    layers = guard.checked_layers(launch, disk)
    program = _program(claude, launch.env)
    with tempfile.TemporaryDirectory(prefix="ctxsim-") as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        scratch, port = Path(folder).resolve(), listener.getsockname()[1]
        installed = _version(program, isolation.environment(launch, scratch, port), scratch, timeout)
        if not keep_version:
            client, remark = clients.select(installed)
            launch = replace(launch, client=client, remark=remark)
            layers = guard.checked_layers(launch, disk)  # where the settings are depends on the version
        usual = Conversation.start(launch, disk)
        isolated = isolation.isolate(usual.state.world, layers, scratch, port)
        # All of the simulation comes first, since Claude Code may write into the copy.
        # The scripted API reports few tokens, so Claude Code does not compact by itself.
        assumed = isolated.launch.assumed._replace(auto_compact=False)
        simulated = Conversation.start(replace(isolated.launch, assumed=assumed), Disk())
        played, unreached = (played, []) if played else reads.covering(simulated)
        for event in played:
            simulated = simulated.after(event)
        steps = tuple(_compare_steps(program, isolated, list(simulated.history), listener, timeout, progress))
    covered = {isolated.original(path) for step in simulated.history for path in step.context.paths}
    covered.update(path for step in steps for path in step.files)
    expected = (*(item.path or "" for item in usual.latest.context.instructions), *map(isolated.original, unreached))
    unchecked = tuple(path for path in dict.fromkeys(expected) if path not in covered)
    return VerifyOutcome(program, installed, simulated.state.setup, steps, unchecked)


def _compare_steps(
    program: str,
    isolated: IsolatedLaunch,
    steps: Sequence[Step],
    listener: socket.socket,
    timeout: float,
    progress: Progress,
) -> Iterator[ComparedStep]:
    api, launch = ScriptedApi(), isolated.launch
    earlier: list[Mismatch] = []
    tied = False
    with ExitStack() as running:
        running.enter_context(api.serving(listener))
        env = {**launch.env, "PWD": launch.folder}
        client = PrintClient([program, *PRINT_MODE, *isolated.words], env, cwd=launch.folder, timeout=timeout)
        running.callback(client.kill)
        for number, step in enumerate(steps):
            if progress:
                progress(number, len(steps))
            texts = [(item.text or "").strip() for item in step.context.instructions]
            sent = requests.read(playing.play(client, api, step.event or playing.START), whole=texts)
            api.main.requests.clear()
            is_certain = all(decision.certain for decision in step.decisions)
            tied = not isinstance(step.event, events.Clear) and (tied or not is_certain)
            found = comparison.mismatches(step, sent, only_startup=tied)
            new = tuple(each._replace(path=isolated.original(each.path)) for each in found if each not in earlier)
            earlier = found
            yield ComparedStep(step.event, tuple(isolated.original(file.path) for file in sent.files), new, not tied)


def _program(claude: str, env: Mapping[str, str]) -> str:
    if found := shutil.which(os.path.expanduser(claude), path=env.get("PATH")):
        return os.path.abspath(found)
    where = "is not a program that can be run" if os.sep in claude else "is not on PATH"
    raise CtxsimError(f"{claude} {where}; name the installed Claude Code with --claude PATH.")


def _version(program: str, env: Mapping[str, str], scratch: Path, timeout: float) -> str:
    silent = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            [program, "--version"],
            env=env,
            cwd=scratch,
            stdin=silent,
            stdout=subprocess.PIPE,
            stderr=silent,
            start_new_session=True,
        )
    except OSError as error:
        raise CtxsimError(f"{program} cannot be run: {str(error.strerror).lower()}.") from None
    with process:
        try:
            answer = process.communicate(timeout=timeout)[0]
        except subprocess.TimeoutExpired:
            raise ClientError(f"{program} did not tell its version in {timeout:g} seconds, and was stopped.") from None
        finally:
            kill_group(process)
    if found := re.search(rb"^([0-9]+\.[0-9]+\.[0-9]+)\S* \(Claude Code\)", answer, re.M):
        return found[1].decode()
    raise CtxsimError(f"{program} is not Claude Code: `--version` does not name it.")
