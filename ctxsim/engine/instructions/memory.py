"""Auto memory: where its folder is, whether it is on, and how much of MEMORY.md loads."""

import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Place, Reason, Switch
from ctxsim.engine.details import Because, Cause, OtherFile
from ctxsim.engine.instructions import sources
from ctxsim.engine.instructions.loader import Loader
from ctxsim.engine.items import Item
from ctxsim.engine.state.state import State
from ctxsim.text.cutoff import Loss, cut, loss

NAME_LIMIT = 200


def folder(setup: Setup) -> str:
    chosen, syntax = setup.memory_directory, setup.launch.local_syntax
    if isinstance(chosen, str) and syntax.is_absolute(chosen):
        return setup.resolve(chosen)
    if isinstance(chosen, str) and syntax.normalized(chosen).startswith("~/"):
        located = setup.locate(syntax.normalized(chosen))
        if not paths.is_within(setup.launch.home, located):
            return located
    name = given_name(setup) or project_name(setup.launch.syntax.native(setup.project_root))
    return paths.join(setup.config_dir, "projects", name, "memory")


def given_name(setup: Setup) -> str | None:
    """Return the name that the user has chosen for the project's folder, for auto memory and transcripts."""
    name = setup.launch.variable("CLAUDE_CODE_PROJECT_DIR_NAME")  # not from settings (project-name-in-settings)
    return name if setup.variable("CLAUDE_CONFIG_DIR") and re.fullmatch(r"[A-Za-z0-9_-]+", name) else None


def index_path(setup: Setup) -> str:
    return paths.child(folder(setup), "MEMORY.md")


def project_name(root: str) -> str:
    """The name of a project's folder under `~/.claude/projects` (memory-folder-name, memory-folder-long).

    `root` is spelled as its platform does.
    """
    units = memoryview(root.encode("utf-16", "surrogatepass")).cast("H")[1:]
    name = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(name) <= NAME_LIMIT:
        return name
    hashed = 0
    for unit in units:
        hashed = (hashed * 31 + unit) % 2**32
    number, digits = min(hashed, 2**32 - hashed), ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:NAME_LIMIT]}-{digits or 0}"


def switched_off(setup: Setup) -> Switch | None:
    return setup.scope_off("auto_memory") or setup.memory_off


def write_missing_index(state: State) -> None:
    """Some versions make an index of the topic files. It is written to the simulated disk only."""
    path = index_path(state.setup)
    if not state.client.generates_memory_index or switched_off(state.setup) or state.fs.lstat(path):
        return
    if not state.fs.is_folder(paths.parent(path)):
        return
    from ctxsim.engine.instructions import memory_index

    if text := memory_index.generate(state.world, paths.parent(path)):
        state.put(path, text.encode(errors="replace"))
        state.note("MEMORY.md is missing, so Claude Code writes one from the topic files beside it.")


def cut_by(limit: str | None) -> Because | None:
    return Because(Cause(limit)) if limit else None


def loss_at_cut(state: State) -> Loss | None:
    source = sources.read(state.world, index_path(state.setup))
    return None if isinstance(source, Reason) else loss(source.document.text, state.client.memory_cutoff)


def load(state: State, loader: Loader, reason: Reason) -> Iterator[Item]:
    world, path = state.world, index_path(state.setup)
    if off := switched_off(state.setup):
        state.decide(off.skips(path))
    elif path in loader.seen:
        state.decide(Decision(path, Reason.DUPLICATE, OtherFile(loader.seen[path])))
    elif isinstance(source := sources.read(world, path), Reason):
        state.decide(Decision(path, source))
    else:
        document, wrapping = source.document, world.client.wrapping
        kept = cut(document.text, world.client.memory_cutoff)
        first_lost = document.source_lines[min(kept.kept_lines, len(document.source_lines) - 1)]
        decision = Decision(path, reason, cut_by(kept.by), (Place(path, first_lost),) if kept.by else ())
        around = wrapping.startup_file["auto_memory"] + wrapping.memory_line * kept.kept_lines
        yield state.admit(
            decision,
            "instructions",
            kept.text,
            wrapping=around + (wrapping.memory_warning[kept.by] if kept.by else 0),
            scope="auto_memory",
            cut=kept.by is not None,
        )
