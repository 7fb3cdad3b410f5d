"""Why a skill, an agent, an agent's memory or an output style is not in context, and what would load it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.why import causes, definition_loads, notes
from ctxsim.analysis.why.attempts import LoadAttempts, started
from ctxsim.analysis.why.causes import KeptOut, SimpleCause
from ctxsim.analysis.why.definition_loads import WayToLoad, agents_of, skills_of
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.facts import FileFacts
from ctxsim.analysis.why.notes import FileNote, SimpleNote
from ctxsim.engine.agents.system_prompt import FORCE
from ctxsim.engine.catalog import plugin_sources, policy
from ctxsim.engine.catalog.plugin_sources import MANIFEST
from ctxsim.engine.catalog.skill_files import FILE_NAME
from ctxsim.engine.config import arguments
from ctxsim.engine.decisions import Decision, Reason, Switch, cause_of
from ctxsim.engine.details import OtherFile
from ctxsim.engine.events import Skill, Subagent
from ctxsim.engine.hooks.hook_output import TAKE_CONTEXT, WRONG_SHAPES

_IN_DOT_CLAUDE = re.compile(r"(.*)/\.claude/(skills|commands|agents|output-styles)/.+")
_IN_A_PLUGIN = re.compile(r"(.*)/(skills|commands|agents)/.+\.md")
_PLUGIN_PARTS = ("skills", "commands", "agents", "output-styles")
_MEMORY = re.compile(r".*/agent-memory(?:-local)?/([^/]+)/(.+)")
_SKIPS_A_DEFINITION = (
    Reason.MALFORMED,
    Reason.SHADOWED,
    Reason.NOT_A_SKILL,
    Reason.SWITCHED_OFF,
    Reason.DUPLICATE,
    Reason.TOO_LARGE,
)
_ABOUT_AN_ENTRY = (Reason.LISTED, Reason.NOT_LISTED, Reason.SHADOWED, Reason.ASLEEP, Reason.DENIED)


def explain(evidence: Evidence, path: str, attempts: LoadAttempts, lost: FileFacts | None) -> FileFacts | None:
    """Return None for a file that is none of these. `lost` is the answer for a file that was in context once."""
    if not evidence.fs.is_file(path):
        return None
    way = definition_loads.find(evidence, path, attempts)
    facts = _skill(evidence, path, attempts) or _agent(evidence, path) or _not_in_use(evidence, path, way)
    if facts is None:
        return None
    if lost:
        facts = lost.with_notes(*_listing(evidence, path))
    facts = facts.with_notes(*_latest_failed_call(evidence, path))
    if way is None:
        return facts
    facts = facts.with_notes(way, notes.CutShort(way.item)) if way.item.cut else facts.with_notes(way)
    return facts._replace(loads_after=way.events if isinstance(way, notes.EventsLoadIt) else ())


def is_among_definitions(path: str) -> bool:
    return bool(_IN_DOT_CLAUDE.fullmatch(path) or _MEMORY.fullmatch(path)) or paths.name(path) == FILE_NAME


def declared_in(evidence: Evidence, path: str) -> Iterator[FileNote]:
    """Yield what the hooks and servers of a settings file have put in context."""
    for kind in ("hook", "mcp_server"):
        if items := tuple(item for item in evidence.context if item.kind == kind and evidence.is_same(item.path, path)):
            yield notes.DeclaredItems(items)
    own = (decision for decision in evidence.decisions if decision.path == path)
    silent = list(dict.fromkeys(decision for decision in own if decision.reason is Reason.HOOK_SILENT))
    yield from map(notes.SilentHook, silent)
    places = {decision.chain[-1] for decision in silent if cause_of(decision) in WRONG_SHAPES}
    hooks = (hook for hook in evidence.conversation.state.process.catalog.hooks if hook.place in places)
    yield from map(notes.RightHookShape, dict.fromkeys(hook.event for hook in hooks if hook.event in TAKE_CONTEXT))


def _kept_out(path: str, decision: Decision, *more: FileNote) -> FileFacts:
    return FileFacts(path, decision.reason, KeptOut(decision), decision.chain, more)


def _skill(evidence: Evidence, path: str, attempts: LoadAttempts) -> FileFacts | None:
    skill = definition_loads.known_skill(evidence, path, attempts)
    if skill is None:
        return None
    invocation, entry = evidence.after(Skill(skill.name)).last_event, _entry_decision(evidence, path)
    for decision in evidence.decisions_about(path, invocation):
        if decision.reason is Reason.FORKED:
            return _kept_out(path, decision, *_listing(evidence, path))
    if entry and entry.reason is Reason.ASLEEP and skill not in evidence.conversation.state.process.triggered_skills:
        return (
            _kept_out(path, entry)
            if evidence.reach(path)
            else _kept_out(path, entry, SimpleNote.NO_FILE_TRIGGERS_SKILL)
        )
    if not any(evidence.is_same(known.path, path) for known in skills_of(evidence)):
        return FileFacts(path, Reason.ASLEEP, causes.SkillNotFoundYet(paths.join(skill.folder or path, "../../..")))
    if entry and entry.reason is Reason.SHADOWED:
        return _kept_out(path, entry)
    reason = Reason.LISTED if evidence.entries(path) else Reason.NOT_LISTED
    chain = entry.chain if entry and entry.reason is Reason.NOT_LISTED else ()
    facts = FileFacts(path, reason, SimpleCause.SKILL_NOT_INVOKED, chain, tuple(_listing(evidence, path)))
    failures = [decision for decision in invocation.decisions if decision.reason in (Reason.CALL_FAILED, Reason.DENIED)]
    return facts.with_notes(notes.InvocationFails(failures[0])) if failures and not chain else facts


def _agent(evidence: Evidence, path: str) -> FileFacts | None:
    if not any(evidence.is_same(agent.path, path) for agent in agents_of(evidence)):
        return None
    reason = Reason.LISTED if evidence.entries(path) else Reason.NOT_LISTED
    return FileFacts(path, reason, SimpleCause.AGENT_BODY, notes=tuple(_listing(evidence, path)))


def _listing(evidence: Evidence, path: str) -> Iterator[FileNote]:
    if entries := evidence.entries(path):
        dropped = (decision for decision in evidence.decisions if decision.reason is Reason.SQUEEZED_OUT)
        yield notes.ListingEntry(entries[-1], next(dropped, None) if entries[-1].cut else None)
    elif (decision := _entry_decision(evidence, path)) and not decision.loaded:
        yield notes.NoListingEntry(decision)
    elif held := [number for number, step in enumerate(evidence.steps) if evidence.entries(path, step.context)]:
        yield notes.ListingEntryLost(held[-1] + 1)


def _latest_failed_call(evidence: Evidence, path: str) -> Iterator[FileNote]:
    for number, step in reversed(list(enumerate(evidence.steps))):
        for decision in evidence.decisions_about(path, step):
            if decision.reason is Reason.CALL_FAILED:
                yield notes.MissedStep(number, decision)
                return


def _entry_decision(evidence: Evidence, path: str) -> Decision | None:
    """Return the latest decision about the file's entry in a listing."""
    about_entries = (decision for decision in evidence.decisions if decision.reason in _ABOUT_AN_ENTRY)
    return next((decision for decision in about_entries if evidence.is_same(decision.path, path)), None)


def _not_in_use(evidence: Evidence, path: str, way: WayToLoad | None) -> FileFacts | None:
    """Explain a file that lies among definitions, and is not a skill or an agent that Claude Code uses."""
    if memory := _MEMORY.fullmatch(path):
        return _memory(evidence, path, memory[1], memory[2], way)
    if in_skipped_plugin := _in_skipped_plugin(evidence, path):
        return in_skipped_plugin
    for skill in () if way else skills_of(evidence):
        if paths.is_within(evidence.real(path), evidence.real(skill.folder or skill.path)):
            return FileFacts(path, "supporting_file", causes.SupportingFile(skill.name))
    in_dot_claude = _IN_DOT_CLAUDE.fullmatch(path)
    for decision in (*evidence.decisions, *evidence.survey.decisions):
        if decision.reason not in _SKIPS_A_DEFINITION:
            continue
        is_own = evidence.is_same(decision.path, path)
        is_rules = "/.claude/rules/" in f"{decision.path}/"
        is_above = path.startswith(f"{decision.path}/") and path.endswith(".md") and not is_rules
        if is_above or (is_own and (in_dot_claude or decision.reason is Reason.MALFORMED)):
            return FileFacts(path, decision.reason, KeptOut(decision, is_about_folder=not is_own), decision.chain)
    if style := _style(evidence, path, way):
        return style
    if in_dot_claude and (lock := policy.folder_off(evidence.setup, in_dot_claude[2], "project")):
        return _kept_out(path, lock.skips(path))
    return _not_found(evidence, path, *in_dot_claude.groups()) if in_dot_claude else _of_a_plugin(evidence, path)


def _in_skipped_plugin(evidence: Evidence, path: str) -> FileFacts | None:
    """Explain a part of a plugin whose manifest is turned off or broken."""
    for decision in evidence.decisions:
        root = decision.path.removesuffix(MANIFEST)
        if root != decision.path and path.startswith(tuple(f"{root}{part}/" for part in _PLUGIN_PARTS)):
            return FileFacts(path, decision.reason, causes.BrokenPlugin(decision), decision.chain)
    return None


def _style(evidence: Evidence, path: str, way: WayToLoad | None) -> FileFacts | None:
    for item in evidence.context:
        if item.kind == "output_style" and item.path and item.name in set(definition_loads.style_names(evidence, path)):
            return _kept_out(path, Decision(path, Reason.SHADOWED, OtherFile(item.path)))
    for style in (item for item in evidence.context if item.kind == "output_style"):
        chain = style.decision.chain if style.decision else ()
        is_forced = bool(chain) and chain[-1].path == style.path
        if is_forced and "/output-styles/" in path:
            return _kept_out(path, Switch(FORCE, chain).skips(path))
    if not way or way.item.kind != "output_style":
        return None
    if evidence.parent:
        return FileFacts(path, "not_inherited", SimpleCause.STYLE_IN_SUBAGENT)
    chosen = evidence.setup.settings.highest("outputStyle")
    ignored = tuple(dict.fromkeys(decision for decision in evidence.decisions if decision.reason is Reason.INVALID))
    cause = causes.StyleNotChosen(str(chosen.value) if chosen else None, ignored)
    return FileFacts(path, "not_chosen", cause, (chosen.place,) if chosen else ())


def _of_a_plugin(evidence: Evidence, path: str) -> FileFacts | None:
    """Explain a file that would be found if the folder above its skills, commands or agents were a loaded plugin."""
    found = _IN_A_PLUGIN.fullmatch(path)
    if not found:
        return None
    root, part = found.groups()
    if any(evidence.is_same(plugin.root, root) for plugin in evidence.conversation.state.process.catalog.plugins):
        return FileFacts(path, "not_found", causes.NotPartOfPlugin(part))
    entries = [source.entry_label for source in plugin_sources.find(evidence.world, []) if source.root == root]
    for decision in evidence.decisions:
        if decision.reason is Reason.MALFORMED and decision.path in entries:
            return FileFacts(path, decision.reason, causes.BrokenPlugin(decision), decision.chain)
    start = started(evidence, replace(evidence.setup.launch, arguments=arguments.parse(["--plugin-dir", root])))
    is_meant_as_plugin = paths.name(path) == FILE_NAME or evidence.fs.stat(f"{root}/.claude-plugin")
    if start and _entry_decision(start, path) and is_meant_as_plugin:
        return FileFacts(path, "not_found", causes.PluginNotLoaded(root, part))
    if evidence.fs.stat(f"{root}/.claude-plugin/plugin.json"):
        return FileFacts(path, "not_found", causes.NotPartOfPlugin(part))
    return None


def _memory(evidence: Evidence, path: str, folder_name: str, name: str, way: WayToLoad | None) -> FileFacts:
    if way:
        return FileFacts(path, "agent_memory", causes.MemoryOfAgent(way.item.name or ""))
    if name != "MEMORY.md":
        return FileFacts(path, "memory_topic", SimpleCause.AGENT_MEMORY_TOPIC)
    for agent in (agent for agent in agents_of(evidence) if agent.memory):
        inner = evidence.inside(Subagent(agent.name))
        if inner.steps and (decision := next(inner.decisions_about(path, inner.steps[0]), None)):
            return FileFacts(path, decision.reason, causes.MemoryOfAgent(agent.name, decision), decision.chain)
    return FileFacts(path, "not_referenced", causes.MemoryOfNoAgent(folder_name))


def _not_found(evidence: Evidence, path: str, folder: str, part: str) -> FileFacts:
    launch, cause = evidence.setup.launch, causes.NotFoundAtLaunch(part)
    for other_launch, cause_if_found in (
        (replace(launch, folder=folder), cause._replace(found_from=folder)),
        (replace(launch, arguments=arguments.parse(())), cause._replace(is_found_without_arguments=True)),
    ):
        start = started(evidence, other_launch)
        if start and _entry_decision(start, path):
            return FileFacts(path, "not_found", cause_if_found)
    return FileFacts(path, "not_found", cause)
