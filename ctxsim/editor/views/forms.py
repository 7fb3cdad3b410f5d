"""The forms of the parameters in extension/src/protocol.ts."""

from collections.abc import Iterable, Mapping
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from ctxsim.editor.views.tree import Json

_LAUNCH = {"client": str, "model": str, "launchFolder": str}
_TIMELINE = {"settings": dict, "expect": list, "moves": list}
_PARAMS = {"step": int, "line": int, "timeline": dict, "launch": dict}
_PARAMS |= dict.fromkeys(("folder", "file", "opened", "about", "to", "kind"), str)


def checked(params: Any, needed: Iterable[str]) -> Json:
    """Return the parameters of a request, without those that are null."""
    given = _fields({} if params is None else params, _PARAMS, needed)
    if "launch" in given:
        given["launch"] = launch(given["launch"])
    if "timeline" in given:
        given["timeline"] = _fields(given["timeline"], _TIMELINE, _TIMELINE)
        _fields(given["timeline"]["settings"], {"cwd": str}, ())
        for move in given["timeline"]["moves"]:
            _fields(move, {"event": object, "expect": list}, ("event", "expect"))
    return given


def launch(given: Any) -> Json:
    return _fields(given, _LAUNCH, ())


def _fields(given: Any, forms: Mapping[str, type], needed: Iterable[str]) -> Json:
    if not isinstance(given, dict):
        raise JsonRpcInvalidParams(f"An object is needed, with some of {', '.join(forms)}.")
    present = {key: given[key] for key in forms if given.get(key) is not None}
    for key in (*needed, *present):
        if key not in present or not isinstance(present[key], forms[key]):
            raise JsonRpcInvalidParams(f"`{key}` is missing, or has the wrong type.")
    return present
