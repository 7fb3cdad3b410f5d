"""YAML 1.2 values, and the lines they stand on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from ctxsim.text import yaml_syntax

MAX_ALIASED_SIZE = 200_000
"""How many nodes and characters the aliases of one text may stand for. Further aliases are null."""

_CORE_SCHEMA: list[tuple[re.Pattern[str], Callable[[str], object]]] = [
    (re.compile(r"|~|null|Null|NULL"), lambda _: None),
    (re.compile(r"true|True|TRUE"), lambda _: True),
    (re.compile(r"false|False|FALSE"), lambda _: False),
    (re.compile(r"[-+]?[0-9]{1,300}"), int),
    (re.compile(r"[-+]?0(o[0-7]{1,300}|x[0-9a-fA-F]{1,300})"), lambda text: int(text, 0)),
    (re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"), float),
    (re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"), lambda text: float(text.replace(".", ""))),
]
_RESOLVED_TAGS = {None, *(f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float"))}


@dataclass
class Document:
    """A parsed text. Lines count from 0."""

    value: object = None
    key_lines: dict[str, int] = field(default_factory=dict)
    string_lines: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each top-level key, the first line of each string under it."""


def load(text: str, *, closing_bracket_needs_indent: bool) -> Document | None:
    """The document, or None if the client's parser would refuse it."""
    try:
        events = yaml_syntax.events(text, closing_bracket_needs_indent=closing_bracket_needs_indent)
        return _Composer(iter(events)).document()
    except (yaml.YAMLError, ValueError):
        return None


class _Node(NamedTuple):
    value: object
    size: int
    height: int


class _Composer:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._document = Document()
        self._anchors: dict[str, _Node] = {}
        self._aliased_size = 0
        self._string_lines: dict[str, int] = {}

    def document(self) -> Document:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                self._document.value = self._node(event, depth=0).value
        return self._document

    def _node(self, event: Any, depth: int) -> _Node:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), depth)
        node = self._scalar(event) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, name: str, depth: int) -> _Node:
        if name not in self._anchors:
            raise yaml.YAMLError(f"no anchor is named {name}")
        node = self._anchors[name]
        if self._aliased_size + node.size > MAX_ALIASED_SIZE or depth + node.height > yaml_syntax.MAX_DEPTH:
            return _Node(None, 1, 0)
        self._aliased_size += node.size
        return node

    def _scalar(self, event: Any) -> _Node:
        text = event.value
        self._string_lines.setdefault(text, event.start_mark.line)
        if not event.style and event.tag in _RESOLVED_TAGS:
            for form, convert in _CORE_SCHEMA:
                if form.fullmatch(text):
                    return _Node(convert(text), 1, 0)
        return _Node(text, 1 + len(text), 0)

    def _collection(self, start: Any, depth: int) -> _Node:
        is_mapping = isinstance(start, yaml.MappingStartEvent)
        children: list[_Node] = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(self._node(event, depth + 1))
            if is_mapping and depth == 0 and len(children) % 2:
                key = _key(children[-1].value)
                self._document.key_lines[key] = event.start_mark.line
                self._document.string_lines[key] = self._string_lines = {}
        values = [child.value for child in children]
        size = 1 + sum(child.size for child in children)
        height = 1 + max((child.height for child in children), default=0)
        return _Node(_mapping(values) if is_mapping else values, size, height)


def _mapping(keys_and_values: list[object]) -> dict[str, object]:
    """The last of two equal keys wins (yaml-1-2-values). `<<` adds the keys that are missing (yaml-anchors)."""
    mapping: dict[str, object] = {}
    for key, value in zip(keys_and_values[::2], keys_and_values[1::2], strict=True):
        if key == "<<" and isinstance(value, dict | list):
            for source in value if isinstance(value, list) else [value]:
                if isinstance(source, dict):
                    mapping.update({name: merged for name, merged in source.items() if name not in mapping})
        else:
            mapping[_key(key)] = value
    return mapping


def _key(value: object) -> str:
    return value if isinstance(value, str) else "null" if value is None else str(value).lower()
