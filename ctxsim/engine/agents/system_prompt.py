"""What the set-up puts in the main conversation's system prompt: flags, `--agent`, and the output style."""

from collections.abc import Iterator

from ctxsim import paths
from ctxsim.engine.agents import agents
from ctxsim.engine.catalog import agent_files, definitions
from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.catalog.definitions import Definition
from ctxsim.engine.decisions import Decision, Reason, Switch
from ctxsim.engine.details import Because, Cause
from ctxsim.engine.items import Item, Scope
from ctxsim.engine.state.parts import Persona
from ctxsim.engine.state.state import State
from ctxsim.errors import CtxsimError
from ctxsim.text.javascript import trim

_OWN_STYLES = ("Explanatory", "Learning", "Proactive", "Concise")
_STYLE_WRAPPING = 30


def main_persona(state: State) -> Persona:
    """This is done once for each process: a compaction and /clear change none of it."""
    agent, is_message = _main_agent(state), state.client.style_in_history
    base = list(from_flag(state, "--system-prompt"))
    if agent and not base:
        base = [*agents.prompt(state, agent), *agents.memory_index(state, agent)]
    style = _style(state, Switch(base[0].name or "") if base and not is_message else None)
    styles = [style] if style and not is_message else []
    system = (*state.process.catalog.servers, *base, *styles, *from_flag(state, "--append-system-prompt"))
    return Persona(agent, not base, system, style)


def send_style(state: State) -> None:
    """Where the style is a message, send it unless it is the latest that was sent."""
    style = state.conversation.persona.style
    if style and state.client.style_in_history:
        latest = next((item for item in reversed(state.conversation.log) if item.kind == "output_style"), None)
        if latest != style:
            state.add(style)


def from_flag(state: State, flag: str) -> Iterator[Item]:
    """The text of `flag`, or of the file that `flag-file` names."""
    arguments = state.setup.launch.arguments
    text = arguments.last(flag)
    if (file := arguments.last(f"{flag}-file")) is not None:
        if text is not None:
            raise CtxsimError(f"Claude Code takes {flag} or {flag}-file, not both.")
        path = paths.join(state.setup.cwd, file)
        if (text := state.fs.text(path)) is None:
            raise CtxsimError(f"Claude Code's {flag}-file names {path}, which is not a readable file.")
        decision = Decision(path, Reason.SYSTEM_PROMPT, Because(Cause.FILE_OF_FLAG, f"{flag}-file"))
        item = state.admit(decision, "system_prompt", text, name=flag)
    else:
        item = state.world.item("system_prompt", None, text, Reason.SYSTEM_PROMPT, name=flag)
    if text:
        yield item


def _main_agent(state: State) -> Agent | None:
    name = state.setup.launch.arguments.last("--agent") or state.setup.settings.value("agent")
    agent = agent_files.named(state.process.catalog.agents, name) if name else None
    if name and agent is None:
        state.note(f"There is no agent {name}, so Claude Code starts without one.")
    return agent


def _style(state: State, displaced_by: Switch | None) -> Item | None:
    setup = state.setup
    setting = setup.settings.highest("outputStyle")
    if setting is None or setting.value == "default":
        return None
    found = next((style for style in _styles(state) if style[0] == setting.value), None)
    if off := setup.bare or setup.safe_mode or displaced_by:
        state.decide(off.skips(found[1].path if found else setting.value))
        return None
    if found is None:
        if setting.value in _OWN_STYLES:
            return Item("output_style", None, None, 0, Reason.SYSTEM_PROMPT, size_known=False, name=setting.value)
        state.decide(
            definitions.malformed(f"{setting.layer.path}#outputStyle", "no style has that name", setting.place)
        )
        return None
    name, definition, scope = found
    text = trim(definition.body)
    details, tokens = Because(Cause.OUTPUT_STYLE), state.world.count(text)
    decision = Decision(definition.path, Reason.SYSTEM_PROMPT, details, (setting.place,), tokens=tokens)
    return state.admit(decision, "output_style", text, wrapping=_STYLE_WRAPPING, scope=scope, name=name)


def _styles(state: State) -> Iterator[tuple[str, Definition, Scope | None]]:
    """In the order of precedence."""
    roots = sorted(
        definitions.roots(state.world, "output-styles", state.event.decisions), key=lambda root: root.scope == "user"
    )
    places: list[tuple[str, Scope | None, str]] = [(root.folder, root.scope, "") for root in roots]
    for plugin in state.process.catalog.plugins:
        places += (
            (place, None, f"{plugin.name}:") for place in plugin.places("outputStyles", "output-styles", replaces=True)
        )
    for place, scope, prefix in places:
        for path in definitions.markdown_files(state.fs, place):
            if definition := definitions.read(state.world, path, state.event.decisions):
                yield prefix + (definition.text("name") or paths.name(path).removesuffix(".md")), definition, scope
