"""The start, /clear and a resume. Each resets what `restarts` says, and then builds it again."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from ctxsim.engine.agents import agent_models, system_prompt
from ctxsim.engine.catalog import catalog, mcp, plugin_sources
from ctxsim.engine.config import model_notes, shells, unmodelled
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.setup import configure
from ctxsim.engine.conversation import additions
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.details import Name
from ctxsim.engine.event_base import Event
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import sources, startup
from ctxsim.engine.items import FILE_KINDS, Item, Log
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.parts import ConversationState, EventState, ProcessState, Turn
from ctxsim.engine.state.restarts import Restart, reset
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World
from ctxsim.fs.interface import FileSystem

_NAMES = {Restart.CLEAR: "/clear", Restart.COMPACT: "/compact", Restart.AUTO_COMPACT: "the automatic compaction"}
_PACE = (
    "This resume loses what skills and hooks added beside parallel calls. "
    "Claude Code keeps that of a call that had ended before the model's next call arrived."
)


def start(launch: Launch, fs: FileSystem, observed: Observed) -> State:
    event, fs = EventState(observed), launch.view(fs)
    world = plugin_sources.with_zips(World(configure(launch, fs, event.decisions), fs))
    state = State(world, fs.horizon, ProcessState(), ConversationState(), event)
    shells.require_one(state.setup, fs)
    if launch.remark:
        state.note(launch.remark)
    if launch.platform.remark and launch.platform is not launch.host:
        state.note(launch.platform.remark)
    for remark in (*unmodelled.notes(state.setup), *model_notes.notes(state.setup, state.setup.model)):
        state.note(remark)
    load_startup_files(state, Reason.SESSION_START)
    _watch_startup_files(state)
    _find_catalog(state)
    conversation = state.conversation
    conversation.persona = system_prompt.main_persona(state)
    agent = conversation.persona.agent
    if agent and not launch.agent_model and (model := agent_models.written(agent)):
        return start(replace(launch, agent_model=model), fs, observed)
    conversation.system, conversation.exchanges = _announced(state, conversation.persona.system), 1
    additions.at_session_start(state, "startup")
    additions.at_prompt(state)
    additions.before_request(state)
    hooks.add(state, "Stop")
    conversation.log_at_reply, conversation.least_usage = conversation.log, state.total
    return state


def clear(state: State, event: Event) -> None:
    state.process.still_typable = state.process.triggered_skills or state.process.still_typable
    begin_again(state, Restart.CLEAR)
    state.conversation.system = _announced(state, state.conversation.system)
    _find_catalog(state)
    additions.at_session_start(state, "clear")


def resume(state: State, event: Event) -> None:
    client, conversation = state.client, state.conversation
    earlier = conversation.startup
    setup = configure(state.setup.launch, state.fs, state.event.decisions, earlier_model=state.model.name)
    for remark in model_notes.notes(setup, setup.model) if setup.model != state.model else ():
        state.note(remark)
    state.world = plugin_sources.with_zips(World(setup, state.fs))
    if not client.resume_keeps_side_items:
        lost = set(map(id, conversation.side_items))
        conversation.log = Log(latest=tuple(item for item in conversation.log if id(item) not in lost))
        if lost:
            state.note(_PACE)
    reset(state, Restart.RESUME)
    state.process.resumes += 1
    conversation.startup = found = startup.discover(state, Reason.SESSION_START)
    if client.resume_appends_changes:
        for item in found.changed_since(earlier):
            state.add(item)
            conversation.record_copy(item, is_from_resume=True)
    else:
        conversation.front = found.items
    _rebuild_seen_files(state)
    _find_catalog(state)
    conversation.persona = system_prompt.main_persona(state)
    conversation.invoked_skills = conversation.restored_skills
    if client.resume_keeps_system_prompt:
        known = {item.name for item in conversation.system if item.kind == "mcp_server"}  # mcp-allowed
        added = (item for item in conversation.persona.system if item.kind == "mcp_server" and item.name not in known)
        conversation.system = (*_announced(state, added), *conversation.system)
    else:
        conversation.system = conversation.persona.system
    history = list(conversation.log)
    if not client.resume_keeps_pre_tool_context:
        kept = set(map(id, conversation.kept))  # auto-keeps-pre-tool-context-for-resume
        conversation.log = Log(
            latest=tuple(item for item in history if item.reason != "PreToolUse" or id(item) in kept)
        )
    listed = {item.name for item in history if item.kind == "skill_listing"}
    if not client.resume_knows_triggered_skills:  # skill-triggered-again-after-resume
        listed &= {skill.name for skill in skill_triggers.available(state)}
    conversation.listed_skills = {name: text for name, text in conversation.listed_skills.items() if name in listed}
    additions.at_session_start(state, "resume", history)


def begin_again(state: State, restart: Restart, kept: Collection[Item] = ()) -> None:
    """Empty the context for a compaction or /clear, and read the startup files again. The caller puts `kept` back."""
    conversation, is_clear = state.conversation, restart is Restart.CLEAR
    staying = set(map(id, kept))
    dropped = (item for item in (*conversation.front, *conversation.log) if id(item) not in staying)
    held = (item.path for item in dropped if item.kind in (*FILE_KINDS, "skill"))
    command = Name(_NAMES[restart])
    state.decide(*(Decision(path, Reason.DROPPED, command) for path in dict.fromkeys(held) if path))
    startup_files, front = conversation.startup, tuple(item for item in conversation.front if not item.lazy)
    agents_md_seen = conversation.agents_md_seen
    reset(state, restart)
    if conversation.is_subagent:  # auto-subagent-loses-agents-md
        conversation.agents_md_seen = agents_md_seen
    conversation.system, state.event.has_emptied = conversation.persona.system, True
    is_late = restart is Restart.AUTO_COMPACT and not state.client.auto_compaction_rereads_at_once
    if conversation.is_subagent or is_late:  # a subagent keeps the text that it started with (auto-in-a-subagent)
        conversation.startup, conversation.front = startup_files, front
        conversation.startup_is_stale = not conversation.is_subagent
        state.decide(*(item.decision for item in front if item.decision))
    else:
        load_startup_files(state, Reason.SESSION_START if is_clear else Reason.COMPACT)


def begin_turn(state: State) -> None:
    if not state.conversation.is_subagent:
        state.conversation.turn = Turn()
    if state.conversation.startup_is_stale:
        state.conversation.startup_is_stale = False
        load_startup_files(state, Reason.COMPACT)


def load_startup_files(state: State, reason: Reason) -> None:
    state.conversation.startup = found = startup.discover(state, reason)
    state.conversation.front = found.items


def _announced(state: State, items: Iterable[Item]) -> tuple[Item, ...]:
    """With attachments off, only a compaction names the tools that wait for a search (mcp-with-attachments-off)."""
    return tuple(item for item in items if not (state.setup.attachments_off and mcp.is_deferred(item)))


def _find_catalog(state: State) -> None:
    decisions: list[Decision] = []
    state.process.catalog = found = catalog.discover(state.world, decisions)
    state.decide(*decisions)
    for remark in mcp.notes(found.servers, decisions):
        state.note(remark)


def _rebuild_seen_files(state: State) -> None:
    from ctxsim.engine.tools import changes  # a start needs no tool

    for path, record in state.conversation.calls.items():
        if record.is_blind:  # an edit does not hold the file's text, so that is taken from the disk
            state.remember(path, record.how, partial=record.partial, portion=record.portion, is_blind=True)
        else:
            state.seen_files[path] = record
        if record.how is SeenAs.NAMED:
            state.conversation.ever_named |= {path}
    _watch_startup_files(state)
    changes.report_changes(state)


def _watch_startup_files(state: State) -> None:
    """Only terminal mode does this, and only when its process starts."""
    if state.setup.launch.mode != "terminal":
        return
    for item in state.startup_files:
        source = sources.read(state.world, item.path) if item.path else Reason.MISSING
        if item.path and not isinstance(source, Reason):
            state.remember(item.path, SeenAs.STARTUP, partial=source.document.altered or item.cut, item=item)
