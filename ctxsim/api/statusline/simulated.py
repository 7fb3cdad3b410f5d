"""What the status line needs from the engine: the threshold, and the startup files where they are not logged."""

import os
from dataclasses import replace
from typing import Any, NamedTuple

from ctxsim import paths
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.launch.options import Options
from ctxsim.api.launch.tree import Tree
from ctxsim.engine.config.limits import window_limits
from ctxsim.engine.config.setup import configure
from ctxsim.engine.decisions import Decision
from ctxsim.engine.tables.models import LARGE_SUFFIX, LARGE_WINDOW
from ctxsim.fs.disk import Disk
from ctxsim.paths import native
from ctxsim.report.running.next_compaction import NextCompaction


class _WatchedVariables(dict[str, str]):
    """Notes which variables the engine asks for."""

    def __init__(self) -> None:
        super().__init__(os.environ)
        self.asked = {"HOME", "USERPROFILE"}

    def get(self, name: str, default: Any = None, /) -> Any:
        self.asked.add(name)
        return super().get(name, default)


def inputs_of(folder: str, version: str | None, model: str | None, given: Options) -> Inputs:
    """The options that the user gave come before what Claude Code says."""
    defaults: Options = {"home": "~", "managed_dir": native.managed_dir(), "env": dict(os.environ)}
    reported: Options = {"client": version, "model": model}
    return Inputs(Tree(Disk()), native.absolute(folder), defaults | reported | given)


class Threshold(NamedTuple):
    compaction: NextCompaction
    is_model_known: bool
    files: list[str]
    """With `variables`, all that it depends on."""
    variables: list[str]


def threshold(inputs: Inputs, window: int | None) -> Threshold:
    """`window` is the one that Claude Code reports."""
    variables, decisions = _WatchedVariables(), list[Decision]()
    setup = configure(replace(inputs.given, env=variables), inputs.fs, decisions)
    if window == LARGE_WINDOW != setup.model.window:
        setup = replace(setup, launch=replace(setup.launch, model=setup.model.name + LARGE_SUFFIX))
    limits = window_limits(setup, setup.model._replace(window=window or setup.model.window))
    files = {decision.path for decision in decisions} | {layer.path for layer in setup.settings.layers}
    files.add(paths.child(setup.launch.managed_dir, "managed-settings.d"))
    found = NextCompaction(limits.compaction_point, limits.window, limits.compacts_on_refusal)
    return Threshold(found, setup.model.known_as is not None, sorted(map(native.outer, files)), sorted(variables.asked))


def startup_files(inputs: Inputs) -> list[str]:
    items = inputs.conversation.state.conversation.front
    return [native.outer(item.path) for item in items if item.kind == "instructions" and item.path]
