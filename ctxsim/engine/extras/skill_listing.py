"""The listing of skills, and the budget that squeezes descriptions out of it."""

import re
from collections.abc import Iterator, Mapping

from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.extras import skill_waking
from ctxsim.engine.extras.skill_files import SkillFile
from ctxsim.engine.items import Item
from ctxsim.engine.turn import Turn
from ctxsim.text.javascript import first_units, length, trim

_BUDGET = 30_000
_SMALL_WINDOW, _SMALL_BUDGET = 200_000, 8_000
_LONGEST_TEXT = 1_536
_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]+")
"""Plain spaces stay (skill-listing-folds-breaks)."""


def send(turn: Turn) -> None:
    """List the skills that this conversation has not been told of."""
    setup, extras = turn.setup, turn.extras
    muted = setup.bare if turn.is_subagent else setup.attachments_off
    if muted or not turn.has_tool("Skill"):
        why = f"{muted.name} turns the listing off" if muted else "the model has no Skill tool here"
        turn.decide(*(Decision(skill.path, Reason.NOT_LISTED, why) for skill in skill_waking.awake(turn)))
        return
    turn.decide(*map(skill_waking.sleeping, skill_waking.asleep(turn)))
    texts = {skill: _text(turn, skill) for skill in _listable(turn)}
    new = {skill: text for skill, text in texts.items() if _is_new(turn, skill.name, text)}
    heads = {skill: _head(turn, skill) for skill in new}
    budget = _budget(turn)
    room = budget - sum(length(head) + 1 for head in heads.values()) - (0 if extras.listed_skills else _bundled(turn))
    tails = {skill: f": {text}" if text else "" for skill, text in new.items()}
    fitting = _fitting(turn, tails, room)
    for skill, tail in tails.items():
        fits = skill in fitting
        entry = heads[skill] + tail * fits
        tokens = turn.world.count(entry)
        turn.add(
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
        turn.decide(Decision(skill.path, Reason.LISTED, skill.name, tokens=tokens))
        if not fits:
            chain = (skill.definition.place("description"),)
            turn.decide(Decision(skill.path, Reason.SQUEEZED_OUT, f"{budget:,}", chain, tokens=turn.world.count(tail)))
    extras.listed_skills = {**extras.listed_skills, **{skill.name: text for skill, text in new.items()}}


def _is_new(turn: Turn, name: str, text: str) -> bool:
    listed = turn.extras.listed_skills
    return name not in listed or (turn.client.extras.relists_changed_skills and listed[name] != text)


def _fitting(turn: Turn, tails: Mapping[SkillFile, str], room: int) -> set[SkillFile]:
    """Those whose description fits. The most used go first, then the latest (skill-listing-favours-used)."""
    used = [name for name, _ in turn.extras.uses]
    rank = {name: (-used.count(name), -index) for index, name in enumerate(used)}
    fitting = set()
    for skill in sorted(tails, key=lambda skill: rank.get(skill.name, (0, 0))):
        if not tails[skill] or length(tails[skill]) <= room:
            room -= length(tails[skill])
            fitting.add(skill)
    return fitting


def _listable(turn: Turn) -> Iterator[SkillFile]:
    winners: dict[str, SkillFile] = {}
    for skill in skill_waking.awake(turn):
        if barred := skill.barred(turn.world, typed=False):
            turn.decide(Decision(skill.path, Reason.NOT_LISTED, f"of `{barred.name}`", barred.chain))
        elif skill.lacks_description:
            turn.decide(Decision(skill.path, Reason.NOT_LISTED, "a plugin's skill needs a description"))
        elif (winner := winners.setdefault(skill.name, skill)) is not skill:
            turn.decide(Decision(skill.path, Reason.SHADOWED, winner.path))
        else:
            yield skill


def _head(turn: Turn, skill: SkillFile) -> str:
    return f"- {skill.name}" + (
        f" ({skill.aliases[0]})" if skill.aliases and turn.client.extras.lists_skill_aliases else ""
    )


def _text(turn: Turn, skill: SkillFile) -> str:
    if skill.override(turn.world)[0] == "name-only":
        return ""
    text = f"{skill.description} - {skill.when_to_use}" if skill.when_to_use else skill.description
    if turn.client.extras.folds_listed_space:
        text = _BREAKS.sub(" ", text)
    longest = int(turn.setup.settings.value("skillListingMaxDescChars") or _LONGEST_TEXT)
    return text if length(text) <= longest else first_units(text, longest - 1) + "…"


def _budget(turn: Turn) -> int:
    given = trim(turn.setup.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET"))
    if re.fullmatch("[0-9]{1,12}", given) and int(given):
        return int(given)
    if turn.extras.resumes and (resumed := turn.client.extras.resumed_listing_budget):
        return resumed
    return _SMALL_BUDGET if turn.setup.launch.window == _SMALL_WINDOW else _BUDGET


def _bundled(turn: Turn) -> int:
    dialect = turn.client.extras
    return (
        dialect.least_bundled_listing if turn.setup.settings.value("disableBundledSkills") else dialect.bundled_listing
    )
