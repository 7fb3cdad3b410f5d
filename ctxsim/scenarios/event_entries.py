"""Events as a scenario or an event list writes them."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Annotated, Any, Union

from pydantic import BeforeValidator, Discriminator, Tag

from ctxsim.engine import event_words, events
from ctxsim.engine.events import Event
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.scenarios.contents import Given, Yes, built
from ctxsim.scenarios.expect import Expect
from ctxsim.scenarios.strict import Strict


class _Entry(Strict):
    """Its first field names the event."""

    @abstractmethod
    def event(self) -> Event: ...


class ReadEntry(_Entry):
    read: str

    def event(self) -> Event:
        return events.Read(self.read)


class WriteEntry(_Entry):
    write: str
    text: str = "new\n"

    def event(self) -> Event:
        return events.Write(self.write, self.text)


class EditEntry(_Entry):
    edit: str
    old: str | None = None
    new: str | None = None

    def event(self) -> Event:
        return events.Edit(self.edit, self.old, self.new)


class GrepEntry(_Entry):
    grep: str

    def event(self) -> Event:
        return events.Grep(self.grep)


class GlobEntry(_Entry):
    glob: str

    def event(self) -> Event:
        return events.Glob(self.glob)


class BashEntry(_Entry):
    bash: str

    def event(self) -> Event:
        return events.Bash(self.bash)


class SkillEntry(_Entry):
    skill: str
    arguments: str = ""

    def event(self) -> Event:
        return events.Skill(self.skill, self.arguments)


class SubagentEntry(_Entry):
    subagent: str
    events: list["Entry"] = []  # noqa: RUF012 (pydantic copies it)

    def event(self) -> Event:
        return events.Subagent(self.subagent, events_of(self.events))


class TeammateEntry(_Entry):
    teammate: str
    events: list["Entry"] = []  # noqa: RUF012 (pydantic copies it)

    def event(self) -> Event:
        return events.Teammate(self.teammate, events_of(self.events))


class MentionEntry(_Entry):
    mention: str

    def event(self) -> Event:
        return events.Mention(self.mention)


class PromptEntry(_Entry):
    prompt: str

    def event(self) -> Event:
        return events.Prompt(self.prompt)


class ChangeEntry(_Entry):
    change: str
    text: Given | None = None
    """Without it, the file is deleted."""

    def event(self) -> Event:
        return events.Change(self.change, None if self.text is None else built(self.text))


class TouchEntry(_Entry):
    touch: str

    def event(self) -> Event:
        return events.Touch(self.touch)


class CompactEntry(_Entry):
    compact: Yes

    def event(self) -> Event:
        return events.Compact()


class ClearEntry(_Entry):
    clear: Yes

    def event(self) -> Event:
        return events.Clear()


class ResumeEntry(_Entry):
    resume: Yes

    def event(self) -> Event:
        return events.Resume()


class ExpectEntry(Strict):
    """Not an event: what must hold after the events before it."""

    expect: Expect


_FORMS: list[type[Strict]] = [*_Entry.__subclasses__(), ExpectEntry]
_ENTRIES = {next(iter(entry.model_fields)): entry for entry in _FORMS}


def _tag(given: Any) -> str:
    keys = type(given).model_fields if isinstance(given, Strict) else given
    return "<word>" if isinstance(given, str) else f"<{next(key for key in keys if key in _ENTRIES)}>"


def _names_an_event(given: Any) -> Any:
    if isinstance(given, str):
        try:
            event_words.parse(given)
        except CtxsimError as error:
            raise ValueError(str(error)) from None
    elif not isinstance(given, dict | Strict) or not given:
        raise ValueError("an event is needed, such as `read: PATH` or `compact`")
    elif isinstance(given, dict) and not given.keys() & _ENTRIES.keys():
        first = str(next(iter(given)))
        raise ValueError(f"`{first}` is not an event; {suggestion(first, _ENTRIES)}")
    return given


_TAGGED = (Annotated[str, Tag("<word>")], *(Annotated[entry, Tag(f"<{name}>")] for name, entry in _ENTRIES.items()))
Entry = Annotated[Union[_TAGGED], Discriminator(_tag), BeforeValidator(_names_an_event)]  # type: ignore[valid-type]  # noqa: UP007


def event_of(entry: "str | _Entry") -> Event:
    return event_words.parse(entry) if isinstance(entry, str) else entry.event()


def events_of(entries: "Iterable[str | _Entry | ExpectEntry]") -> list[Event]:
    return [event_of(entry) for entry in entries if not isinstance(entry, ExpectEntry)]
