"""What the user types: a command, a skill's name, or text with mentions."""

from ctxsim.engine.conversation import compaction, lifecycle
from ctxsim.engine.events import Clear, Compact, Prompt
from ctxsim.engine.skills import skills
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import mentions


def prompt(state: State, event: Prompt) -> None:
    name, arguments = event.command or (None, "")
    if name == "compact":
        compaction.compact(state, Compact())
    elif name == "clear":
        lifecycle.clear(state, Clear())
    elif not (name and skills.invoke_typed(state, event.text, name, arguments)):
        state.add_text("prompt", None, event.text, event.name)
        if not event.text.startswith("/") or (name and state.client.unknown_command_is_prompt):
            mentions.attach_all(state, event.text)
