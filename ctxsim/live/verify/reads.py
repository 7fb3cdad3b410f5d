"""Choosing few reads that between them try every lazy file and rule of a repository."""

from collections.abc import Iterable

from ctxsim import paths
from ctxsim.analysis.map.survey import survey
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.events import Read

_NESTED_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def covering(conversation: Conversation) -> tuple[list[Read], list[str]]:
    """Return the reads, and the rules that no file of the repository loads."""
    state, surveyed = conversation.state, survey(conversation)

    def simplest(files: Iterable[str]) -> str | None:
        """Return a small text file that is not itself instructions, if there is one."""

        def rank(path: str) -> tuple[bool, bool, int]:
            entry = state.fs.stat(path)
            is_instructions = path in surveyed.lazy_files or paths.name(path) in _NESTED_NAMES or "/.claude/" in path
            return (
                is_instructions,
                paths.extension(path) not in state.client.text_extensions,
                entry.size if entry else 0,
            )

        return min(filter(state.fs.is_file, filter(state.setup.is_working, files)), key=rank, default=None)

    # A read that should load nothing comes first, while Claude Code could still prove that wrong.
    chosen = [simplest(group.files) for group in surveyed.groups if not group.loads]
    covered: set[str] = set()
    for group in sorted(surveyed.groups, key=lambda group: (-len(group.loads), group.files[0])):
        if not covered.issuperset(group.loads) and (path := simplest(group.files)):
            chosen.append(path)
            covered.update(group.loads)
    # The same goes for nested files that the simulation says never load.
    for nested in surveyed.files:
        folder = paths.parent(nested).removesuffix("/.claude")
        if paths.name(nested) in _NESTED_NAMES and not any(path and paths.is_within(path, folder) for path in chosen):
            chosen.append(simplest(path for path in surveyed.files if paths.is_within(path, folder)))
    reads = [Read(path) for path in dict.fromkeys(chosen) if path]
    return reads, [path for path in surveyed.lazy_files if path not in covered]
