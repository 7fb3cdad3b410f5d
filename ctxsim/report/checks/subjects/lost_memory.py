"""The words for memory that Claude Code does not find."""

from ctxsim import paths
from ctxsim.analysis.checks.subjects.lost_memory import AgentMemoryAbove, MemoryOfFormerName, RelativeMemoryFolder
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, sized, tokens


def _former_name(fact: MemoryOfFormerName, names: PathNames) -> Advice:
    return Advice(
        f"Auto memory is kept under the project's path, and this project has none. {sized(fact.index_file, names)} "
        "belongs to a similar path that no longer exists.",
        f"If this project was moved or renamed from there, move the files of "
        f"{names(paths.parent(fact.index_file.path))} to {names(fact.own_folder)}.",
    )


def _relative_folder(fact: RelativeMemoryFolder, names: PathNames) -> Advice:
    effect = "" if fact.tokens is None else f", which loads its MEMORY.md ({tokens(fact.tokens)})"
    return Advice(
        f"`autoMemoryDirectory` must be absolute or start with `~/`, so Claude Code ignores the relative "
        f"{quoted(fact.written)} and uses {names(fact.used)}.",
        f"Write `{names.for_settings(fact.meant)}`{effect}. Since that path is your own, put it in "
        ".claude/settings.local.json.",
    )


def _agent_memory_above(fact: AgentMemoryAbove, names: PathNames) -> Advice:
    return Advice(
        f"An agent's memory is looked for in the launch folder only, so from here the agent {fact.agent} starts "
        f"without {sized(fact.index_file, names)}.",
        f"Launch Claude Code in {names.from_home(fact.launch_folder)}, "
        "or link to that memory from this folder's `.claude`.",
    )


SENTENCES: Sentences = {
    MemoryOfFormerName: _former_name,
    RelativeMemoryFolder: _relative_folder,
    AgentMemoryAbove: _agent_memory_above,
}
