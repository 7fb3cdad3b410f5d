"""Invoking a skill, and what a compaction keeps of it."""

from dataclasses import replace

from ctxsim.engine.catalog import hook_files
from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.decisions import Decision, Reason, failure
from ctxsim.engine.details import Because, Cause, Limit, Name
from ctxsim.engine.events import Skill
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import lazy
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_text, skill_triggers
from ctxsim.engine.state.parts import Invocation
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import mentions
from ctxsim.engine.tools.calls import Tool
from ctxsim.errors import suggestion
from ctxsim.text.javascript import first_units, length, trim

_PREAMBLE, _PREAMBLE_TOKENS = 33, 10
_REPEAT_WRAPPING = 20
_KEPT_WRAPPING, _EACH_KEPT_WRAPPING = 212, 17
_MOST_EACH, _CUT_TO, _MOST_IN_ALL = 5_000, 19_900, 25_000
REFUSED_COMMAND = "refused_command"
"""The reason of the error for a skill's command that may not run."""


def _accepts(state: State, event: Skill) -> bool:
    return find(state, event.skill, typed=False) is not None


def _permits(state: State, event: Skill) -> bool:
    return state.allow_unless(state.world.denials.of_name(event.tool, event.skill.removeprefix("/")))


def _call(state: State, event: Skill) -> bool:
    skill = find(state, event.skill, typed=False)
    return skill is not None and _invoke(state, skill, event.arguments, typed=False)


SKILL = Tool(_call, _accepts, _permits)


def invoke_typed(state: State, prompt: str, name: str, arguments: str) -> bool:
    """The user has typed `/name arguments`. Return whether Claude Code knows that name."""
    if skill := find(state, name, typed=True):
        fired = hooks.fire(state, "UserPromptExpansion", skill.name)
        if fired.refuser:  # The prompt is erased too (hook-status-2).
            state.decide(failure(skill.path, Cause.HOOK_REFUSES, chain=(fired.refuser.place,)))
            return True
        state.add_text("prompt", None, prompt, "prompt")
        _invoke(state, skill, arguments, typed=True)
        state.add(*fired.items)
    return any(name in (skill.name, *skill.aliases) for skill in skill_triggers.invocable(state, typed=True))


def preload(state: State, name: str, plugin: str | None) -> None:
    """The end of a skill's name will do, after a colon (agent-preloads-by-plain-name, agent-preloads-past-barred)."""
    known = [skill.name for skill in skill_triggers.available(state) if not skill.barred(state.world, typed=False)]
    meant = (name, f"{plugin}:{name}", *(whole for whole in known if whole.endswith(f":{name}")))
    skill = find(state, next((whole for whole in meant if whole in known), name), typed=False)
    if skill and skill.lacks_description:  # agent-preloads-only-described
        state.decide(failure(skill.path, Cause.NO_DESCRIPTION_TO_PRELOAD))
    elif skill:
        _add_body(state, skill, "", Reason.PRELOADED)


def find(state: State, name: str, *, typed: bool) -> SkillFile | None:
    """The skill that `name` invokes. If there is none, the reason is recorded."""
    name, available = trim(name).removeprefix("/"), skill_triggers.invocable(state, typed=typed)
    named = [skill for skill in available if skill.name == name]
    named = named or [skill for skill in available if name in skill.aliases]  # skill-barred-hides-alias
    # The model gets the runner-up where the winner is barred; the user does not (skill-name-clash).
    for skill in named[:1] if typed else named:
        if not skill.barred(state.world, typed=typed):
            return skill
    if named and (barred := named[0].barred(state.world, typed=typed)):
        state.decide(failure(named[0].path, Cause.SKILL_TURNED_OFF, barred.name, barred.chain))
    elif untriggered := next(
        (skill for skill in skill_triggers.waiting(state) if name in (skill.name, *skill.aliases)), None
    ):
        state.decide(skill_triggers.waits(untriggered), failure(untriggered.path, Cause.SKILL_NOT_TRIGGERED))
    else:
        hint = suggestion(name, [skill.name for skill in available]).removesuffix(".") if available else ""
        state.decide(Decision(name, Reason.CALL_FAILED, Because(Cause.NO_SUCH_SKILL, hint=hint)))
    return None


def restore(state: State) -> tuple[Invocation, ...]:
    """After a compaction, add and return the latest invocations that fit (skill-compact-cap, skill-compact-budget)."""
    spent, kept = 0, list[Invocation]()
    for invocation in reversed(state.conversation.invoked_skills):
        item, text = invocation.item, invocation.item.text or ""
        cost = (invocation.preamble + length(text) + 2) // 4
        if cost > _MOST_EACH:
            cost, text = _MOST_EACH, first_units(text, _CUT_TO - invocation.preamble)
        if spent + cost > _MOST_IN_ALL:
            state.decide(Decision(item.path or "", Reason.NO_ROOM, Limit(_MOST_IN_ALL)))
            continue
        spent += cost
        wrapping = item.wrapping + _EACH_KEPT_WRAPPING + (0 if kept else _KEPT_WRAPPING)
        cut = item.cut or text != item.text
        decision = Decision(item.path or "", Reason.COMPACT)
        state.add(
            state.admit(
                decision,
                "skill",
                text,
                size_known=item.size_known,
                wrapping=wrapping,
                scope=item.scope,
                cut=cut,
                name=item.name,
            )
        )
        kept.append(invocation)
    return tuple(kept)


def _invoke(state: State, skill: SkillFile, arguments: str, *, typed: bool) -> bool:
    process = state.process
    # A new process does not know what an earlier one has sent (skill-again-after-resume).
    may_be_held = not process.resumes or (skill.name, process.resumes) in process.skill_uses
    process.count_use(skill.name)
    if skill.definition.text("context") == "fork":
        state.decide(Decision(skill.path, Reason.FORKED, None, (skill.definition.place("context"),)))
        state.add_text("tool_result", skill.path, None, "skill")
        return True
    item = _add_body(state, skill, arguments, Reason.INVOKED, once=may_be_held and not typed)
    if item is None:
        return False
    state.conversation.record_invocation(Invocation(item, _PREAMBLE + length(skill.folder) if skill.folder else 0))
    if skill.folder or not skill.plugin:  # plugin-command-frontmatter
        root = skill.plugin.root if skill.plugin else skill.folder
        declared = hook_files.in_frontmatter(
            state.setup, skill.definition, skill.scope, root, state.event.decisions, of_plugin=bool(skill.plugin)
        )
        state.process.add_skill_hooks(declared)
    mentions.attach_all(state, item.text or "")
    # What earlier calls of the same reply have triggered comes with the skill (parallel-skill-loads-what-is-due).
    state.add(*(file for due in state.take_postponed(lazy.trigger) for file in lazy.load(state, due)))
    return True


def _add_body(state: State, skill: SkillFile, arguments: str, reason: Reason, *, once: bool = False) -> Item | None:
    text, is_whole, failed, wrapping = skill_text.render(state, skill, arguments)
    if failed:
        state.decide(failure(skill.path, Cause.SKILL_COMMAND_FAILS, failed))
        if skill_text.lacks_shell(state):
            state.add_text("tool_result", skill.path, failed, REFUSED_COMMAND)  # the error quotes it
        return None
    wrapping += _PREAMBLE_TOKENS + state.world.count(skill.folder) if skill.folder else 0
    decision = Decision(skill.path, reason, Name(skill.name), tokens=state.world.count(text))
    item = state.world.item_for(
        decision, "skill", text, size_known=is_whole, wrapping=wrapping, scope=skill.scope, name=skill.name
    )
    if once and any(held.path == item.path and held.text == text for held in reversed(state.conversation.log)):
        repeat = Decision(skill.path, Reason.ALREADY_LOADED)
        reference = state.admit(repeat, "reference", None, tokens=0, wrapping=_REPEAT_WRAPPING, name=skill.name)
        state.add(replace(reference, reason=reason))
    else:
        state.decide(decision)
        state.add(item)
    return item
