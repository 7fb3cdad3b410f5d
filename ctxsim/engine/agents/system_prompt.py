"""What the set-up puts in the main conversation's system prompt: flags, `--agent`, and the output style."""

from collections.abc import Iterator
from typing import NamedTuple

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
_LANGUAGE_WRAPPING = 137
FORCE = "force-for-plugin"


class _OutputStyle(NamedTuple):
    name: str
    definition: Definition | None = None
    """None for one of Claude Code's own."""
    scope: Scope | None = None


def main_persona(state: State) -> Persona:
    """This is done once for each process: a compaction and /clear change none of it."""
    agent, is_message = _main_agent(state), state.client.style_in_history
    base = list(from_flag(state, "--system-prompt"))
    if agent and not base:
        base = [*agents.prompt(state, agent), *agents.memory_index(state, agent)]
    style = _style(state, Switch(base[0].name or "") if base and not is_message else None)
    styles = [style] if style and not is_message else []
    language = _language(state)
    languages = [language] if language and not (base or state.client.language_in_history) else []
    servers = state.process.catalog.servers if agent is None or "mcp" in agent.tools else ()  # agent-main-without-mcp
    system = (*servers, *base, *languages, *styles, *from_flag(state, "--append-system-prompt"))
    return Persona(agent, not base, system, style, language=language, keeps_coding=_keeps_coding(state, style))


def send_style(state: State) -> None:
    """Where the style or the language is a message, send it unless it is the latest that was sent."""
    persona, client = state.conversation.persona, state.client
    for wanted, is_message in (
        (persona.style, client.style_in_history),
        (persona.language, client.language_in_history),
    ):
        if wanted and is_message:
            latest = next((item for item in reversed(state.conversation.log) if item.kind == wanted.kind), None)
            if latest != wanted:
                state.add(wanted)


def from_flag(state: State, flag: str) -> Iterator[Item]:
    """The text of `flag`, or of the file that `flag-file` names."""
    arguments = state.setup.launch.arguments
    text = arguments.last(flag)
    if (file := arguments.last(f"{flag}-file")) is not None:
        if text is not None:
            raise CtxsimError(f"Claude Code takes {flag} or {flag}-file, not both.")
        path = state.setup.resolve(file)
        if (text := state.fs.text(path)) is None:
            raise CtxsimError(f"Claude Code's {flag}-file names {path}, which is not a readable file.")
        decision = Decision(path, Reason.SYSTEM_PROMPT, Because(Cause.FILE_OF_FLAG, f"{flag}-file"))
        item = state.admit(decision, "system_prompt", text, name=flag)
    else:
        item = state.world.item("system_prompt", None, text, Reason.SYSTEM_PROMPT, name=flag)
    if text:
        yield item


def _language(state: State) -> Item | None:
    """Return the language's name, in Claude Code's words about it (language, language-with-own-prompt)."""
    language = state.setup.settings.value("language")
    if not language or state.setup.bare:
        return None
    return state.world.item(
        "system_prompt", None, language, Reason.SYSTEM_PROMPT, wrapping=_LANGUAGE_WRAPPING, name="the language setting"
    )


def _keeps_coding(state: State, style: Item | None) -> bool:
    definition = definitions.read(state.world, style.path, []) if style and style.path else None
    return definition is None or definition.flag("keep-coding-instructions")


def _main_agent(state: State) -> Agent | None:
    """Any setting wins over a plugin's, and the last plugin over the others (plugin-forces-style-and-agent)."""
    of_plugins = (plugin.main_agent(state.world) for plugin in reversed(state.process.catalog.plugins))
    chosen = state.setup.launch.arguments.last("--agent") or state.setup.settings.value("agent")
    name = chosen or next(filter(None, of_plugins), None)
    if not name:
        return None
    offered = state.process.catalog.agents
    unprefixed = (agent for agent in offered if agent.name.endswith(f":{name}"))
    agent = agent_files.named(offered, name) or next(unprefixed, None)
    if agent is None:
        state.note(f"There is no agent {name}, so Claude Code starts without one.")
    return agent


def _style(state: State, displaced_by: Switch | None) -> Item | None:
    setup = state.setup
    setting = setup.settings.highest("outputStyle")
    found = _forced(state)
    if found and found.definition:
        place = found.definition.place(FORCE)
        chosen = _named(state, setting.value) if setting else None
        if chosen and chosen.definition and chosen.name != found.name:
            state.decide(Switch(FORCE, (place,)).skips(chosen.definition.path))
    elif setting and setting.value != "default":
        found, place = _named(state, setting.value), setting.place
    else:
        return None
    if off := setup.bare or setup.late_safe_mode or displaced_by:
        name = setting.value if setting else ""
        state.decide(off.skips(found.definition.path if found and found.definition else name))
        return None
    if found is None:
        state.decide(definitions.malformed(f"{place.path}#outputStyle", "no style has that name", place))
        return None
    if found.definition is None:
        return Item("output_style", None, None, 0, Reason.SYSTEM_PROMPT, size_known=False, name=found.name)
    text = trim(found.definition.body)
    details, tokens = Because(Cause.OUTPUT_STYLE), state.world.count(text)
    decision = Decision(found.definition.path, Reason.SYSTEM_PROMPT, details, (place,), tokens=tokens)
    return state.admit(decision, "output_style", text, wrapping=_STYLE_WRAPPING, scope=found.scope, name=found.name)


def _forced(state: State) -> _OutputStyle | None:
    """Return the first style of a plugin that needs no setting, and wins over one (plugin-forces-style)."""
    return next((style for style in _of_plugins(state, []) if style.definition and style.definition.flag(FORCE)), None)


def _named(state: State, name: str) -> _OutputStyle | None:
    alike: dict[str, _OutputStyle] = {}
    for style in _styles(state):
        if style.name == name:
            return style
        if state.client.style_name_ignores_case and style.name.lower() == name.lower():
            alike.setdefault(style.name, style)
    # Letter case counts for the styles of a project or a plugin (style-name-in-another-case).
    return next((style for style in alike.values() if not style.definition or style.scope in ("user", "managed")), None)


def _styles(state: State) -> Iterator[_OutputStyle]:
    """In the order of precedence."""
    decisions = state.event.decisions
    roots = definitions.roots(state.world, "output-styles", decisions)
    for root in sorted(roots, key=lambda root: root.scope == "user"):
        yield from _in_place(state, root.folder, root.scope, "", decisions)
    yield from _of_plugins(state, decisions)
    yield from map(_OutputStyle, _OWN_STYLES)


def _of_plugins(state: State, decisions: list[Decision]) -> Iterator[_OutputStyle]:
    for plugin in state.process.catalog.plugins:
        for place in plugin.places("outputStyles", "output-styles", replaces=True):
            yield from _in_place(state, place, None, f"{plugin.name}:", decisions)


def _in_place(
    state: State, place: str, scope: Scope | None, prefix: str, decisions: list[Decision]
) -> Iterator[_OutputStyle]:
    for path in definitions.markdown_files(state.fs, place):
        if definition := definitions.read(state.world, path, decisions):
            name = definition.text("name") or paths.name(path).removesuffix(".md")
            yield _OutputStyle(prefix + name, definition, scope)
