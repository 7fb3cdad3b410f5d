"""YAML 1.2 values, and the lines they stand on, from the events of libyaml's parser."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import yaml

MAX_DEPTH = 100
MAX_ALIASED_NODES = 100_000

_CORE_SCHEMA: list[tuple[str, Callable[[str], object]]] = [
    (r"|~|null|Null|NULL", lambda _: None),
    (r"true|True|TRUE", lambda _: True),
    (r"false|False|FALSE", lambda _: False),
    (r"[-+]?[0-9]{1,300}", int),
    (r"0o[0-7]{1,300}|0x[0-9a-fA-F]{1,300}", lambda text: int(text, 0)),
    (r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?", float),
    (r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)", lambda text: float(text.replace(".", ""))),
]


@dataclass
class Document:
    value: object = None
    key_lines: dict[str, int] = field(default_factory=dict)
    string_lines: dict[tuple[str, str], int] = field(default_factory=dict)


class Loader:
    def __init__(self, text: str, closing_bracket_needs_indent: bool) -> None:
        self._text = text
        self._strict = closing_bracket_needs_indent
        self._events: Iterator[yaml.Event] = yaml.parse(text, Loader=yaml.CBaseLoader)
        self._anchors: dict[str, tuple[object, int]] = {}
        self._nodes = 0
        self._document = Document()
        self._key = ""

    def get_single_data(self) -> Document:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                self._document.value = self._node(event, 0)
        return self._document

    def dispose(self) -> None:
        pass

    def _node(self, event: yaml.NodeEvent, depth: int) -> object:
        before = self._nodes
        self._nodes += 1
        if depth > MAX_DEPTH or self._nodes > MAX_ALIASED_NODES:
            raise yaml.YAMLError
        value: object
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise yaml.YAMLError
            value, size = self._anchors[event.anchor]
            self._nodes += size
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = event.value
            if not event.style and event.tag != "tag:yaml.org,2002:str":
                value = next((f(event.value) for rx, f in _CORE_SCHEMA if re.fullmatch(rx, event.value)), value)
            self._document.string_lines.setdefault((self._key, event.value), event.start_mark.line)  # type: ignore[union-attr]
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(child, depth + 1) for child in self._children(event, depth)]
        else:
            value, children = {}, self._children(event, depth)
            for child in children:
                key = str(self._node(child, depth + 1))
                if not depth:
                    self._key = key
                    self._document.key_lines[key] = child.start_mark.line  # type: ignore[union-attr]
                value[key] = self._node(next(children), depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._nodes - before
        return value

    def _children(self, start: yaml.NodeEvent, depth: int) -> Iterator[yaml.NodeEvent]:
        for event in self._events:
            is_node = isinstance(event, yaml.NodeEvent)
            flush = event.start_mark.column == 0  # type: ignore[union-attr]
            if start.flow_style and depth and flush and (is_node or self._strict):  # type: ignore[attr-defined]
                raise yaml.YAMLError
            if not isinstance(event, yaml.NodeEvent):
                return
            yield event
