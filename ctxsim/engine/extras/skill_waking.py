"""Skills that wait for a file: those with `paths`, and those in nested folders."""

from collections import Counter
from dataclasses import replace

from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.extras import skill_files
from ctxsim.engine.extras.skill_files import SkillFile
from ctxsim.engine.turn import Turn
from ctxsim.engine.world import World, remembered
from ctxsim.fs import paths


def awake(turn: Turn) -> list[SkillFile]:
    """In the order of precedence."""
    return [*(skill for skill in turn.extras.catalog.skills if skill.conditions is None), *turn.extras.woken]


def asleep(turn: Turn) -> list[SkillFile]:
    return [skill for skill in turn.extras.catalog.skills if skill.conditions and skill not in turn.extras.woken]


def sleeping(skill: SkillFile) -> Decision:
    patterns = skill.conditions.patterns if skill.conditions else ()
    return Decision(skill.path, Reason.ASLEEP, "", (skill.definition.place("paths"),), patterns)


def wake(turn: Turn, path: str) -> None:
    """The model or the user has touched `path`. It counts from the shell's folder (skill-waking-follows-cd)."""
    base, extras = turn.shell_folder, turn.extras
    if path == base or not paths.is_within(path, base):
        return
    before = len(extras.woken)
    for skill in asleep(turn):
        if skill.conditions and (pattern := skill.conditions.match(paths.relative(path, base))):
            extras.woken += (skill,)
            turn.decide(Decision(skill.path, Reason.WOKEN, path, (Place(skill.path, pattern.line),), matched=pattern))
    for folder in _nested_folders(turn.world, base, paths.parent(path)):
        if folder not in extras.searched:
            extras.searched |= {folder}
            for skill in skill_files.in_folder(turn.world, folder, "project", turn.decisions, may_sleep=False):
                extras.woken += (skill,)
                turn.decide(Decision(skill.path, Reason.WOKEN, path))
    if len(extras.woken) > before:
        _settle_names(turn)


def _settle_names(turn: Turn) -> None:
    """A nested skill gets its folder as a prefix as soon as its name is shared (skill-nested-name-shared)."""
    plain = {skill: paths.name(paths.parent(skill.path)) for skill in turn.extras.woken}
    holders = Counter(plain.get(skill, skill.name) for skill in awake(turn))

    def named(skill: SkillFile) -> SkillFile:
        if skill.conditions or skill.name != plain[skill] or holders[skill.name] < 2:
            return skill
        prefix = paths.relative(paths.join(skill.path, "../../../.."), turn.setup.cwd)
        return replace(skill, name=f"{prefix}:{skill.name}")

    turn.extras.woken = tuple(map(named, turn.extras.woken))


@remembered
def _nested_folders(world: World, base: str, folder: str) -> tuple[str, ...]:
    """The skills folders between `base` and `folder`, from the top down."""
    setup = world.setup
    off = setup.scope_off("project") or setup.bare or setup.safe_mode
    if folder == base or off or setup.launch.arguments.has("--disable-slash-commands"):
        return ()
    skills = paths.child(folder, ".claude/skills")
    counts = world.fs.is_folder(skills) and not (setup.repository and world.fs.ignores(folder, setup.root))
    return (*_nested_folders(world, base, paths.parent(folder)), *[skills] * counts)
