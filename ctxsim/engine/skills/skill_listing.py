"""The listing of skills, and the budget that drops descriptions from it."""

import re
from collections.abc import Iterator, Mapping

from ctxsim.engine.catalog import policy
from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.details import Because, Cause, Limit, Name, OtherFile
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import first_units, length

_LONGEST_TEXT = 1_536
_BREAKS = "[\t-\r\x85\u2028\u2029]+"
"""Plain spaces stay (skill-listing-folds-breaks)."""


def send(state: State) -> None:
    """List the skills that this conversation has not been told of."""
    setup, conversation = state.setup, state.conversation
    off = setup.bare if conversation.is_subagent else setup.attachments_off
    if off or not state.has_tool("Skill"):
        why = Because(Cause.LISTING_OFF, off.name) if off else Because(Cause.NO_SKILL_TOOL)
        state.decide(*(Decision(skill.path, Reason.NOT_LISTED, why) for skill in skill_triggers.available(state)))
        return
    state.decide(*map(skill_triggers.waits, skill_triggers.waiting(state)))
    texts = {skill: _text(state, skill) for skill in _listable(state)}
    new = {skill: text for skill, text in texts.items() if _is_new(state, skill.name, text)}
    heads = {skill: _head(state, skill) for skill in new}
    budget, taken = state.limits.listing_budget, 0 if conversation.listed_skills else _bundled(state)
    tails = {skill: f": {text}" if text else "" for skill, text in new.items()}
    room = budget - taken - sum(length(head) + 1 for head in heads.values())
    fitting, limit = _fitting(state, tails, room), Limit(budget, sum(map(length, tails.values())) - room)
    for skill, tail in tails.items():
        fits = skill in fitting
        entry = heads[skill] + tail if fits else heads[skill]
        listed = Decision(skill.path, Reason.LISTED, Name(skill.name), tokens=state.world.count(entry))
        state.add(state.admit(listed, "skill_listing", entry, scope=skill.scope, cut=not fits, name=skill.name))
        if not fits:
            chain = (skill.definition.place("description"),)
            state.decide(Decision(skill.path, Reason.SQUEEZED_OUT, limit, chain, tokens=state.world.count(tail)))
    conversation.record_listed_skills({skill.name: text for skill, text in new.items()})


def _is_new(state: State, name: str, text: str) -> bool:
    listed = state.conversation.listed_skills
    return name not in listed or (state.client.relists_changed_skills and listed[name] != text)


def _fitting(state: State, tails: Mapping[SkillFile, str], room: int) -> set[SkillFile]:
    """Those whose description fits. The most used go first, then the latest (skill-listing-favours-used)."""
    used = [name for name, _ in state.process.skill_uses]
    rank = {name: (-used.count(name), -index) for index, name in enumerate(used)}
    fitting = set()
    for skill in sorted(tails, key=lambda skill: rank.get(skill.name, (0, 0))):
        if not tails[skill] or length(tails[skill]) <= room:
            room -= length(tails[skill])
            fitting.add(skill)
    return fitting


def _listable(state: State) -> Iterator[SkillFile]:
    winners: dict[str, SkillFile] = {}
    for skill in skill_triggers.available(state):
        if barred := skill.barred(state.world, typed=False):
            state.decide(
                Decision(skill.path, Reason.NOT_LISTED, Because(Cause.SKILL_TURNED_OFF, barred.name), barred.chain)
            )
        elif skill.lacks_description:
            state.decide(Decision(skill.path, Reason.NOT_LISTED, Because(Cause.NO_DESCRIPTION)))
        elif (winner := winners.setdefault(skill.name, skill)) is not skill:
            state.decide(Decision(skill.path, Reason.SHADOWED, OtherFile(winner.path)))
        else:
            yield skill


def _head(state: State, skill: SkillFile) -> str:
    return f"- {skill.name}" + (f" ({skill.aliases[0]})" if skill.aliases and state.client.lists_skill_aliases else "")


def _text(state: State, skill: SkillFile) -> str:
    if skill.override(state.world)[0] == "name-only":
        return ""
    text = f"{skill.description} - {skill.when_to_use}" if skill.when_to_use else skill.description
    if state.client.folds_listed_space:
        text = re.sub(_BREAKS, " ", text)
    longest = _longest_text(state)
    return text if length(text) <= longest else first_units(text, longest - 1) + "…"


def _longest_text(state: State) -> int:
    return int(state.setup.settings.value("skillListingMaxDescChars") or _LONGEST_TEXT)


def _bundled(state: State) -> int:
    """Claude Code's own descriptions are cut too, which leaves more room (skill-listing-cut-frees-room)."""
    client, longest = state.client, _longest_text(state)
    whole, descriptions = client.figures.bundled_listing, client.bundled_descriptions
    if policy.bundled_skills_off(state.setup):
        whole, descriptions = client.least_bundled_listing, client.least_bundled_descriptions
    return whole - sum(max(0, size - longest) for size in descriptions)
