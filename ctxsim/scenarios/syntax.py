"""Reading the JSON and YAML that users write for ctxsim."""

import json
from collections.abc import Hashable, Iterable
from typing import Any, ClassVar

import yaml

from ctxsim.errors import CtxsimError

MAX_VALUES = 1_000_000
"""With aliases expanded."""


class _YamlLoader(yaml.SafeLoader):
    """Every scalar but null stays text, and the models convert it: `prompt: no` and `read: 1.10` mean what they say."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_document(self, node: yaml.Node) -> Any:
        if _size(node, {}) > MAX_VALUES:
            raise ValueError(f"its aliases expand to more than {MAX_VALUES:,} values")
        return super().construct_document(node)


def load(data: bytes, source: str) -> Any:
    """`source` names the text in errors. It is JSON if it ends in `.json`, and else JSON or YAML."""
    try:
        try:
            return json.loads(data, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            if source.lower().endswith(".json"):
                raise CtxsimError(f"{source}:{error.lineno} is not valid JSON: {error.msg.lower()}.") from None
        return yaml.load(data, _YamlLoader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise CtxsimError(f"{source}{line} is not valid YAML: {error.problem}.") from None
    except (UnicodeError, yaml.YAMLError):
        raise CtxsimError(f"{source} is not text: save it as UTF-8.") from None
    except RecursionError:
        raise CtxsimError(f"{source} is nested too deeply.") from None
    except ValueError as error:
        raise CtxsimError(f"{source} cannot be used: {error}.") from None


def _without_repeats(pairs: Iterable[tuple[Hashable, Any]]) -> dict[Hashable, Any]:
    values = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"it has the key `{key}` twice in one place")
        values[key] = value
    return values


def _size(node: yaml.Node, known: dict[int, int]) -> int:
    if id(node) not in known:
        inner = node.value if isinstance(node, yaml.SequenceNode) else []
        if isinstance(node, yaml.MappingNode):
            _without_repeats((key.value, None) for key, _ in node.value if isinstance(key, yaml.ScalarNode))
            inner = [part for pair in node.value for part in pair]
        known[id(node)] = 1 + sum(_size(part, known) for part in inner)
    return known[id(node)]
