"""Changes on disk, and the notices that Claude Code sends about watched files."""

import re

from ctxsim import paths
from ctxsim.engine.events import Change, Touch
from ctxsim.engine.instructions import copies
from ctxsim.engine.state.seen_files import FileRecord, Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools.reading import as_read, denial, text_as_read
from ctxsim.errors import CtxsimError
from ctxsim.text.javascript import first_units, length

_NOTICE_UNITS, _GAP_UNITS = 8192, 4
_SECRET_NAME = (
    r"\.env\.(?!(?:example|sample|template|dist)$).+|.*\.(?:env|pem|key|p12|pfx|jks|keystore)|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|.*secrets?\.(?:ya?ml|json|toml)"
)


def change(state: State, event: Change) -> None:
    state.put(event.path, event.text.encode(errors="replace") if isinstance(event.text, str) else event.text)
    if paths.name(event.path) in ("settings.json", "settings.local.json", "managed-settings.json"):
        state.note("Claude Code notices changed settings after a delay that varies; here they count from a resume.")


def touch(state: State, event: Touch) -> None:
    data = state.fs.read(event.path)
    if data is None:
        raise CtxsimError(f"{event.path} cannot be touched, because it is not a file.")
    state.put(event.path, data)


def report_changes(state: State) -> None:
    """Tell the model of changes to watched files, as Claude Code does before each request."""
    if state.setup.attachments_off:
        return
    stat = state.fs.stat
    for path, record in list(state.seen_files.items()):
        entry = stat(path)
        if entry and entry.time <= record.time:
            continue
        if not record.is_watched or denial(state, path):  # change-to-denied-file, deny-after-cd-hides-change
            continue
        if paths.extension(path) in state.client.binary_extensions:  # change-to-binary-file
            continue
        if entry is None:
            state.forget(path)
        else:
            _report(state, path, record)


def _report(state: State, path: str, record: FileRecord) -> None:
    client = state.client
    # An instruction file that was altered is held raw, so its line ends count (change-to-altered-crlf-file).
    before, after = record.raw if record.partial else as_read(record.raw), text_as_read(state, path)
    is_unshown = record.lacks_text and not client.shows_change_of_forgotten_text
    state.remember(path, SeenAs.CHANGED, item=record.item, portion=Portion.NONE if is_unshown else Portion.WHOLE)
    state.conversation.record_reread(path)
    if before == after:
        return
    if lines := _within_notice(changed_lines("" if record.lacks_text else before, after, client.notice_margin)):
        shown = "" if is_unshown or _is_secret(state, path) else "\n".join(lines)
        state.add_text("notice", path, shown, "change", client.wrapping.notice)
        copies.record_use(state, path)


def _within_notice(lines: list[tuple[int, str, bool]]) -> list[str]:
    """A notice numbers its lines, marks each gap, and ends with the last line that fits (change-notice-is-cut)."""
    kept, room, following = list[str](), _NOTICE_UNITS + 1, None
    for index, line, _ in lines:
        gap = _GAP_UNITS if kept and index != following else 0
        room, following = room - gap - length(f"{index + 1}\t{line}\n"), index + 1
        if room < 0:
            return kept or [first_units(line, length(line) + room)]
        kept.append(line)
    return kept


def _is_secret(state: State, path: str) -> bool:
    """The names are those of change-to-secret-file."""
    return state.client.hides_changed_secrets and bool(re.fullmatch(_SECRET_NAME, paths.name(path).lower()))


def changed_lines(before: str, after: str, margin: int) -> list[tuple[int, str, bool]]:
    """Return the new lines and the unchanged ones around them, each with its index and whether it is new."""
    from difflib import SequenceMatcher

    # A line's break is a part of it (change-of-final-line-break).
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) or [""] for text in (before, after))
    return [
        (index, new[index].removesuffix("\n"), kind != "equal")
        for group in SequenceMatcher(None, old, new).get_grouped_opcodes(margin)
        for kind, _, _, start, end in group
        for index in range(start, end)
    ]
