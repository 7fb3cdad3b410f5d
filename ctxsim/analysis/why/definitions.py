"""Why a skill, an agent, an agent's memory or an output style is not in context, and what would load it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.analysis.why.prospects import Prospect, agents_of, known_skill, prospect, skills_of, started, style_names
from ctxsim.analysis.why.trials import Trials
from ctxsim.engine.catalog.skill_files import FILE_NAME
from ctxsim.engine.config import arguments
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.details import OtherFile
from ctxsim.engine.events import Skill, Subagent
from ctxsim.engine.items import public_name
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted, size

_AT_HOME = re.compile(r"(.*)/\.claude/(skills|commands|agents|output-styles)/.+")
_IN_A_PLUGIN = re.compile(r"(.*)/(skills|commands|agents)/.+\.md")
_MEMORY = re.compile(r".*/agent-memory(?:-local)?/([^/]+)/(.+)")
_FAULTS = (
    Reason.MALFORMED,
    Reason.SHADOWED,
    Reason.NOT_A_SKILL,
    Reason.SWITCHED_OFF,
    Reason.DUPLICATE,
    Reason.TOO_LARGE,
)
_OF_ITS_ENTRY = (Reason.LISTED, Reason.NOT_LISTED, Reason.SHADOWED, Reason.ASLEEP, Reason.DENIED)


def answer(inquiry: Inquiry, path: str, trials: Trials, lost: Why | None) -> Why | None:
    """None for a file that is none of these."""
    if not inquiry.fs.is_file(path):
        return None
    found = prospect(inquiry, path, trials)
    why = _skill(inquiry, path, trials) or _agent(inquiry, path) or _passed_over(inquiry, path, found)
    if why is None:
        return None
    if lost:
        why = replace(lost, remarks=(*lost.remarks, *_listing(inquiry, path)))
    remarks = (*why.remarks, *_failed_calls(inquiry, path), *(found.remarks if found else ()))
    return replace(why, remarks=remarks, loads_after=found.events if found else ())


def lies_among_them(path: str) -> bool:
    return bool(_AT_HOME.fullmatch(path) or _MEMORY.fullmatch(path)) or paths.name(path) == FILE_NAME


def _skill(inquiry: Inquiry, path: str, trials: Trials) -> Why | None:
    skill = known_skill(inquiry, path, trials)
    if skill is None:
        return None
    tried = inquiry.after(Skill(skill.name))
    failures = (made for made in tried.steps[-1].decisions if made.reason in (Reason.CALL_FAILED, Reason.DENIED))
    made = _about_entry(inquiry, path)
    if forked := next((one for one in tried.made_about(path, tried.steps[-1]) if one.reason is Reason.FORKED), None):
        cause = clause(forked, inquiry.names)
        return inquiry.absent(path, forked.reason, cause, *_listing(inquiry, path), chain=forked.chain)
    if made and made.reason is Reason.ASLEEP and skill not in inquiry.conversation.state.process.triggered_skills:
        idle = [] if inquiry.reach(path) else ["No read of a file that is here now would wake it."]
        return inquiry.absent(path, made.reason, clause(made, inquiry.names), *idle, chain=made.chain)
    if not any(inquiry.is_same(one.path, path) for one in skills_of(inquiry)):
        folder = inquiry.folder_name(paths.join(skill.folder or path, "../../.."))
        return inquiry.absent(path, Reason.ASLEEP, f"the client finds this skill only at a read in {folder}")
    if made and made.reason is Reason.SHADOWED:
        return inquiry.absent(path, made.reason, clause(made, inquiry.names), chain=made.chain)
    refusals = [f"If the model invokes it, {clause(failure, inquiry.names)}." for failure in failures]
    reason = Reason.LISTED if inquiry.entries(path) else Reason.NOT_LISTED
    chain = made.chain if made and made.reason is Reason.NOT_LISTED else ()
    cause = "a skill's body waits until it is invoked"
    return inquiry.absent(path, reason, cause, *_listing(inquiry, path), *([] if chain else refusals[:1]), chain=chain)


def _agent(inquiry: Inquiry, path: str) -> Why | None:
    if not any(inquiry.is_same(agent.path, path) for agent in agents_of(inquiry)):
        return None
    reason = Reason.LISTED if inquiry.entries(path) else Reason.NOT_LISTED
    return inquiry.absent(path, reason, "an agent's body is only that agent's own prompt", *_listing(inquiry, path))


def declared_in(inquiry: Inquiry, path: str) -> Iterator[str]:
    """What the hooks and servers of a settings file have put in context."""
    own = [item for item in inquiry.context if item.kind in ("hook", "mcp_server") and inquiry.is_same(item.path, path)]
    for kind, what in (("hook", "output of its hooks"), ("mcp_server", "tools of its MCP servers")):
        if items := [item for item in own if item.kind == kind]:
            names = ", ".join(dict.fromkeys(public_name(item) or "" for item in items))
            yield f"The model has the {what} ({names}): {size(items)}."
    silent = (made for made in inquiry.decisions if made.reason is Reason.HOOK_SILENT and made.path == path)
    yield from dict.fromkeys(f"As for its hooks, {clause(made, inquiry.names)}." for made in silent)


def _listing(inquiry: Inquiry, path: str) -> Iterator[str]:
    made, entries = _about_entry(inquiry, path), inquiry.entries(path)
    squeezed = next((one for one in inquiry.decisions if one.reason is Reason.SQUEEZED_OUT), None)
    if entries and entries[-1].cut and squeezed:
        yield f"The model sees only its name: {clause(squeezed, inquiry.names)}."
    elif entries:
        yield f"The model sees its entry in the listing ({counted(entries[-1].tokens, 'token')})."
    elif made and made.reason is Reason.NOT_LISTED:
        yield f"The model is not told of it, because {made.detail}."
    elif made and made.reason is not Reason.LISTED:
        yield f"The model is not told of it: {clause(made, inquiry.names)}."
    elif held := [number for number, step in enumerate(inquiry.steps) if inquiry.entries(path, step.context)]:
        yield f"Its entry in the listing was lost at {inquiry.step_name(held[-1] + 1)}."


def _failed_calls(inquiry: Inquiry, path: str) -> Iterator[str]:
    """The latest one."""
    for number, step in reversed(list(enumerate(inquiry.steps))):
        for made in inquiry.made_about(path, step):
            if made.reason is Reason.CALL_FAILED:
                yield f"It did not come with {inquiry.step_name(number)}: {clause(made, inquiry.names)}."
                return


def _about_entry(inquiry: Inquiry, path: str) -> Decision | None:
    about = (made for made in inquiry.decisions if made.reason in _OF_ITS_ENTRY and inquiry.is_same(made.path, path))
    return next(about, None)


def _passed_over(inquiry: Inquiry, path: str, found: Prospect | None) -> Why | None:
    """The answer for a file that lies among definitions, and is not one in force."""
    names, at_home, memory = inquiry.names, _AT_HOME.fullmatch(path), _MEMORY.fullmatch(path)
    if memory:
        return _memory(inquiry, path, memory[1], memory[2], found)
    holders = (
        one for one in skills_of(inquiry) if paths.is_within(inquiry.real(path), inquiry.real(one.folder or one.path))
    )
    if owner := next(holders, None):
        cause = f"of a skill's folder only {FILE_NAME} loads, and the model can choose to read the rest"
        return inquiry.absent(path, "supporting_file", cause, f"It belongs to the skill {owner.name}.")
    for made in (*inquiry.decisions, *inquiry.survey.decisions):
        is_own = inquiry.is_same(made.path, path)
        is_rules = "/.claude/rules/" in f"{made.path}/"
        is_above = path.startswith(f"{made.path}/") and path.endswith(".md") and not is_rules
        if made.reason in _FAULTS and (is_above or (is_own and (at_home or made.reason is Reason.MALFORMED))):
            cause = clause(made, names)
            cause = cause if is_own else f"the client passes over {names(made.path)}, since {cause}"
            return inquiry.absent(path, made.reason, cause, chain=made.chain)
    if style := _style(inquiry, path, found):
        return style
    return _unseen(inquiry, path, at_home[1], at_home[2]) if at_home else _of_a_plugin(inquiry, path)


def _style(inquiry: Inquiry, path: str, found: Prospect | None) -> Why | None:
    for item in inquiry.context:
        if item.kind == "output_style" and item.path and item.name in set(style_names(inquiry, path)):
            return inquiry.absent(
                path, Reason.SHADOWED, clause(Decision(path, Reason.SHADOWED, OtherFile(item.path)), inquiry.names)
            )
    if not found or found.item.kind != "output_style":
        return None
    if inquiry.delegation:
        return inquiry.absent(path, "not_inherited", "an output style reaches no subagent")
    chosen, names = inquiry.setup.settings.highest("outputStyle"), inquiry.names
    cause = f"`outputStyle` chooses {chosen.value}" if chosen else "no `outputStyle` setting chooses it"
    void = (
        f"As for {names(one.path)}, {clause(one, names)}." for one in inquiry.decisions if one.reason is Reason.INVALID
    )
    return inquiry.absent(path, "not_chosen", cause, *dict.fromkeys(void), chain=(chosen.place,) if chosen else ())


def _of_a_plugin(inquiry: Inquiry, path: str) -> Why | None:
    """For a file that would be found if the folder above its skills, commands or agents were loaded as a plugin."""
    part, names, launch = _IN_A_PLUGIN.fullmatch(path), inquiry.names, inquiry.setup.launch
    if not part:
        return None
    root = part[1]
    for made in inquiry.decisions:
        if made.reason is Reason.MALFORMED and made.path.startswith(f"{root}/.claude-plugin/"):
            cause = f"as for {names(made.path)}, {clause(made, names)}"
            return inquiry.absent(path, made.reason, cause, chain=made.chain)
    start = started(inquiry, replace(launch, arguments=arguments.parse(["--plugin-dir", root])))
    if (
        start
        and _about_entry(start, path)
        and (paths.name(path) == FILE_NAME or inquiry.fs.stat(f"{root}/.claude-plugin"))
    ):
        cause = f"the client takes none of its {part[2]} from {names(f'{root}/{part[2]}')}"
        remark = f"It looks in .claude/{part[2]} and in enabled plugins; `claude --plugin-dir {names(root)}` finds it."
        return inquiry.absent(path, "not_found", cause, remark)
    if inquiry.fs.stat(f"{root}/.claude-plugin/plugin.json"):
        return inquiry.absent(path, "not_found", f"its plugin does not count it among its {part[2]}")
    return None


def _memory(inquiry: Inquiry, path: str, folder: str, name: str, found: Prospect | None) -> Why:
    if found:
        return inquiry.absent(path, "agent_memory", f"it is the memory of the agent {found.item.name} alone")
    if name != "MEMORY.md":
        return inquiry.absent(path, "memory_topic", "of an agent's memory, only MEMORY.md loads")
    for agent in (agent for agent in agents_of(inquiry) if agent.memory):
        inner = inquiry.inside(Subagent(agent.name))
        for made in inner.made_about(path, inner.steps[0]) if inner.steps else ():
            cause = f"for the agent {agent.name}, {clause(made, inquiry.names)}"
            return inquiry.absent(path, made.reason, cause, chain=made.chain)
    cause = f"no agent named {folder} has a `memory` that points here"
    remark = "`memory: project` and `memory: local` count from the launch folder, and `memory: user` from ~."
    return inquiry.absent(path, "not_referenced", cause, remark)


def _unseen(inquiry: Inquiry, path: str, folder: str, kind: str) -> Why:
    launch = inquiry.setup.launch
    others = {
        f"in {inquiry.names.from_home(folder)}": replace(launch, folder=folder),
        "without its arguments": replace(launch, arguments=arguments.parse(())),
    }
    cause = f"as it is launched, the client does not count this file among its {kind.replace('-', ' ')}"
    for how, other in others.items():
        start = started(inquiry, other)
        if start and _about_entry(start, path):
            return inquiry.absent(path, "not_found", cause, f"Claude Code finds it when it is launched {how}.")
    return inquiry.absent(path, "not_found", cause)
