"""Add an entry to a settings file, and leave the rest of its text as it was written."""

import json
import re
from collections.abc import Iterator

from ctxsim.engine.config import json_files
from ctxsim.errors import CtxsimError

_BETWEEN = re.compile(r"[\s\ufeff,:]*")


def with_entry(text: str | None, key: str, name: str, value: str | None) -> str:
    """Return the settings with `name` in the list at `key`, or with a `value`, in the object there."""
    text = text if text and text.strip() else "{}\n"
    try:
        old = json_files.parse_object(text).get(key, [] if value is None else {})
    except json_files.InvalidJson as problem:
        raise CtxsimError(f"The settings cannot be edited, because {problem}.") from None
    if not isinstance(old, list if value is None else dict):
        raise CtxsimError(f"The settings cannot be edited, because `{key}` has the wrong type.")
    new = [*old, name] if isinstance(old, list) else {**old, name: value}
    ending, first = "\r\n" if "\r\n" in text else "\n", re.search(r'(?m)^([ \t]+)"', text)
    indent = first[1] if first else "  "
    written = json.dumps(new, indent=indent, ensure_ascii=False).replace("\n", ending + indent)
    members = list(_members(text))
    for found, start, end in reversed(members):
        if found == key:
            return text[:start] + written + text[end:]
    member = f"{ending}{indent}{json.dumps(key)}: {written}"
    if not members:
        return f"{text[: text.index('{') + 1]}{member}{ending}{text[text.rindex('}') :]}"
    return f"{text[: members[-1][2]]},{member}{text[members[-1][2] :]}"


def _members(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each key of a valid JSON object, with the start and the end of its value."""
    decoder, end = json.JSONDecoder(), text.index("{") + 1
    while text[start := _next(text, end)] != "}":
        key, end = decoder.raw_decode(text, start)
        start = _next(text, end)
        end = decoder.raw_decode(text, start)[1]
        yield key, start, end


def _next(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position
