"""Comparing the simulation of a case with a recording of it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from ctxsim import tokens
from ctxsim.engine.config import arguments
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.tables import clients
from ctxsim.engine.tables.platforms import LINUX
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Folder
from ctxsim.fs.memory import Memory
from ctxsim.live import case, recorder
from ctxsim.live.case import WrittenCase
from ctxsim.live.recorded_steps import RecordedStep, all_as_recorded, first_difference


@dataclass(frozen=True)
class Recordings:
    """Real clients, behind a cache. With it, a change to the engine is checked again without a client."""

    cache: Path | None = None

    def of(self, written: WrittenCase, version: str) -> list[RecordedStep]:
        if self.cache is None:
            return recorder.record(written, version)
        played = {key: value for key, value in written.items() if key not in ("about", "recorded")}
        path = self.cache / f"{version}-{hashlib.sha256(json.dumps(played).encode()).hexdigest()[:24]}.json"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(recorder.record(written, version)), encoding="ascii")
            partial.replace(path)
        steps: list[RecordedStep] = json.loads(path.read_bytes())
        return steps


def simulate(written: WrittenCase, version: str) -> list[RecordedStep]:
    given = case.parse(written)
    launch = Launch(
        client=clients.select(version)[0],
        mode=given.mode,
        counter=tokens.counter("estimate"),
        folder=given.cwd,
        home=case.HOME,
        managed_dir=LINUX.managed_dir,
        env=given.env,
        arguments=arguments.parse(given.args),
    )
    conversation = Conversation.start(launch, Memory({case.PROJECT: Folder(), **given.files}))
    for event in given.events:
        conversation = conversation.after(event)
    return all_as_recorded(conversation.history, any_order=given.any_order)


def difference(written: WrittenCase, version: str, recorded: list[RecordedStep]) -> str | None:
    """Return where the simulation first differs from `recorded`. Refusing the case counts as a difference."""
    try:
        return first_difference(recorded, simulate(written, version))
    except CtxsimError as error:
        return f"the simulation refuses it: {error}"
