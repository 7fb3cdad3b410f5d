"""Settings files, and how their layers combine."""

from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

from ctxsim.engine.config import json_files
from ctxsim.engine.config.json_files import InvalidJson, Json
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.details import Because, Cause
from ctxsim.engine.tables.clients import Client
from ctxsim.text.javascript import trim

Source = Literal["user", "project", "local", "flag", "managed"]


class Layer(NamedTuple):
    source: Source
    path: str
    values: Mapping[str, Json]
    text: str = ""

    def place(self, *strings: str) -> Place:
        return Place(self.path, json_files.line_of(self.text, *strings))


class Setting(NamedTuple):
    value: Json
    layer: Layer
    keys: tuple[str, ...]

    @property
    def place(self) -> Place:
        return self.layer.place(*self.keys)


class Settings(NamedTuple):
    layers: tuple[Layer, ...]
    """Lowest first."""

    def each(self, *keys: str, sources: Collection[Source] | None = None) -> Iterator[Setting]:
        """The value at `keys` in each layer that has one, lowest first."""
        for layer in self.layers:
            value = json_files.dig(layer.values, *keys)
            if value is not None and (sources is None or layer.source in sources):
                yield Setting(value, layer, keys)

    def highest(self, *keys: str, sources: Collection[Source] | None = None) -> Setting | None:
        return next(reversed(list(self.each(*keys, sources=sources))), None)

    def value(self, *keys: str, sources: Collection[Source] | None = None) -> Json:
        setting = self.highest(*keys, sources=sources)
        return setting.value if setting else None

    def strings(self, *keys: str) -> Iterator[Setting]:
        """The lists at `keys` of all layers, joined."""
        for setting in self.each(*keys):
            for item in setting.value if isinstance(setting.value, list) else ():
                if isinstance(item, str):
                    yield Setting(item, setting.layer, (*keys, item))


def read_layer(client: Client, source: Source, path: str, text: str, decisions: list[Decision]) -> Layer | None:
    """A file's settings, or None if it is not a JSON object. Wrong types leave the layer without values."""
    from ctxsim.engine.config import setting_types

    try:
        values = json_files.parse_object(text) if trim(text) else {}
    except InvalidJson as problem:
        decisions.append(
            Decision(path, Reason.INVALID, Because(Cause.BAD_CONTENT, str(problem)), (Place(path, problem.line),))
        )
        return None
    for keys, mistake, voids in list(setting_types.faults(client, values)):
        fault, place = Because(Cause.BAD_CONTENT, mistake), Place(path, json_files.line_of(text, *keys))
        if not voids:
            decisions.append(Decision(f"{path}#{keys[0]}", Reason.MALFORMED, fault, (place,)))
        elif source != "managed":
            decisions.append(Decision(path, Reason.INVALID, fault, (place,)))
            return Layer(source, path, {})
        else:
            decisions.append(Decision(f"{path}#{keys[0]}", Reason.INVALID, fault, (place,)))
            values.pop(keys[0], None)
    return Layer(source, path, values, text)
