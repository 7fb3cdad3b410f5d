"""One function for each of the extension's requests. Those about scenarios import pydantic when first asked."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ctxsim.editor.addresses import path_of
from ctxsim.editor.folder import Folder
from ctxsim.editor.server import Server
from ctxsim.editor.views import choices, context, pages, status
from ctxsim.editor.views.moments import Moment
from ctxsim.editor.views.rows import Json, drawn
from ctxsim.errors import CtxsimError
from ctxsim.paths import native

PROTOCOL = 1
Answer = Callable[[Server, Json], object]


def register(server: Server) -> None:
    def offer(name: str, answer: Answer) -> None:
        @server.feature(f"ctxsim/{name}")
        def handle(asked: Json) -> object:
            try:
                return answer(server, asked)
            except CtxsimError as error:
                raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None

    for name, answer in _ANSWERS.items():
        offer(name, answer)


def _folder(server: Server, asked: Json) -> Folder:
    return server.folders.of(path_of(asked.get("folder", "")))


def _path(uri: str) -> str:
    if path := path_of(uri):
        return path
    raise CtxsimError(f"{uri} is not a file.")


def _context(server: Server, asked: Json) -> Json:
    folder, asked = _followed(server, asked)
    answer: Json = {"folder": folder.uri, **{key: asked[key] for key in ("file", "step") if key in asked}}
    try:
        moment = Moment.of(folder, asked)
        title = context.title(moment, among_others=len(list(server.folders)) > 1)
        return answer | {"title": title, "rows": drawn(context.rows(moment)), "status": status.of(moment)}
    except CtxsimError as error:
        # The answer still names the folder, so that the pickers can put things right.
        stuck = {"text": "ctxsim", "tooltip": str(error), "warning": True}
        return answer | {"title": "", "rows": [], "problem": str(error), "status": stuck}


def _followed(server: Server, asked: Json) -> tuple[Folder, Json]:
    """While a rule is edited, the view stays with the file that it was about, to show what the edit does to that."""
    before, opened = _folder(server, asked), path_of(asked.get("opened", ""))
    if opened is None:
        owner = None if "step" in asked else server.folders.owner(path_of(asked.get("file", "")))
        return server.folders.shown(owner or before), asked
    folder = server.folders.shown(server.folders.owner(opened) or before)
    with suppress(CtxsimError):
        if folder.configures(opened) or ".ctxsim." in opened.rpartition("/")[2]:
            return folder, asked if folder is before else {}
    return folder, {"file": asked["opened"]}


def _choose(server: Server, asked: Json) -> None:
    _folder(server, asked).choose(asked["launch"])
    server.set_up_changed()


def _why(server: Server, asked: Json) -> Json:
    return pages.why(Moment.of(_folder(server, asked), asked), _path(asked["about"]), asked.get("line"))


def _timeline(server: Server, asked: Json) -> list[Json]:
    from ctxsim.editor.views import steps

    return drawn(steps.rows(_folder(server, asked), asked))


def _save_scenario(server: Server, asked: Json) -> Json:
    from ctxsim.editor.views import saving, timelines

    return saving.saved(_folder(server, asked), timelines.Timeline(**asked["timeline"]))


def _open_scenario(server: Server, asked: Json) -> Json:
    from ctxsim.api import scenarios
    from ctxsim.editor.views import timelines

    return asdict(timelines.Timeline.of(scenarios.load(native.outer(_path(asked["file"])))))


_ANSWERS: Mapping[str, Answer] = {
    "context": _context,
    "preview": lambda server, asked: pages.preview(Moment.of(_folder(server, asked), asked)),
    "why": _why,
    "choices": lambda server, asked: list(choices.OFFERS[asked["kind"]](_folder(server, asked), asked)),
    "choose": _choose,
    "timeline": _timeline,
    "saveScenario": _save_scenario,
    "openScenario": _open_scenario,
}
