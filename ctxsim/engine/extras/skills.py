"""Invoking a skill, and what a compaction keeps of it."""

from dataclasses import replace

from ctxsim.engine import reading
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Skill
from ctxsim.engine.extras import hook_files, hooks, skill_text, skill_waking
from ctxsim.engine.extras.skill_files import SkillFile
from ctxsim.engine.extras.state import Invocation
from ctxsim.engine.items import Item
from ctxsim.engine.turn import Turn
from ctxsim.errors import suggestion
from ctxsim.text.javascript import first_units, length, trim

_PREAMBLE, _PREAMBLE_TOKENS = 33, 10
_REPEAT_WRAPPING = 20
_KEPT_WRAPPING, _EACH_KEPT_WRAPPING = 212, 17
_MOST_EACH, _CUT_TO, _MOST_IN_ALL = 5_000, 19_900, 25_000


def accepts(turn: Turn, event: Skill) -> bool:
    return find(turn, event.skill, typed=False) is not None


def invoke(turn: Turn, event: Skill) -> bool:
    skill = find(turn, event.skill, typed=False)
    return skill is not None and _invoke(turn, skill, event.arguments, typed=False)


def typed(turn: Turn, prompt: str, name: str, arguments: str) -> bool:
    """The user has typed `/name arguments`. The result says whether the client knows that name."""
    if skill := find(turn, name, typed=True):
        turn.add_text("prompt", None, prompt, "prompt")
        fired = hooks.fire(turn, "UserPromptExpansion", skill.name)
        _invoke(turn, skill, arguments, typed=True)
        turn.add(*fired.items)
    return any(name in (skill.name, *skill.aliases) for skill in skill_waking.awake(turn))


def preload(turn: Turn, name: str, plugin: str | None) -> None:
    known = {skill.name for skill in skill_waking.awake(turn)}
    skill = find(turn, f"{plugin}:{name}" if name not in known and f"{plugin}:{name}" in known else name, typed=False)
    if skill and skill.lacks_description:  # agent-preloads-only-described
        turn.decide(Decision(skill.path, Reason.CALL_FAILED, "a plugin's skill needs a description to be preloaded"))
    elif skill:
        _add_body(turn, skill, "", Reason.PRELOADED)


def find(turn: Turn, name: str, *, typed: bool) -> SkillFile | None:
    """The skill that `name` invokes. If there is none, the reason is recorded."""
    name, awake = trim(name).removeprefix("/"), skill_waking.awake(turn)
    named = [*(skill for skill in awake if skill.name == name), *(skill for skill in awake if name in skill.aliases)]
    # The model gets the runner-up where the winner is barred; the user does not (skill-name-clash).
    for skill in named[:1] if typed else named:
        if not skill.barred(turn.world, typed=typed):
            return skill
    if named and (barred := named[0].barred(turn.world, typed=typed)):
        turn.decide(Decision(named[0].path, Reason.CALL_FAILED, f"of `{barred.name}`", barred.chain))
    elif sleeper := next((skill for skill in skill_waking.asleep(turn) if name in (skill.name, *skill.aliases)), None):
        turn.decide(
            skill_waking.sleeping(sleeper), Decision(sleeper.path, Reason.CALL_FAILED, "the skill still sleeps")
        )
    else:
        hint = f"; {suggestion(name, [skill.name for skill in awake]).removesuffix('.')}" if awake else ""
        turn.decide(Decision(name, Reason.CALL_FAILED, f"the set-up has no such skill{hint}"))
    return None


def restore(turn: Turn) -> None:
    """After a compaction: the latest invocations that fit (skill-compact-cap, skill-compact-budget)."""
    spent, kept = 0, list[Invocation]()
    for invocation in reversed(turn.extras.invoked):
        item, text = invocation.item, invocation.item.text or ""
        cost = (invocation.preamble + length(text) + 2) // 4
        if cost > _MOST_EACH:
            cost, text = _MOST_EACH, first_units(text, _CUT_TO - invocation.preamble)
        if spent + cost > _MOST_IN_ALL:
            turn.decide(Decision(item.path or "", Reason.NO_ROOM, f"{_MOST_IN_ALL:,}"))
            continue
        spent += cost
        wrapping = item.wrapping + _EACH_KEPT_WRAPPING + (0 if kept else _KEPT_WRAPPING)
        cut = item.cut or text != item.text
        turn.add(
            replace(item, text=text, tokens=turn.world.count(text), reason=Reason.COMPACT, wrapping=wrapping, cut=cut)
        )
        turn.decide(Decision(item.path or "", Reason.COMPACT))
        kept.append(invocation)
    turn.extras.restored = tuple(kept)


def _invoke(turn: Turn, skill: SkillFile, arguments: str, *, typed: bool) -> bool:
    turn.extras.uses = tuple(dict.fromkeys((*turn.extras.uses, (skill.name, turn.extras.resumes))))
    if skill.definition.text("context") == "fork":
        turn.decide(Decision(skill.path, Reason.FORKED, "", (skill.definition.place("context"),)))
        turn.add_text("tool_result", skill.path, None, "skill")
        return True
    item = _add_body(turn, skill, arguments, Reason.INVOKED, once=not typed)
    if item is None:
        return False
    extras = turn.extras
    earlier = (invocation for invocation in extras.invoked if invocation.item.name != skill.name)
    extras.invoked = (*earlier, Invocation(item, _PREAMBLE + length(skill.folder) if skill.folder else 0))
    root = skill.plugin.root if skill.plugin else skill.folder
    declared = hook_files.in_frontmatter(turn.setup, skill.definition, skill.scope, root, turn.decisions)
    extras.skill_hooks = tuple(dict.fromkeys((*extras.skill_hooks, *declared)))
    reading.attach_mentioned(turn, item.text or "")
    return True


def _add_body(turn: Turn, skill: SkillFile, arguments: str, reason: Reason, *, once: bool = False) -> Item | None:
    text, is_whole, failed = skill_text.render(turn, skill, arguments)
    if failed:
        turn.decide(Decision(skill.path, Reason.CALL_FAILED, f"its command `{failed}` fails"))
        return None
    wrapping = _PREAMBLE_TOKENS + turn.world.count(skill.folder) if skill.folder else 0
    tokens = turn.world.count(text)
    item = Item(
        "skill", skill.path, text, tokens, reason, is_whole, wrapping=wrapping, scope=skill.scope, name=skill.name
    )
    if once and any(held.path == item.path and held.text == text for held in reversed(turn.log)):
        turn.decide(Decision(skill.path, Reason.ALREADY_LOADED))
        turn.add(Item("reference", skill.path, None, 0, reason, wrapping=_REPEAT_WRAPPING, name=skill.name))
    else:
        turn.decide(Decision(skill.path, reason, skill.name, tokens=tokens))
        turn.add(item)
    return item
