"""Memory that exists, while Claude Code looks for it in another place."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch, SizedFile
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.instructions import memory

_INDEX = "MEMORY.md"


class MemoryOfFormerName(NamedTuple):
    index_file: SizedFile
    own_folder: str


class RelativeMemoryFolder(NamedTuple):
    written: str
    meant: str
    used: str
    tokens: int | None
    """What would load from `meant`. None if nothing would."""


class AgentMemoryAbove(NamedTuple):
    agent: str
    index_file: SizedFile
    launch_folder: str


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    yield from _relative_folder(checked)
    yield from _former_names(checked)
    yield from _of_agents(checked)


def _relative_folder(checked: CheckedLaunch) -> Iterator[Mistake]:
    setup, launch = checked.setup, checked.launch
    setting, used = setup.settings.highest("autoMemoryDirectory"), memory.folder(setup)
    if not (setting and setting.value and isinstance(setting.value, str) and paths.is_absolute(setting.layer.path)):
        return
    meant = setup.locate(setting.value)
    if meant == used or setting.value.startswith("~"):
        return
    given = {
        **launch.arguments.given,
        "--settings": [json.dumps({"autoMemoryDirectory": launch.syntax.spelled(meant)})],
    }
    after = checked.relaunched(replace(launch, arguments=launch.arguments._replace(given=given)))
    tokens = next((item.tokens for item in after.start if item.scope == "auto_memory"), None)
    yield Mistake(
        "memory-not-found",
        checked.real(setting.layer.path),
        setting.place.line or 1,
        RelativeMemoryFolder(setting.value, meant, used, tokens),
        tokens,
        explains=(paths.child(used, _INDEX), *(paths.child(meant, name) for name in checked.fs.names(meant))),
    )


def _former_names(checked: CheckedLaunch) -> Iterator[Mistake]:
    """Find the memory of a folder that is gone, and that had this project's name or its parent folder."""
    setup, fs, own = checked.setup, checked.fs, memory.folder(checked.setup)
    projects, root = paths.child(setup.config_dir, "projects"), setup.project_root
    name = memory.project_name(checked.launch.syntax.spelled(root))
    if own != paths.join(projects, name, "memory") or memory.switched_off(setup) or fs.stat(paths.child(own, _INDEX)):
        return
    parent = name[: len(name) - len(paths.name(root))]
    for other in fs.names(projects):
        index = paths.join(projects, other, "memory", _INDEX)
        is_moved, is_renamed = other.endswith(f"-{name[len(parent) :]}"), other.startswith(parent)
        if (
            (is_moved or is_renamed)
            and "-worktrees-" not in other
            and checked.source(index)
            and _is_gone(checked, other)
        ):
            evidence = MemoryOfFormerName(checked.sized(index), own)
            topics = (paths.child(paths.parent(index), topic) for topic in fs.names(paths.parent(index)))
            explains = (paths.child(own, _INDEX), *topics)
            tokens = evidence.index_file.tokens
            yield Mistake("memory-not-found", index, 1, evidence, tokens, lowered="note", cause=own, explains=explains)


def _is_gone(checked: CheckedLaunch, name: str) -> bool:
    """The name keeps only a path's letters and digits, so each folder that it may stand for is tried."""
    fs, syntax, root = checked.fs, checked.launch.syntax, checked.setup.project_root
    starts = {above: memory.project_name(syntax.spelled(above)).rstrip("-") for above in paths.lineage(root)}
    folders = [paths.ROOT, *(above for above, start in starts.items() if name.startswith(f"{start}-"))]
    if name in starts.values():
        return False
    while folders:
        below = (paths.child(folder, entry) for folder in folders for entry in fs.names(folder))
        named = {path: memory.project_name(syntax.spelled(path)) for path in below}
        folders = [path for path, start in named.items() if f"{name}-".startswith(f"{start}-") and fs.is_folder(path)]
        if any(named[path] == name for path in folders):
            return False
    return len(name) <= memory.NAME_LIMIT


def _of_agents(checked: CheckedLaunch) -> Iterator[Mistake]:
    from ctxsim.engine.agents.agents import memory_path

    state, cwd = checked.conversation.state, checked.setup.cwd
    above = [folder for folder in paths.lineage(cwd)[-2::-1] if paths.is_within(folder, checked.root)]
    for agent in checked.catalog.agents:
        wanted = memory_path(state, agent)
        if not wanted or agent.memory == "user" or checked.fs.stat(wanted):
            continue
        places = ((folder, paths.join(folder, paths.relative(wanted, cwd))) for folder in above)
        for folder, index in [(folder, index) for folder, index in places if checked.source(index)][:1]:
            evidence = AgentMemoryAbove(agent.name, checked.sized(index), folder)
            yield Mistake("memory-not-found", index, 1, evidence, evidence.index_file.tokens, explains=(wanted,))
