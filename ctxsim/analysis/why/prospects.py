"""What would load a skill, an agent, its memory or an output style. Each way is played before it is named."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ctxsim import paths
from ctxsim.analysis.why import present
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.analysis.why.trials import Trials, played
from ctxsim.engine.catalog import definitions
from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.catalog.skill_files import FILE_NAME, SkillFile
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.events import Event, Prompt, Read, Skill, Subagent
from ctxsim.engine.items import Item
from ctxsim.errors import CtxsimError
from ctxsim.report.wording import size


@dataclass(frozen=True)
class Prospect:
    """A way of loading the file, which has been played."""

    item: Item
    how: str
    events: tuple[Event, ...] = ()
    """Empty unless they load it in this very conversation."""

    @property
    def remarks(self) -> tuple[str, ...]:
        return f"{self.how} would load it ({size([self.item])}).", *present.cut_short(self.item)


def prospect(inquiry: Inquiry, path: str, trials: Trials) -> Prospect | None:
    for events in _invocations(inquiry, path, trials):
        if copies := played(inquiry, events).copies(path):
            return Prospect(copies[-1], ", then ".join(f"`{inquiry.typed(event)}`" for event in events), tuple(events))
    for agent in agents_of(inquiry):
        if inquiry.is_same(agent.path, path) or (agent.memory and paths.name(path) == "MEMORY.md"):
            inner = inquiry.inside(Subagent(agent.name))
            if inner.steps and (copies := inner.copies(path)):
                return Prospect(copies[-1], f"In a context of its own, `subagent:{agent.name}`")
    for name in style_names(inquiry, path):
        launch, setting = inquiry.setup.launch, json.dumps({"outputStyle": name}, ensure_ascii=False)
        arguments = launch.arguments._replace(given={**launch.arguments.given, "--settings": [setting]})
        if (start := started(inquiry, replace(launch, arguments=arguments))) and (copies := start.copies(path)):
            return Prospect(copies[-1], f"A start with the setting `{setting[1:-1]}`")
    return None


def _invocations(inquiry: Inquiry, path: str, trials: Trials) -> Iterator[Sequence[Event]]:
    """By the model before by the user, and as things are before after a read that wakes the skill."""
    if skill := known_skill(inquiry, path, trials):
        calls: list[Event] = [Skill(skill.name), *[Prompt(f"/{skill.name}")] * (not inquiry.delegation)]
        yield from ([call] for call in calls)
        yield from ([Read(trigger), call] for trigger in trials.triggers for call in calls)


def known_skill(inquiry: Inquiry, path: str, trials: Trials) -> SkillFile | None:
    """The skill that the file defines, if the client has found it or would at a read."""
    reads = trials.triggers if paths.name(path) == FILE_NAME else ()
    for events in ([], *([Read(trigger)] for trigger in reads)):
        for skill in skills_of(played(inquiry, events)):
            if inquiry.is_same(skill.path, path):
                return skill
    return None


def skills_of(inquiry: Inquiry) -> tuple[SkillFile, ...]:
    process = inquiry.conversation.state.process
    return (*process.catalog.skills, *process.triggered_skills)


def agents_of(inquiry: Inquiry) -> tuple[Agent, ...]:
    return inquiry.conversation.state.process.catalog.agents


def style_names(inquiry: Inquiry, path: str) -> Iterator[str]:
    """The names that an output style might go by."""
    before, marker, _ = path.rpartition("/output-styles/")
    if marker and (definition := definitions.read(inquiry.world, path, [])):
        name = definition.text("name") or paths.name(path).removesuffix(".md")
        yield from (name, f"{paths.name(before)}:{name}")


def started(inquiry: Inquiry, launch: Launch) -> Inquiry | None:
    with suppress(CtxsimError):
        return Inquiry.of(Conversation.start(launch, inquiry.fs))
    return None
