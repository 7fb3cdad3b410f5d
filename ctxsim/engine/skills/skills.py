"""Invoking a skill, and what a compaction keeps of it."""

from dataclasses import replace

from ctxsim.engine.catalog import hook_files
from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Skill
from ctxsim.engine.hooks import hooks
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_text, skill_triggers
from ctxsim.engine.state.parts import Invocation
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import reading
from ctxsim.errors import suggestion
from ctxsim.text.javascript import first_units, length, trim

_PREAMBLE, _PREAMBLE_TOKENS = 33, 10
_REPEAT_WRAPPING = 20
_KEPT_WRAPPING, _EACH_KEPT_WRAPPING = 212, 17
_MOST_EACH, _CUT_TO, _MOST_IN_ALL = 5_000, 19_900, 25_000


def accepts(state: State, event: Skill) -> bool:
    return find(state, event.skill, typed=False) is not None


def invoke(state: State, event: Skill) -> bool:
    skill = find(state, event.skill, typed=False)
    return skill is not None and _invoke(state, skill, event.arguments, typed=False)


def typed(state: State, prompt: str, name: str, arguments: str) -> bool:
    """The user has typed `/name arguments`. The result says whether the client knows that name."""
    if skill := find(state, name, typed=True):
        state.add_text("prompt", None, prompt, "prompt")
        fired = hooks.fire(state, "UserPromptExpansion", skill.name)
        _invoke(state, skill, arguments, typed=True)
        state.add(*fired.items)
    return any(name in (skill.name, *skill.aliases) for skill in skill_triggers.awake(state))


def preload(state: State, name: str, plugin: str | None) -> None:
    known = {skill.name for skill in skill_triggers.awake(state)}
    skill = find(state, f"{plugin}:{name}" if name not in known and f"{plugin}:{name}" in known else name, typed=False)
    if skill and skill.lacks_description:  # agent-preloads-only-described
        state.decide(Decision(skill.path, Reason.CALL_FAILED, "a plugin's skill needs a description to be preloaded"))
    elif skill:
        _add_body(state, skill, "", Reason.PRELOADED)


def find(state: State, name: str, *, typed: bool) -> SkillFile | None:
    """The skill that `name` invokes. If there is none, the reason is recorded."""
    name, awake = trim(name).removeprefix("/"), skill_triggers.awake(state)
    named = [*(skill for skill in awake if skill.name == name), *(skill for skill in awake if name in skill.aliases)]
    # The model gets the runner-up where the winner is barred; the user does not (skill-name-clash).
    for skill in named[:1] if typed else named:
        if not skill.barred(state.world, typed=typed):
            return skill
    if named and (barred := named[0].barred(state.world, typed=typed)):
        state.decide(Decision(named[0].path, Reason.CALL_FAILED, f"of `{barred.name}`", barred.chain))
    elif sleeper := next(
        (skill for skill in skill_triggers.asleep(state) if name in (skill.name, *skill.aliases)), None
    ):
        state.decide(
            skill_triggers.sleeping(sleeper), Decision(sleeper.path, Reason.CALL_FAILED, "the skill still sleeps")
        )
    else:
        hint = f"; {suggestion(name, [skill.name for skill in awake]).removesuffix('.')}" if awake else ""
        state.decide(Decision(name, Reason.CALL_FAILED, f"the set-up has no such skill{hint}"))
    return None


def restore(state: State) -> None:
    """After a compaction: the latest invocations that fit (skill-compact-cap, skill-compact-budget)."""
    spent, kept = 0, list[Invocation]()
    for invocation in reversed(state.extras.invoked):
        item, text = invocation.item, invocation.item.text or ""
        cost = (invocation.preamble + length(text) + 2) // 4
        if cost > _MOST_EACH:
            cost, text = _MOST_EACH, first_units(text, _CUT_TO - invocation.preamble)
        if spent + cost > _MOST_IN_ALL:
            state.decide(Decision(item.path or "", Reason.NO_ROOM, f"{_MOST_IN_ALL:,}"))
            continue
        spent += cost
        wrapping = item.wrapping + _EACH_KEPT_WRAPPING + (0 if kept else _KEPT_WRAPPING)
        cut = item.cut or text != item.text
        state.add(
            replace(item, text=text, tokens=state.world.count(text), reason=Reason.COMPACT, wrapping=wrapping, cut=cut)
        )
        state.decide(Decision(item.path or "", Reason.COMPACT))
        kept.append(invocation)
    state.extras.restored = tuple(kept)


def _invoke(state: State, skill: SkillFile, arguments: str, *, typed: bool) -> bool:
    state.extras.uses = tuple(dict.fromkeys((*state.extras.uses, (skill.name, state.extras.resumes))))
    if skill.definition.text("context") == "fork":
        state.decide(Decision(skill.path, Reason.FORKED, "", (skill.definition.place("context"),)))
        state.add_text("tool_result", skill.path, None, "skill")
        return True
    item = _add_body(state, skill, arguments, Reason.INVOKED, once=not typed)
    if item is None:
        return False
    extras = state.extras
    earlier = (invocation for invocation in extras.invoked if invocation.item.name != skill.name)
    extras.invoked = (*earlier, Invocation(item, _PREAMBLE + length(skill.folder) if skill.folder else 0))
    root = skill.plugin.root if skill.plugin else skill.folder
    declared = hook_files.in_frontmatter(state.setup, skill.definition, skill.scope, root, state.decisions)
    extras.skill_hooks = tuple(dict.fromkeys((*extras.skill_hooks, *declared)))
    reading.attach_mentioned(state, item.text or "")
    return True


def _add_body(state: State, skill: SkillFile, arguments: str, reason: Reason, *, once: bool = False) -> Item | None:
    text, is_whole, failed = skill_text.render(state, skill, arguments)
    if failed:
        state.decide(Decision(skill.path, Reason.CALL_FAILED, f"its command `{failed}` fails"))
        return None
    wrapping = _PREAMBLE_TOKENS + state.world.count(skill.folder) if skill.folder else 0
    tokens = state.world.count(text)
    item = Item(
        "skill", skill.path, text, tokens, reason, is_whole, wrapping=wrapping, scope=skill.scope, name=skill.name
    )
    if once and any(held.path == item.path and held.text == text for held in reversed(state.log)):
        state.decide(Decision(skill.path, Reason.ALREADY_LOADED))
        state.add(Item("reference", skill.path, None, 0, reason, wrapping=_REPEAT_WRAPPING, name=skill.name))
    else:
        state.decide(Decision(skill.path, reason, skill.name, tokens=tokens))
        state.add(item)
    return item
