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
_UNSAID = "\ufdd0"
"""Stands for one character of Claude Code's own remark on a skill's folder. Unicode keeps it for such inner use."""
_REMARK, _REMARK_ON_CLASH = 63, 99


def send(state: State, *, after_trigger: bool = False) -> None:
    """List the skills that this conversation has not been told of. Its first listing has Claude Code's own too."""
    setup, conversation = state.setup, state.conversation
    off = setup.bare if conversation.is_subagent else setup.attachments_off
    if off or not state.has_tool("Skill"):
        why = Because(Cause.LISTING_OFF, off.name) if off else Because(Cause.NO_SKILL_TOOL)
        state.decide(*(Decision(skill.path, Reason.NOT_LISTED, why) for skill in skill_triggers.available(state)))
        return
    state.decide(*map(skill_triggers.waits, skill_triggers.waiting(state)))
    texts = {skill: _text(state, skill) for skill in _listable(state)}
    new = {skill: text for skill, text in texts.items() if _is_new(state, skill.name, text)}
    aliases = _listed_aliases(state) if new and state.client.lists_skill_aliases else {}
    heads = {skill: f"- {skill.name} ({aliases[skill]})" if skill in aliases else f"- {skill.name}" for skill in new}
    budget, taken = state.limits.listing_budget, 0 if after_trigger or conversation.listed_skills else _bundled(state)
    tails = {skill: f": {text}" if text else "" for skill, text in new.items()}
    line_breaks = len(heads) if taken else len(heads) - 1
    room = budget - taken - line_breaks - sum(map(length, heads.values()))
    fitting, limit = _fitting(state, tails, room), Limit(budget, sum(map(length, tails.values())) - room)
    for skill, tail in tails.items():
        fits = skill in fitting
        entry = heads[skill] + tail.replace(_UNSAID, "") if fits else heads[skill]
        remark = tail.count(_UNSAID) // 4 if fits else 0
        listed = Decision(skill.path, Reason.LISTED, Name(skill.name), tokens=state.world.count(entry))
        state.add(
            state.admit(
                listed, "skill_listing", entry, wrapping=remark, scope=skill.scope, cut=not fits, name=skill.name
            )
        )
        if not fits:
            chain = (skill.definition.place("description"),)
            lost = state.world.count(tail.replace(_UNSAID, ""))
            state.decide(Decision(skill.path, Reason.SQUEEZED_OUT, limit, chain, tokens=lost))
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


def _listed_aliases(state: State) -> dict[SkillFile, str]:
    """An alias is shown if it is one word, and leads to its own skill (skill-listing-free-aliases)."""
    available, listed = skill_triggers.available(state), {}
    taken = {skill.name for skill in available}
    for skill in available:
        if skill.aliases and skill.aliases[0] not in taken and " " not in skill.aliases[0]:
            listed[skill] = skill.aliases[0]
        taken.update(skill.aliases)
    return listed


def _text(state: State, skill: SkillFile) -> str:
    if skill.override(state.world)[0] == "name-only":
        return ""
    text = skill.description + _UNSAID * _remark_length(state, skill)
    if skill.when_to_use:
        text += f" - {skill.when_to_use}"
    if state.client.folds_listed_space:
        text = re.sub(_BREAKS, " ", text)
    longest = _longest_text(state)
    return text if length(text) <= longest else first_units(text, longest - 1) + "…"


def _remark_length(state: State, skill: SkillFile) -> int:
    """The remark names the folder twice, and any skill that this one stands in for (skill-listing-nested-remark)."""
    if skill.is_for is None:
        return 0
    stands_in = any(other.name == skill.plain_name for other in skill_triggers.available(state))
    return 2 * length(skill.is_for) + (_REMARK_ON_CLASH + length(skill.plain_name or "") if stands_in else _REMARK)


def _longest_text(state: State) -> int:
    return int(state.setup.settings.value("skillListingMaxDescChars") or _LONGEST_TEXT)


def _bundled(state: State) -> int:
    """Claude Code's own descriptions are cut too, which leaves more room (skill-listing-cut-frees-room)."""
    client, longest = state.client, _longest_text(state)
    whole, descriptions = client.figures.bundled_listing, client.bundled_descriptions
    if policy.bundled_skills_off(state.setup):
        whole, descriptions = client.least_bundled_listing, client.least_bundled_descriptions
    elif not policy.has_workflows(state.setup):  # skill-listing-without-workflows
        whole -= client.workflow_skill_head + min(client.workflow_skill_description, longest)
    return whole - sum(max(0, size - longest) for size in descriptions)
