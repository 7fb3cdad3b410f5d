"""Settings files, and how their layers combine."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from ctxsim.engine import json_files
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.json_files import InvalidJson, Json
from ctxsim.text.javascript import trim

Source = Literal["user", "project", "local", "flag", "managed"]


def _is(kind: type) -> Callable[[Json], bool]:
    return lambda value: isinstance(value, kind)


def _is_strings(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


_TYPES: Mapping[str, tuple[str, Callable[[Json], bool]]] = {
    "claudeMdExcludes": ("a list of strings", _is_strings),
    "cleanupPeriodDays": ("a number", _is(float)),
}
"""Keys whose wrong type voids a file (settings-wrong-type). The client knows more keys than are recorded."""


@dataclass(frozen=True)
class Layer:
    source: Source
    path: str
    values: Mapping[str, Json]
    text: str = ""

    def place(self, *strings: str) -> Place:
        return Place(self.path, json_files.line_of(self.text, *strings))


@dataclass(frozen=True)
class Setting:
    value: Json
    layer: Layer
    keys: tuple[str, ...]

    @property
    def place(self) -> Place:
        return self.layer.place(*self.keys)


@dataclass(frozen=True)
class Settings:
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


def read_layer(source: Source, path: str, text: str, decisions: list[Decision]) -> Layer | None:
    """A file's settings, or None if it is not a JSON object. Wrong types leave the layer without values."""
    try:
        values = json_files.parse_object(text) if trim(text) else {}
    except InvalidJson as problem:
        decisions.append(Decision(path, Reason.INVALID, str(problem), (Place(path, problem.line),)))
        return None
    for key, (expected, fits) in _TYPES.items():
        if key in values and not fits(values[key]):
            place = Place(path, json_files.line_of(text, key))
            if source != "managed":
                decisions.append(Decision(path, Reason.INVALID, f"`{key}` must be {expected}", (place,)))
                return Layer(source, path, {})
            decisions.append(Decision(f"{path}#{key}", Reason.INVALID, f"it must be {expected}", (place,)))
            del values[key]
    return Layer(source, path, values, text)
