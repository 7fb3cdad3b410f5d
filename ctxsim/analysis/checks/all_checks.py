"""The list of all checks. Most subjects are imported only if the set-up has something for them to look at."""

from collections.abc import Callable, Iterator

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.file_index import as_looked_for
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.analysis.checks.subjects import budgets, files, imports, launches, patterns, repeats, rules, texts
from ctxsim.engine.decisions import Reason
from ctxsim.engine.tables.platforms import LINUX, PLATFORMS

Check = Callable[[CheckedLaunch], Iterator[Mistake]]
_SIGNS_OF_A_REFERENCE = ("/", "`", "](", "]: ", "npm ", "yarn ", "bun run ")
_OF_OTHER_TOOLS = (".cursor/rules", ".cursorrules", ".github/instructions", ".github/copilot-instructions.md")


def _settings(checked: CheckedLaunch) -> Iterator[Mistake]:
    if checked.setup.settings.layers or checked.settings_files or checked.decided(Reason.INVALID):
        from ctxsim.analysis.checks.subjects import settings

        yield from settings.check(checked)


def _memory(checked: CheckedLaunch) -> Iterator[Mistake]:
    if checked.memory_folders:
        from ctxsim.analysis.checks.subjects import memory

        yield from memory.check(checked)


def _lost_memory(checked: CheckedLaunch) -> Iterator[Mistake]:
    setup = checked.setup
    has_memory = any(item.scope == "auto_memory" for item in checked.start)
    may_lie_elsewhere = not has_memory and checked.fs.is_folder(paths.child(setup.config_dir, "projects"))
    if may_lie_elsewhere or setup.memory_directory or any(agent.memory for agent in checked.catalog.agents):
        from ctxsim.analysis.checks.subjects import lost_memory

        yield from lost_memory.check(checked)


def _surroundings(checked: CheckedLaunch) -> Iterator[Mistake]:
    setup = checked.setup
    has_other_folders = any(setup.settings.strings("permissions", "additionalDirectories"))
    if setup.project_root != setup.root or setup.variable("CLAUDE_CONFIG_DIR") or has_other_folders:
        from ctxsim.analysis.checks.subjects import surroundings

        yield from surroundings.check(checked)


def _other_tools(checked: CheckedLaunch) -> Iterator[Mistake]:
    tops = (checked.root, checked.setup.cwd)
    is_wanted = checked.only is None or "/.cursor" in checked.only or "/.github/" in checked.only
    if is_wanted and any(checked.fs.lstat(paths.join(top, place)) for top in tops for place in _OF_OTHER_TOOLS):
        from ctxsim.analysis.checks.subjects import other_tools

        yield from other_tools.check(checked)


def _definitions(checked: CheckedLaunch) -> Iterator[Mistake]:
    if checked.catalog.skills or checked.decided(Reason.NOT_A_SKILL, Reason.MALFORMED):
        from ctxsim.analysis.checks.subjects import definitions

        yield from definitions.check(checked)


def _hooks(checked: CheckedLaunch) -> Iterator[Mistake]:
    if checked.catalog.hooks:
        from ctxsim.analysis.checks.subjects import hooks

        yield from hooks.check(checked)


def _references(checked: CheckedLaunch) -> Iterator[Mistake]:
    if any(sign in file.text for file in checked.wanted for sign in _SIGNS_OF_A_REFERENCE):
        from ctxsim.analysis.checks.subjects import references

        yield from references.check(checked)


def _platforms(checked: CheckedLaunch) -> Iterator[Mistake]:
    """Without a list of platforms, only what loads here and not on Linux is looked for."""
    named, here = checked.policy.platforms, checked.launch.platform
    team = named or ((here,) if here is LINUX else tuple(PLATFORMS.values()))
    if len(team) > 1 and _may_differ(checked, with_links=bool(named)):
        from ctxsim.analysis.checks.subjects import platforms

        yield from platforms.check(checked, team, with_links=bool(named))


def _may_differ(checked: CheckedLaunch, *, with_links: bool) -> bool:
    """Return whether a name is in another letter case, an import starts at a root, or a file is a link."""
    fs, index = checked.fs, checked.index
    for file in checked.instructions.values():
        written = (token.path for token in file.source.document.imports)
        if fs.stored(file.path) != file.path or any(path.startswith("/") or ":" in path for path in written):
            return True
    missing = (decision.path for decision in checked.decided(Reason.MISSING) if decision.chain)
    return (
        any(index.spelled(path) for path in missing)
        or any(as_looked_for(path) != path for path in index.related)
        or (with_links and any(checked.real(path) != path for path in index.related))
    )


LOADING: tuple[Check, ...] = (imports.check, rules.check, patterns.check, files.check, texts.check, _settings)
"""The checks of whether text loads as it was meant to. A fix may not add to what they find."""
ALL: tuple[Check, ...] = (
    *LOADING,
    repeats.check,
    _memory,
    _lost_memory,
    _surroundings,
    _other_tools,
    _definitions,
    _hooks,
    _references,
    launches.check,
    _platforms,
    budgets.check,
)
OF_PLACES: tuple[Check, ...] = (_lost_memory, _surroundings)
"""The checks of where the project and its memory lie. `why` names what they find."""
