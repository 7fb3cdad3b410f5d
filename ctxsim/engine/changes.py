"""Changes on disk, and the notices that the client sends about watched files."""

from difflib import SequenceMatcher

from ctxsim.engine.events import Change, Touch
from ctxsim.engine.table import Met
from ctxsim.engine.turn import Turn
from ctxsim.errors import CtxsimError
from ctxsim.fs import paths


def change(turn: Turn, event: Change) -> None:
    turn.put(event.path, event.text.encode(errors="replace") if isinstance(event.text, str) else event.text)
    if paths.name(event.path) in ("settings.json", "settings.local.json", "managed-settings.json"):
        turn.note("The client notices changed settings after a delay that varies; here they count from a resume.")


def touch(turn: Turn, event: Touch) -> None:
    data = turn.fs.read(event.path)
    if data is None:
        raise CtxsimError(f"{event.path} cannot be touched, because it is not a file.")
    turn.put(event.path, data)


def check_watched(turn: Turn) -> None:
    """What the client does before each request."""
    for path, known in list(turn.table.items()):
        if not known.is_watched:
            continue
        entry = turn.fs.stat(path)
        if entry is None:
            del turn.table[path]
        elif entry.time > known.time:
            turn.remember(path, Met.WRITTEN, item=known.item)
            lines = _changed_lines(known.raw, turn.table[path].raw, turn.client.notice_margin)
            if lines:
                turn.add_text("notice", path, "\n".join(lines), "change", turn.client.wrapping.notice)


def _changed_lines(before: str, after: str, margin: int) -> list[str]:
    """The new lines with the unchanged ones around them, and no removed ones."""
    old, new = (text.replace("\r\n", "\n").removesuffix("\n").split("\n") for text in (before, after))
    groups = SequenceMatcher(None, old, new).get_grouped_opcodes(margin)
    return [line for group in groups for line in new[group[0][3] : group[-1][4]]]
