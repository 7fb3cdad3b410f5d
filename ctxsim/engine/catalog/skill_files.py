"""Finding skills and commands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ctxsim import paths
from ctxsim.engine.catalog import definitions, plugin_sources
from ctxsim.engine.catalog.definitions import Definition
from ctxsim.engine.catalog.plugins import Plugin
from ctxsim.engine.decisions import Decision, Place, Reason, Switch
from ctxsim.engine.details import OtherFile
from ctxsim.engine.items import Scope
from ctxsim.engine.world import World
from ctxsim.errors import CtxsimError
from ctxsim.text.javascript import first_units, length, trim
from ctxsim.text.patterns.pattern_set import PatternSet, conditions

FILE_NAME = "SKILL.md"
_STAND_IN = 100


@dataclass(eq=False, repr=False)
class SkillFile:
    """A skill or a command."""

    name: str
    definition: Definition
    scope: Scope | None
    folder: str | None = None
    """None for a command."""
    plugin: Plugin | None = None
    conditions: PatternSet | None = None
    """The `paths` that it waits for."""
    plain_name: str | None = None
    """What a nested or added skill was called before it got its folder as a prefix."""
    is_for: str | None = None
    """The folder that the listing says it is for, spelled as in a prefix."""

    @property
    def path(self) -> str:
        return self.definition.path

    @cached_property
    def aliases(self) -> tuple[str, ...]:
        alias = self.definition.text("name") if self.folder or self.plugin else ""  # plugin-command-frontmatter
        spellings = (f"{self.plugin.name}:{alias}", alias) if self.plugin else (alias,)
        return tuple(spelling for spelling in spellings if alias and spelling != self.name)

    @cached_property
    def description(self) -> str:
        """Its own, or else the first line of its body."""
        if described := self.definition.text("description"):
            return described
        line = next(filter(None, map(trim, self.definition.body.split("\n"))), "")
        line = re.sub(r"^#+\s+(?=.)", "", line)
        return line if length(line) <= _STAND_IN else first_units(line, _STAND_IN - 3) + "..."

    @cached_property
    def when_to_use(self) -> str:
        value = self.definition.values.get("when_to_use")
        return "" if value is None else definitions.as_string(value)

    @property
    def lacks_description(self) -> bool:
        """A plugin's skill is then neither listed nor preloaded, and can still be invoked."""
        return self.plugin is not None and not (self.definition.text("description") or self.when_to_use)

    def with_prefix(self) -> "SkillFile":
        return replace(self, name=f"{self.is_for}:{self.name}", plain_name=self.name)

    def override(self, world: World) -> tuple[str, tuple[Place, ...]]:
        """That of its whole name comes first (skill-override-of-nested-wins, skill-override-reaches-nested)."""
        names = () if self.plugin else filter(None, (self.name, self.plain_name))
        setting = next(filter(None, (world.setup.settings.highest("skillOverrides", name) for name in names)), None)
        return (setting.value, (setting.place,)) if setting else ("on", ())

    def barred(self, world: World, *, typed: bool) -> Switch | None:
        """What keeps the model from invoking it, or with `typed`, the user."""
        override, chain = self.override(world)
        if override == "off" or (override == "user-invocable-only" and not typed):
            return Switch(f"skillOverrides: {override}", chain)
        key = "user-invocable" if typed else "disable-model-invocation"
        if key in self.definition.values and self.definition.flag(key) != typed:
            return Switch(f"{key}: {str(not typed).lower()}", (self.definition.place(key),))
        return None


def discover(world: World, plugins: Iterable[Plugin], decisions: list[Decision]) -> tuple[SkillFile, ...]:
    if world.setup.launch.arguments.has("--disable-slash-commands"):
        return ()
    found: list[SkillFile] = []
    for root in definitions.roots(world, "skills", decisions, bare_spares_added=True):
        skills = list(in_folder(world, root.folder, root.scope, decisions, may_wait=True))
        has_prefixes = root.added and world.client.prefixes_added_skills
        found += _apart_from(world, found, skills, paths.join(root.folder, "../..")) if has_prefixes else skills
    commands = [
        command
        for root in definitions.roots(world, "commands", decisions)
        for command in _commands(world, root.folder, root.scope, None, decisions)
    ]
    found += sorted(commands, key=lambda command: command.name.lower())
    for plugin in plugins:
        for place in plugin.places("commands", "commands", replaces=True):
            found += _commands(world, place, None, plugin, decisions)
    of_plugins = (skill for plugin in plugins for skill in _of_plugin(world, plugin, decisions))
    # A skill that plugins share goes to the first, unlike a command (plugin-entry-missing-skills).
    found += _each_file_once(world, of_plugins, decisions, per_plugin=False)
    return tuple(_one_waiting_skill_per_name(list(_each_file_once(world, found, decisions)), decisions))


def in_folder(
    world: World,
    folder: str,
    scope: Scope | None,
    decisions: list[Decision],
    *,
    may_wait: bool,
    plugin: Plugin | None = None,
) -> Iterator[SkillFile]:
    for name in sorted(world.fs.names(folder), key=str.lower):
        own = paths.child(folder, name)
        is_plugin = plugin is None and world.fs.is_file(paths.join(own, plugin_sources.MANIFEST))
        if not world.fs.lstat(paths.child(own, FILE_NAME)):
            if not is_plugin and (world.fs.is_folder(own) or name.endswith(".md")):
                decisions.append(Decision(own, Reason.NOT_A_SKILL))
        elif is_plugin and (off := plugin_sources.turned_off(world, own)):
            decisions.append(off.skips(paths.child(own, FILE_NAME)))
        elif definition := definitions.read(world, paths.child(own, FILE_NAME), decisions):
            try:
                waits_for = conditions(definition.frontmatter, world.client.patterns) if may_wait else None
            except CtxsimError as error:
                decisions.append(definitions.past_limit(definition.path, error))
                continue
            yield SkillFile(_prefixed(name, plugin), definition, scope, own, plugin, waits_for)


def _apart_from(world: World, earlier: Sequence[SkillFile], skills: list[SkillFile], folder: str) -> list[SkillFile]:
    """An added folder's skill gets a prefix if its name is taken (skill-clash-of-added-folders)."""
    taken, prefix = {skill.name for skill in earlier}, _short_name(world, folder)
    return [replace(skill, is_for=prefix).with_prefix() if skill.name in taken else skill for skill in skills]


def _short_name(world: World, folder: str) -> str:
    """Return its path from the launch folder, or else the shortest end of its path that no other added one has."""
    setup = world.setup
    if paths.is_within(folder, setup.cwd):
        return paths.relative(folder, setup.cwd)
    names, others = folder.split("/"), [other for other in setup.added_folders if other != folder]
    ends = ("/".join(names[start:]) for start in reversed(range(1, len(names))))
    return next((end for end in ends if not any(other.endswith(f"/{end}") for other in others)), folder[1:])


def _commands(
    world: World, place: str, scope: Scope | None, plugin: Plugin | None, decisions: list[Decision]
) -> Iterator[SkillFile]:
    base = place if world.fs.is_folder(place) else paths.parent(place)
    for path in definitions.markdown_files(world.fs, place):
        folder = paths.parent(path)
        main = paths.child(folder, FILE_NAME)
        # A folder with a SKILL.md is one command, named after the folder.
        if path != main and path != place and world.fs.is_file(main):
            decisions.append(Decision(path, Reason.SHADOWED, OtherFile(main)))
        elif definition := definitions.read(world, path, decisions):
            named = folder if path == main else path.removesuffix(".md")
            name = (paths.relative(named, base) or paths.name(named)).replace("/", ":")
            yield SkillFile(_prefixed(name, plugin), definition, scope, folder if path == main else None, plugin)


def _of_plugin(world: World, plugin: Plugin, decisions: list[Decision]) -> Iterator[SkillFile]:
    places = [place for place in plugin.skill_places(world) if world.fs.is_folder(place)]
    for place in places or [plugin.root]:
        own = paths.child(place, FILE_NAME)
        if place == plugin.root and plugin.source.is_in_skills_folder:
            continue  # It is a plain skill already (plugin-in-skills-folder).
        if world.fs.is_file(own):
            if definition := definitions.read(world, own, decisions):
                name = definition.text("name") or paths.name(place)
                yield SkillFile(_prefixed(name, plugin), definition, None, place, plugin)
        elif places:
            yield from in_folder(world, place, None, decisions, may_wait=False, plugin=plugin)


def _each_file_once(
    world: World, skills: Iterable[SkillFile], decisions: list[Decision], *, per_plugin: bool = True
) -> Iterator[SkillFile]:
    seen: dict[tuple[str, Plugin | None], SkillFile] = {}
    for skill in skills:
        first = seen.setdefault((world.fs.destination(skill.path), skill.plugin if per_plugin else None), skill)
        if first is skill:
            yield skill
        elif first.path != skill.path:
            decisions.append(Decision(skill.path, Reason.DUPLICATE, OtherFile(first.path)))


def _one_waiting_skill_per_name(skills: Sequence[SkillFile], decisions: list[Decision]) -> Iterator[SkillFile]:
    """Among skills with `paths` the last wins, and not the first (skill-sleepers-name-clash)."""
    last = {skill.name: skill for skill in skills if skill.conditions}
    for skill in skills:
        if skill.conditions and last[skill.name] is not skill:
            decisions.append(Decision(skill.path, Reason.SHADOWED, OtherFile(last[skill.name].path)))
        else:
            yield skill


def _prefixed(name: str, plugin: Plugin | None) -> str:
    return f"{plugin.name}:{name}" if plugin else name
