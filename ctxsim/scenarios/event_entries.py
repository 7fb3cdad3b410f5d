"""Events as a scenario or an event list writes them. Each entry's model is made from the event's declaration."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import MISSING, Field, fields
from typing import Annotated, Any, ClassVar, Union, get_args, get_origin

from pydantic import BeforeValidator, Discriminator, Tag, create_model

from ctxsim.engine import events
from ctxsim.engine.events import EVENT_TYPES, Event, EventType
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.scenarios.contents import Given, Yes, built
from ctxsim.scenarios.expect import Expect
from ctxsim.scenarios.strict import Strict


class EventEntry(Strict):
    """Its first key is the event's name, and holds the event's first field. The other fields keep their names."""

    declared: ClassVar[EventType]

    def event(self) -> Event:
        values = {field.name: _value(field, getattr(self, key)) for key, field in _keys(self.declared).items()}
        return self.declared.cls(**values)

    @property
    def inner(self) -> "list[str | EventEntry | ExpectEntry]":
        """The entries inside it, such as a subagent's."""
        keys = (key for key, field in _keys(self.declared).items() if _holds_events(field))
        return [entry for key in keys for entry in getattr(self, key)]


class ExpectEntry(Strict):
    """Not an event: what must hold after the events before it."""

    expect: Expect


def event_of(entry: "str | EventEntry") -> Event:
    return events.parse(entry) if isinstance(entry, str) else entry.event()


def events_of(entries: "Iterable[str | EventEntry | ExpectEntry]") -> list[Event]:
    return [event_of(entry) for entry in entries if not isinstance(entry, ExpectEntry)]


def entry_of(event: Event) -> str | dict[str, Any]:
    """Return the entry, as plain JSON, that gives `event`."""
    entry: dict[str, Any] = {event.name: True}
    for key, field in _keys(EVENT_TYPES[event.name]).items():
        value = getattr(event, field.name)
        if _holds_events(field):
            entry[key] = list(map(entry_of, value))
        elif isinstance(value, bytes):
            entry[key] = {"base64": b64encode(value).decode()}
        elif value is None and _form(field)[1] is not None:
            return str(event)  # Only the word of a write leaves the file's text as it is.
        elif key == event.name or value != _form(field)[1]:
            entry[key] = value
    return entry


def _keys(declared: EventType) -> dict[str, Field[Any]]:
    positional = [field for field in fields(declared.cls) if not field.kw_only]
    named = [*positional[1:], *(field for field in fields(declared.cls) if field.kw_only)]
    first = {declared.name: positional[0]} if positional else {}
    return first | {field.name: field for field in named}


def _holds_events(field: Field[Any]) -> bool:
    return get_origin(field.type) is Iterable


def _holds_content(field: Field[Any]) -> bool:
    return bytes in get_args(field.type)


def _value(field: Field[Any], given: Any) -> Any:
    if _holds_events(field):
        return events_of(given)
    return built(given) if _holds_content(field) and given is not None else given


def _form(field: Field[Any]) -> tuple[Any, Any]:
    """Return the type and the default of a field's key."""
    default = field.metadata.get("scenario_default", field.default)
    if _holds_events(field):
        return list["Entry"], ... if default is MISSING else []
    if _holds_content(field):
        return Given | None, default
    return type(default) if isinstance(default, str) else field.type, ... if default is MISSING else default


def _model(declared: EventType) -> type[EventEntry]:
    forms: dict[str, Any] = {declared.name: (Yes, ...)} | {key: _form(field) for key, field in _keys(declared).items()}
    model = create_model(f"{declared.cls.__name__}Entry", __base__=EventEntry, __module__=__name__, **forms)
    model.declared, model.__doc__ = declared, declared.cls.__doc__
    return model


_ENTRIES: dict[str, type[Strict]] = {name: _model(declared) for name, declared in EVENT_TYPES.items()}
_ENTRIES["expect"] = ExpectEntry


def _tag(given: Any) -> str:
    keys = type(given).model_fields if isinstance(given, Strict) else given
    return "<word>" if isinstance(given, str) else f"<{next(key for key in keys if key in _ENTRIES)}>"


def _names_an_event(given: Any) -> Any:
    if isinstance(given, str):
        try:
            events.parse(given)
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
