"""Changes on disk, and the notices that the client sends about watched files."""

import re
from difflib import SequenceMatcher

from ctxsim.engine.events import Change, Touch
from ctxsim.engine.reading import as_read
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
    if turn.setup.attachments_off:
        return
    for path, known in list(turn.table.items()):
        if not known.is_watched or turn.world.denials.of_path(path, "Read"):  # change-to-denied-file
            continue
        if paths.extension(path) in turn.client.binary_extensions:  # change-to-binary-file
            continue
        entry = turn.fs.stat(path)
        if entry is None:
            del turn.table[path]
        elif entry.time > known.time:
            turn.remember(path, Met.CHANGED, item=known.item)
            # An instruction file that was altered is held raw, so its line ends count (change-to-altered-crlf-file).
            before, after = known.raw if known.partial else as_read(known.raw), as_read(turn.table[path].raw)
            lines = [line for _, line, _ in changed_lines(before, after, turn.client.notice_margin)]
            if lines:
                turn.add_text("notice", path, "\n".join(lines), "change", turn.client.wrapping.notice)


def changed_lines(before: str, after: str, margin: int) -> list[tuple[int, str, bool]]:
    """The new lines and the unchanged ones around them, each with its index and whether it is new."""
    # A line's break is a part of it (change-of-final-line-break).
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) or [""] for text in (before, after))
    return [
        (index, new[index].removesuffix("\n"), kind != "equal")
        for group in SequenceMatcher(None, old, new).get_grouped_opcodes(margin)
        for kind, _, _, start, end in group
        for index in range(start, end)
    ]
