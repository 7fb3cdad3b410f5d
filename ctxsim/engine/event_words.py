"""Events as they are typed: `read:src/a.ts`, `compact`."""

from ctxsim.engine.events import EVENT_TYPES, Event
from ctxsim.errors import CtxsimError, suggestion

WORDS = {name: declared for name, declared in EVENT_TYPES.items() if declared.from_word}
"""The events that can be typed as one word."""


def names_an_event(word: str) -> bool:
    return word.partition(":")[0] in WORDS


def parse(word: str) -> Event:
    name, colon, subject = word.partition(":")
    declared = WORDS.get(name)
    if declared is None or declared.from_word is None:
        raise CtxsimError(f"{word!r} is not an event; {suggestion(name, WORDS)}")
    if declared.placeholder is None:
        if colon:
            raise CtxsimError(f"The event `{name}` takes nothing after it, but {word!r} was given.")
        return declared.from_word()
    if not subject:
        raise CtxsimError(f"The event `{name}` needs a subject, as in {declared.word}.")
    return declared.from_word(subject)
