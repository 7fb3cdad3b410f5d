"""Skills that wait for a file: those with `paths`, and those in nested folders."""

from collections import Counter
from dataclasses import replace

from ctxsim import paths
from ctxsim.engine.catalog import policy, skill_files
from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.config import repository
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.details import OtherFile
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World, cached_per_world


def available(state: State) -> list[SkillFile]:
    """In the order of precedence."""
    return [
        *(skill for skill in state.process.catalog.skills if skill.conditions is None),
        *state.process.triggered_skills,
    ]


def invocable(state: State, *, typed: bool) -> list[SkillFile]:
    """The user can still type what was triggered before a /clear (skill-typed-after-clear)."""
    return [*available(state), *(state.process.still_typable if typed else ())]


def waiting(state: State) -> list[SkillFile]:
    return [
        skill
        for skill in state.process.catalog.skills
        if skill.conditions and skill not in state.process.triggered_skills
    ]


def waits(skill: SkillFile) -> Decision:
    patterns = skill.conditions.patterns if skill.conditions else ()
    return Decision(skill.path, Reason.ASLEEP, None, (skill.definition.place("paths"),), patterns)


def trigger_touched(state: State) -> None:
    """Trigger for each path that this event has touched so far."""
    for path in state.event.touched:
        trigger(state, path)


def trigger(state: State, path: str) -> None:
    """The model or the user has touched `path`."""
    base, process = _base(state), state.process
    if path == base or not paths.is_within(path, base):
        return
    new: list[SkillFile] = []
    for skill in waiting(state):
        if skill.conditions and (pattern := skill.conditions.match(paths.relative(path, base))):
            new.append(skill)
            chain = (Place(skill.path, pattern.line),)
            state.decide(Decision(skill.path, Reason.WOKEN, OtherFile(path), chain, matched=pattern))
    nested = _nested_folders(state.world, base, paths.parent(path))
    folders = [folder for folder in nested if folder not in process.searched_skill_folders]
    for folder in folders:
        for skill in skill_files.in_folder(state.world, folder, "project", state.event.decisions, may_wait=False):
            if not _is_available_already(state, skill.path):
                new.append(replace(skill, is_for=paths.relative(paths.join(folder, "../.."), state.setup.cwd)))
                state.decide(Decision(skill.path, Reason.WOKEN, OtherFile(path)))
    process.record_triggers(_with_settled_names(state, new) if new else process.triggered_skills, folders)


def _base(state: State) -> str:
    """A `cd` moves it (skill-waking-follows-cd), unless in one repository (skill-trigger-after-cd-in-repository)."""
    setup, folder = state.setup, state.shell_folder
    found = repository.find(state.fs, folder) if folder != setup.cwd else None
    return setup.cwd if found and found.root == setup.root else folder


def _is_available_already(state: State, path: str) -> bool:
    """It may be, through `--add-dir`. Older versions miss that if the folder is relative (skill-nested-and-added)."""
    setup = state.setup
    given = () if setup.client.resolves_added_folders else setup.launch.arguments.all("--add-dir")
    if any(not paths.is_absolute(folder) and paths.is_within(path, setup.resolve(folder)) for folder in given):
        return False
    return any(skill.path == path for skill in available(state))


def _with_settled_names(state: State, new: list[SkillFile]) -> list[SkillFile]:
    """A nested skill gets its folder as a prefix as soon as its name is shared (skill-nested-name-shared)."""
    triggered = (*state.process.triggered_skills, *new)
    holders = Counter(skill.plain_name or skill.name for skill in (*available(state), *new))

    def named(skill: SkillFile) -> SkillFile:
        return skill if skill.conditions or skill.plain_name or holders[skill.name] < 2 else skill.with_prefix()

    return list(map(named, triggered))


@cached_per_world
def _nested_folders(world: World, base: str, folder: str) -> tuple[str, ...]:
    """The skills folders between `base` and `folder`, from the top down."""
    setup = world.setup
    off = setup.scope_off("project") or setup.bare or setup.safe_mode or policy.lock(setup, "skills")
    if folder == base or off or setup.launch.arguments.has("--disable-slash-commands"):
        return ()
    skills = paths.child(folder, ".claude/skills")
    counts = world.fs.is_folder(skills) and not (setup.repository and world.fs.ignores(folder, setup.root))
    return (*_nested_folders(world, base, paths.parent(folder)), *([skills] if counts else []))
