"""The Read tool."""

from ctxsim import paths
from ctxsim.engine.decisions import Decision, Reason, failure
from ctxsim.engine.details import Because, Cause
from ctxsim.engine.events import Read
from ctxsim.engine.instructions import lazy
from ctxsim.engine.instructions.on_read import loaders
from ctxsim.engine.state.seen_files import WHOLE_FILE, Portion, SeenAs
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
    if event.offset is not None or event.limit is not None:
        state.event.read_by_range.append(path)
    succeeded = _read_file(state, event)
    for load in loaders(state) if succeeded else (lazy.trigger,):
        load(state, path)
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


def refusal(state: State, path: str, *, is_attached: bool = False) -> Decision | None:
    """Return why the Read tool does not try a path, or None if it does."""
    if paths.extension(path) in state.client.binary_extensions:
        return failure(path, Cause.BINARY_FILE)
    return denial(state, path, is_attached=is_attached)


def denial(state: State, path: str, *, is_attached: bool = False) -> Decision | None:
    """`is_attached` says that Claude Code reads the file by itself, as for a mention (deny-mention-through-link)."""
    follows_links = not is_attached or state.client.denies_attachment_through_link
    return state.world.denials.of_path(path, "Read", folder=state.shell_folder, follows_links=follows_links)


def _read_file(state: State, event: Read) -> bool:
    path, client = event.path, state.client
    entry, record = state.fs.stat(path), state.seen_files.get(path)
    if entry is None or entry.kind != "file":
        state.decide(failure(path, Cause.NOT_A_FILE if entry else Cause.NO_SUCH_FILE))
        return False
    if paths.extension(path) in MEDIA:
        state.add_text("read", path, None, "read")
        return True
    if record and not client.rereads_unchanged_files and record.answers_read(entry, event.lines):
        if record.how is SeenAs.CHANGED:  # change-then-read-gives-no-text
            state.remember(path, SeenAs.READ)
        return True
    if entry.size > client.read_bytes and event.limit is None:  # partial-read-of-large-file
        state.decide(failure(path, Cause.OVER_KIB, client.read_bytes // 1024))
        return False
    succeeded = _read_whole(state, path) if event.lines == WHOLE_FILE else _read_lines(state, path, *event.lines)
    if succeeded:
        state.record_call(path, has_text=True)
    return succeeded


def _read_whole(state: State, path: str) -> bool:
    text = text_as_read(state, path)
    page = _first_page(state, path, text)
    if page != text:
        state.decide(Decision(path, Reason.READ_IN_PART, Because(Cause.ONLY_FIRST_PAGE, state.setup.read_tokens)))
    state.add_text("read", path, page, "read")
    state.remember(path, SeenAs.READ, partial=page != text)
    return True


def _read_lines(state: State, path: str, first: int, count: int | None) -> bool:
    rows, lines = text_as_read(state, path).split("\n"), slice(first - 1, count and first - 1 + count)
    text = "\n".join(rows[lines])
    if rough_tokens(path, text) > state.setup.read_tokens:
        state.decide(failure(path, Cause.TOO_MANY_LINES, state.setup.read_tokens))
        return False
    state.add_text("read", path, text, "read")
    # As in a mention, the lines are the whole file only if they go past its last one (partial-read-then-mention).
    if first > 1 or lines.stop <= len(rows) or not text:  # partial-read-of-empty-file
        state.remember(path, SeenAs.READ, portion=Portion.PART, lines=lines, asked=(first, count))
    else:
        state.remember(path, SeenAs.READ, asked=(first, count))
    return True


def _first_page(state: State, path: str, text: str) -> str:
    tokens = rough_tokens(path, text)
    if tokens <= state.setup.read_tokens:
        return text
    lines = text.split("\n")
    return "\n".join(lines[: max(1, int(len(lines) * _PAGE_SHARE * state.setup.read_tokens / tokens))])
