"""The files that the user or a skill names with `@`. Claude Code attaches them with the Read tool's limits."""

import re
from collections.abc import Callable

from ctxsim import paths
from ctxsim.engine.decisions import failure, no_trigger
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Mention
from ctxsim.engine.instructions import agents_md, copies, lazy
from ctxsim.engine.state.seen_files import WHOLE_FILE, FileRecord, Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import reading
from ctxsim.fs.interface import Entry
from ctxsim.text.javascript import WHITE_SPACE

_MENTION = re.compile(rf'(?:\A|[{WHITE_SPACE}])@(?:"([^"]+)"|([^{WHITE_SPACE}]*[A-Za-z0-9_]))')
_LINES = re.compile(r"([^#]+)(?:#L([0-9]{1,9})(?:-([0-9]{1,9}))?)?.*", re.DOTALL)


def mention(state: State, event: Mention) -> None:
    _attach_token(state, event.path, state.setup.launch.local_syntax.typed)


def attach_all(state: State, text: str) -> None:
    """Attach each `@path`, `@"a path"` or `@path#L3-5` of a text."""
    for token in tokens_in(text):
        _attach_token(state, token, state.setup.locate)


def tokens_in(text: str) -> list[str]:
    return list(dict.fromkeys(quoted or plain for quoted, plain in _MENTION.findall(text)))


def _attach_token(state: State, token: str, locate: Callable[[str, str], str]) -> None:
    """A `#` ends the path, even in a file's name (mention-stops-at-hash). A `cd` moves it (mention-follows-cd)."""
    if "\0" not in token and (found := _LINES.fullmatch(token)):
        lines = slice(max(int(found[2]) - 1, 0), int(found[3] or found[2])) if found[2] else None
        _attach(state, locate(found[1], state.shell_folder), lines)


def _attach(state: State, path: str, lines: slice | None = None) -> None:
    entry, record, client = state.fs.stat(path), state.seen_files.get(path), state.client
    if off := state.setup.attachments_off:
        state.decide(no_trigger(path, Cause.MENTIONS_OFF, off.name, off.chain))
        return
    if not state.allow_unless(reading.denial(state, path, is_attached=True)):
        return
    if client.denied_read_tool_hides_files and not state.allow_unless(state.world.denials.of_every_file(path)):
        return
    if not state.allow_unless(reading.refusal(state, path, is_attached=True)):
        agents_md.on_read(state, path)  # agents-nested-binary-mention
        return
    loaded = []
    if entry and entry.kind == "folder":
        state.decide(no_trigger(path, Cause.MENTIONED_FOLDER))
        state.add_text("tool_result", path, "\n".join(state.fs.names(path)), "mention")
        return
    if entry and record and (record.is_current(entry) or _is_repeat(state, record, entry, lines)):
        state.decide(no_trigger(path, Cause.MODEL_HAS_TEXT))
    elif entry and entry.size > client.read_bytes and paths.extension(path) not in reading.MEDIA:
        state.decide(no_trigger(path, Cause.OVER_KIB, client.read_bytes // 1024))
    else:
        _attach_text(state, path, lines)
        state.event.touched.append(path)
        loaded = [item for due in (*state.take_postponed(lazy.trigger), path) for item in lazy.load(state, due)]
    # Unlike after a read, AGENTS.md files come first (agents-nested-mention-order).
    agents_md.on_read(state, path)
    state.add(*loaded)


def _is_repeat(state: State, record: FileRecord, entry: Entry, lines: slice | None) -> bool:
    if lines is None:
        return not state.client.rereads_unchanged_files and record.answers_read(entry, WHOLE_FILE)
    return not state.client.repeats_mentioned_range and (record.lines, record.time) == (lines, entry.time)


def _attach_text(state: State, path: str, lines: slice | None) -> None:
    if not state.fs.is_file(path):
        state.decide(failure(path, Cause.NO_SUCH_FILE))
        return
    if paths.extension(path) in reading.MEDIA:
        state.add_text("attachment", path, None, "mention")
        return
    rows = reading.text_as_read(state, path).split("\n")
    text = "\n".join(rows[lines or slice(None)])
    if reading.rough_tokens(path, text) > state.setup.read_tokens:
        state.decide(failure(path, Cause.TOO_LONG_TO_ATTACH, state.setup.read_tokens))
        if lines is None:  # it counts as seen in part all the same (mention-too-long-counts-as-seen)
            state.remember(path, SeenAs.READ, partial=True)
        return
    state.add_text("attachment", path, text, "mention")
    copies.record_use(state, path)
    # As in the shell, a range is the whole file only if it goes past the last line (mention-range-twice).
    if lines and (lines.start or lines.stop <= len(rows)):
        state.remember(path, SeenAs.READ, portion=Portion.PART, lines=lines)
    else:
        state.remember(path, SeenAs.READ)
