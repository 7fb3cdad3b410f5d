"""Events as they are typed: `read:src/a.ts`, `compact`."""

from collections.abc import Callable, Mapping

from ctxsim.engine import events
from ctxsim.engine.events import Event
from ctxsim.errors import CtxsimError, suggestion


def _skill(text: str) -> Event:
    name, _, arguments = text.partition(" ")
    return events.Skill(name, arguments)


PLAIN: Mapping[str, Callable[[], Event]] = {
    "compact": events.Compact,
    "auto-compact": events.AutoCompact,
    "clear": events.Clear,
    "resume": events.Resume,
}
WITH_SUBJECT: Mapping[str, tuple[str, Callable[[str], Event]]] = {
    "read": ("PATH", events.Read),
    "write": ("PATH", events.Write),
    "edit": ("PATH", events.Edit),
    "mention": ("PATH", events.Mention),
    "grep": ("PATH", events.Grep),
    "glob": ("PATH", events.Glob),
    "touch": ("PATH", events.Touch),
    "bash": ("COMMAND", events.Bash),
    "skill": ("NAME", _skill),
    "subagent": ("TYPE", events.Subagent),
    "teammate": ("TYPE", events.Teammate),
    "prompt": ("TEXT", events.Prompt),
}


def names_an_event(word: str) -> bool:
    return word.partition(":")[0] in (*PLAIN, *WITH_SUBJECT)


def parse(word: str) -> Event:
    name, colon, subject = word.partition(":")
    if name in PLAIN:
        if colon:
            raise CtxsimError(f"The event `{name}` takes nothing after it, but {word!r} was given.")
        return PLAIN[name]()
    if name not in WITH_SUBJECT:
        raise CtxsimError(f"{word!r} is not an event; {suggestion(name, [*WITH_SUBJECT, *PLAIN])}")
    placeholder, make = WITH_SUBJECT[name]
    if not subject:
        raise CtxsimError(f"The event `{name}` needs a subject, as in {name}:{placeholder}.")
    return make(subject)
