"""YAML 1.2 values, and the lines they stand on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import yaml

from ctxsim.errors import CtxsimError
from ctxsim.text.yaml import yaml_syntax
from ctxsim.text.yaml.yaml_plain import ParsedYaml

MAX_ALIASES = 1000
MAX_ALIASED_SIZE = 8000
"""How many nodes and characters aliases may stand for. Above these two limits, versions of Claude Code differ."""
_ALIASED_NODES_THAT_BREAK = 1 << 25
"""No client reads a text whose aliases stand for this many nodes (yaml-alias-bomb)."""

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


def load(text: str, *, closing_bracket_needs_indent: bool) -> ParsedYaml | None:
    """Return the document, or None if Claude Code's parser would refuse it. Raises `CtxsimError` past a limit."""
    try:
        events = yaml_syntax.events(text, closing_bracket_needs_indent=closing_bracket_needs_indent)
        return _Composer(iter(events)).document()
    except (yaml.YAMLError, ValueError):
        return None


class _YamlNode(NamedTuple):
    value: object
    nodes: int = 1
    characters: int = 0
    height: int = 0


class _Composer:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._document = ParsedYaml()
        self._anchors: dict[str, _YamlNode] = {}
        self._aliases = self._aliased_nodes = self._aliased_characters = 0
        self._past_limit = False
        self._string_lines: dict[str, int] = {}

    def document(self) -> ParsedYaml:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                self._document.value = self._node(event, depth=0).value
        if self._past_limit:
            raise CtxsimError("The frontmatter repeats too much through YAML aliases.")
        return self._document

    def _node(self, event: Any, depth: int) -> _YamlNode:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), depth)
        node = self._scalar(event) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, name: str, depth: int) -> _YamlNode:
        if name not in self._anchors:
            raise yaml.YAMLError(f"no anchor is named {name}")
        node = self._anchors[name]
        self._aliases += 1
        self._aliased_nodes += node.nodes
        self._aliased_characters += node.characters
        if self._aliased_nodes >= _ALIASED_NODES_THAT_BREAK:
            raise yaml.YAMLError("an alias bomb")
        self._past_limit |= (
            self._aliases > MAX_ALIASES
            or self._aliased_nodes + self._aliased_characters > MAX_ALIASED_SIZE
            or depth + node.height > yaml_syntax.MAX_DEPTH
        )
        # Past a limit only the count goes on, to tell a bomb from a text that some client reads.
        return node._replace(value=None) if self._past_limit else node

    def _scalar(self, event: Any) -> _YamlNode:
        text = event.value
        if not event.style and event.tag in _RESOLVED_TAGS:
            for form, convert in _CORE_SCHEMA:
                if form.fullmatch(text):
                    return _YamlNode(convert(text), characters=len(text))
        self._string_lines.setdefault(text, event.start_mark.line)
        return _YamlNode(text, characters=len(text))

    def _collection(self, start: Any, depth: int) -> _YamlNode:
        is_mapping = isinstance(start, yaml.MappingStartEvent)
        children: list[_YamlNode] = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            is_top_key = is_mapping and depth == 0 and len(children) % 2 == 0
            if is_top_key:
                self._string_lines = {}
            children.append(self._node(event, depth + 1))
            if is_top_key:
                key = _key(children[-1].value)
                self._document.key_lines[key] = event.start_mark.line
                self._document.string_lines[key] = self._string_lines = {}
        values = [child.value for child in children]
        return _YamlNode(
            _mapping(values) if is_mapping else values,
            1 + sum(child.nodes for child in children),
            sum(child.characters for child in children),
            1 + max((child.height for child in children), default=0),
        )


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
    """Return a key as JavaScript writes it: `[paths]: x` sets `paths`."""
    if isinstance(value, list):
        return ",".join("" if item is None else _key(item) for item in value)
    if isinstance(value, dict):
        return "[object Object]"
    return value if isinstance(value, str) else "null" if value is None else str(value).lower()
