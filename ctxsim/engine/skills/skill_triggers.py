"""Skills that wait for a file: those with `paths`, and those in nested folders."""

from collections import Counter
from dataclasses import replace

from ctxsim import paths
from ctxsim.engine.catalog import skill_files
from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World, cached_per_world


def awake(state: State) -> list[SkillFile]:
    """In the order of precedence."""
    return [*(skill for skill in state.extras.catalog.skills if skill.conditions is None), *state.extras.woken]


def asleep(state: State) -> list[SkillFile]:
    return [skill for skill in state.extras.catalog.skills if skill.conditions and skill not in state.extras.woken]


def sleeping(skill: SkillFile) -> Decision:
    patterns = skill.conditions.patterns if skill.conditions else ()
    return Decision(skill.path, Reason.ASLEEP, "", (skill.definition.place("paths"),), patterns)


def wake(state: State, path: str) -> None:
    """The model or the user has touched `path`. It counts from the shell's folder (skill-waking-follows-cd)."""
    base, extras = state.shell_folder, state.extras
    if path == base or not paths.is_within(path, base):
        return
    before = len(extras.woken)
    for skill in asleep(state):
        if skill.conditions and (pattern := skill.conditions.match(paths.relative(path, base))):
            extras.woken += (skill,)
            state.decide(Decision(skill.path, Reason.WOKEN, path, (Place(skill.path, pattern.line),), matched=pattern))
    for folder in _nested_folders(state.world, base, paths.parent(path)):
        if folder not in extras.searched:
            extras.searched |= {folder}
            for skill in skill_files.in_folder(state.world, folder, "project", state.decisions, may_sleep=False):
                extras.woken += (skill,)
                state.decide(Decision(skill.path, Reason.WOKEN, path))
    if len(extras.woken) > before:
        _settle_names(state)


def _settle_names(state: State) -> None:
    """A nested skill gets its folder as a prefix as soon as its name is shared (skill-nested-name-shared)."""
    plain = {skill: paths.name(paths.parent(skill.path)) for skill in state.extras.woken}
    holders = Counter(plain.get(skill, skill.name) for skill in awake(state))

    def named(skill: SkillFile) -> SkillFile:
        if skill.conditions or skill.name != plain[skill] or holders[skill.name] < 2:
            return skill
        prefix = paths.relative(paths.join(skill.path, "../../../.."), state.setup.cwd)
        return replace(skill, name=f"{prefix}:{skill.name}")

    state.extras.woken = tuple(map(named, state.extras.woken))


@cached_per_world
def _nested_folders(world: World, base: str, folder: str) -> tuple[str, ...]:
    """The skills folders between `base` and `folder`, from the top down."""
    setup = world.setup
    off = setup.scope_off("project") or setup.bare or setup.safe_mode
    if folder == base or off or setup.launch.arguments.has("--disable-slash-commands"):
        return ()
    skills = paths.child(folder, ".claude/skills")
    counts = world.fs.is_folder(skills) and not (setup.repository and world.fs.ignores(folder, setup.root))
    return (*_nested_folders(world, base, paths.parent(folder)), *[skills] * counts)
