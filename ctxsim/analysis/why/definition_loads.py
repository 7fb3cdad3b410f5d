"""What would load a skill, an agent, its memory or an output style. Each way is played before it is named."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.why.attempts import LoadAttempts, played, started
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.notes import EventsLoadIt, StyleSettingLoadsIt, SubagentLoadsIt
from ctxsim.engine.catalog import definitions
from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.catalog.skill_files import FILE_NAME, SkillFile
from ctxsim.engine.events import Event, Prompt, Read, Skill, Subagent

WayToLoad = EventsLoadIt | SubagentLoadsIt | StyleSettingLoadsIt


def find(evidence: Evidence, path: str, attempts: LoadAttempts) -> WayToLoad | None:
    for events in _invocations(evidence, path, attempts):
        if copies := played(evidence, events).copies(path):
            return EventsLoadIt(tuple(events), copies[-1])
    for agent in agents_of(evidence):
        if evidence.is_same(agent.path, path) or (agent.memory and paths.name(path) == "MEMORY.md"):
            inner = evidence.inside(Subagent(agent.name))
            if inner.steps and (copies := inner.copies(path)):
                return SubagentLoadsIt(agent.name, copies[-1])
    for name in style_names(evidence, path):
        launch, setting = evidence.setup.launch, json.dumps({"outputStyle": name}, ensure_ascii=False)
        arguments = launch.arguments._replace(given={**launch.arguments.given, "--settings": [setting]})
        if (start := started(evidence, replace(launch, arguments=arguments))) and (copies := start.copies(path)):
            return StyleSettingLoadsIt(name, copies[-1])
    return None


def _invocations(evidence: Evidence, path: str, attempts: LoadAttempts) -> Iterator[Sequence[Event]]:
    """Yield the model's call and then the user's: first alone, then after a read that triggers the skill."""
    if skill := known_skill(evidence, path, attempts):
        calls: list[Event] = [Skill(skill.name)] if evidence.parent else [Skill(skill.name), Prompt(f"/{skill.name}")]
        yield from ([call] for call in calls)
        yield from ([Read(trigger), call] for trigger in attempts.triggers for call in calls)


def known_skill(evidence: Evidence, path: str, attempts: LoadAttempts) -> SkillFile | None:
    """Return the skill that the file defines, if Claude Code has found it or would at a read."""
    reads = attempts.triggers if paths.name(path) == FILE_NAME else ()
    for events in ([], *([Read(trigger)] for trigger in reads)):
        for skill in skills_of(played(evidence, events)):
            if evidence.is_same(skill.path, path):
                return skill
    return None


def skills_of(evidence: Evidence) -> tuple[SkillFile, ...]:
    process = evidence.conversation.state.process
    return (*process.catalog.skills, *process.triggered_skills)


def agents_of(evidence: Evidence) -> tuple[Agent, ...]:
    return evidence.conversation.state.process.catalog.agents


def style_names(evidence: Evidence, path: str) -> Iterator[str]:
    """Yield the names that an output style might have."""
    before, marker, _ = path.rpartition("/output-styles/")
    if marker and (definition := definitions.read(evidence.world, path, [])):
        name = definition.text("name") or paths.name(path).removesuffix(".md")
        yield from (name, f"{paths.name(before)}:{name}")
