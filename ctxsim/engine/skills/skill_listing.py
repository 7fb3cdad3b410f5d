"""The listing of skills, and the budget that squeezes descriptions out of it."""

import re
from collections.abc import Iterator, Mapping

from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import first_units, length, trim

_BUDGET = 30_000
_SMALL_WINDOW, _SMALL_BUDGET = 200_000, 8_000
_LONGEST_TEXT = 1_536
_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]+")
"""Plain spaces stay (skill-listing-folds-breaks)."""


def send(state: State) -> None:
    """List the skills that this conversation has not been told of."""
    setup, extras = state.setup, state.extras
    muted = setup.bare if state.is_subagent else setup.attachments_off
    if muted or not state.has_tool("Skill"):
        why = f"{muted.name} turns the listing off" if muted else "the model has no Skill tool here"
        state.decide(*(Decision(skill.path, Reason.NOT_LISTED, why) for skill in skill_triggers.awake(state)))
        return
    state.decide(*map(skill_triggers.sleeping, skill_triggers.asleep(state)))
    texts = {skill: _text(state, skill) for skill in _listable(state)}
    new = {skill: text for skill, text in texts.items() if _is_new(state, skill.name, text)}
    heads = {skill: _head(state, skill) for skill in new}
    budget = _budget(state)
    room = budget - sum(length(head) + 1 for head in heads.values()) - (0 if extras.listed_skills else _bundled(state))
    tails = {skill: f": {text}" if text else "" for skill, text in new.items()}
    fitting = _fitting(state, tails, room)
    for skill, tail in tails.items():
        fits = skill in fitting
        entry = heads[skill] + tail * fits
        tokens = state.world.count(entry)
        state.add(
            Item(
                "skill_listing",
                skill.path,
                entry,
                tokens,
                Reason.LISTED,
                scope=skill.scope,
                cut=not fits,
                name=skill.name,
            )
        )
        state.decide(Decision(skill.path, Reason.LISTED, skill.name, tokens=tokens))
        if not fits:
            chain = (skill.definition.place("description"),)
            state.decide(
                Decision(skill.path, Reason.SQUEEZED_OUT, f"{budget:,}", chain, tokens=state.world.count(tail))
            )
    extras.listed_skills = {**extras.listed_skills, **{skill.name: text for skill, text in new.items()}}


def _is_new(state: State, name: str, text: str) -> bool:
    listed = state.extras.listed_skills
    return name not in listed or (state.client.extras.relists_changed_skills and listed[name] != text)


def _fitting(state: State, tails: Mapping[SkillFile, str], room: int) -> set[SkillFile]:
    """Those whose description fits. The most used go first, then the latest (skill-listing-favours-used)."""
    used = [name for name, _ in state.extras.uses]
    rank = {name: (-used.count(name), -index) for index, name in enumerate(used)}
    fitting = set()
    for skill in sorted(tails, key=lambda skill: rank.get(skill.name, (0, 0))):
        if not tails[skill] or length(tails[skill]) <= room:
            room -= length(tails[skill])
            fitting.add(skill)
    return fitting


def _listable(state: State) -> Iterator[SkillFile]:
    winners: dict[str, SkillFile] = {}
    for skill in skill_triggers.awake(state):
        if barred := skill.barred(state.world, typed=False):
            state.decide(Decision(skill.path, Reason.NOT_LISTED, f"of `{barred.name}`", barred.chain))
        elif skill.lacks_description:
            state.decide(Decision(skill.path, Reason.NOT_LISTED, "a plugin's skill needs a description"))
        elif (winner := winners.setdefault(skill.name, skill)) is not skill:
            state.decide(Decision(skill.path, Reason.SHADOWED, winner.path))
        else:
            yield skill


def _head(state: State, skill: SkillFile) -> str:
    return f"- {skill.name}" + (
        f" ({skill.aliases[0]})" if skill.aliases and state.client.extras.lists_skill_aliases else ""
    )


def _text(state: State, skill: SkillFile) -> str:
    if skill.override(state.world)[0] == "name-only":
        return ""
    text = f"{skill.description} - {skill.when_to_use}" if skill.when_to_use else skill.description
    if state.client.extras.folds_listed_space:
        text = _BREAKS.sub(" ", text)
    longest = int(state.setup.settings.value("skillListingMaxDescChars") or _LONGEST_TEXT)
    return text if length(text) <= longest else first_units(text, longest - 1) + "…"


def _budget(state: State) -> int:
    given = trim(state.setup.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET"))
    if re.fullmatch("[0-9]{1,12}", given) and int(given):
        return int(given)
    if state.extras.resumes and (resumed := state.client.extras.resumed_listing_budget):
        return resumed
    return _SMALL_BUDGET if state.setup.launch.window == _SMALL_WINDOW else _BUDGET


def _bundled(state: State) -> int:
    dialect = state.client.extras
    return (
        dialect.least_bundled_listing if state.setup.settings.value("disableBundledSkills") else dialect.bundled_listing
    )
