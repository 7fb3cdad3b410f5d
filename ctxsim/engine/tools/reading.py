"""The Read tool."""

from ctxsim import paths
from ctxsim.engine.decisions import Decision, failure
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Read
from ctxsim.engine.instructions import agents_md, lazy
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools.calls import Tool
from ctxsim.text.javascript import length

MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
"""The model gets these as pictures, whose size is unknown."""
_PAGE_SHARE = 0.85


def _accepts(state: State, event: Read) -> bool:
    return state.allow_unless(refusal(state, event.path))


def _read(state: State, event: Read) -> bool:
    path = event.path
    state.event.touched.append(path)
    succeeded = _read_file(state, path)
    lazy.trigger(state, path)
    if succeeded:
        agents_md.on_read(state, path)
    return succeeded


READ = Tool(_read, _accepts)


def text_as_read(state: State, path: str) -> str:
    return as_read(state.fs.text(path) or "")


def as_read(text: str) -> str:
    """Return a file's text as the Read tool gives it, without the line numbers."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def rough_tokens(path: str, text: str) -> int:
    """Return the count that Claude Code uses when the API gives none, as in recordings."""
    dense = paths.extension(path) in (".json", ".jsonl", ".jsonc")
    return int(length(text) / (2 if dense else 4) + 0.5)


def refusal(state: State, path: str) -> Decision | None:
    """Return why the Read tool does not try a path, or None if it does."""
    if paths.extension(path) in state.client.binary_extensions:
        return failure(path, Cause.BINARY_FILE)
    return denial(state, path)


def denial(state: State, path: str) -> Decision | None:
    return state.world.denials.of_path(path, "Read", folder=state.shell_folder)


def _read_file(state: State, path: str) -> bool:
    entry, record, client = state.fs.stat(path), state.seen_files.get(path), state.client
    if entry is None or entry.kind != "file":
        state.decide(failure(path, Cause.NOT_A_FILE if entry else Cause.NO_SUCH_FILE))
        return False
    if paths.extension(path) in MEDIA:
        state.add_text("read", path, None, "read")
        return True
    reusable = (
        (SeenAs.READ,) if client.rereads_lazy_files else (SeenAs.READ, SeenAs.LAZY, SeenAs.STARTUP, SeenAs.CHANGED)
    )
    if record and record.how in reusable and record.is_current(entry):
        if record.how is SeenAs.CHANGED:  # change-then-read-gives-no-text
            state.remember(path, SeenAs.READ)
        return True
    if entry.size > client.read_bytes:
        state.decide(failure(path, Cause.OVER_KIB, client.read_bytes // 1024))
        return False
    text = text_as_read(state, path)
    page = _first_page(state, path, text)
    if page != text:
        state.decide(failure(path, Cause.ONLY_FIRST_PAGE))
    state.add_text("read", path, page, "read")
    state.remember(path, SeenAs.READ, partial=page != text)
    state.record_call(path, has_text=True)
    return True


def _first_page(state: State, path: str, text: str) -> str:
    tokens = rough_tokens(path, text)
    if tokens <= state.client.read_tokens:
        return text
    lines = text.split("\n")
    return "\n".join(lines[: max(1, int(len(lines) * _PAGE_SHARE * state.client.read_tokens / tokens))])
