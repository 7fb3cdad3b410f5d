"""Writing to the terminal or a pipe. Whatever a repository holds stays text."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ctxsim.report.escaping import UNSAFE_IN_TEXT, safe

Span = str | tuple[str, str]
"""Text, or text with a style of rich's."""
Line = Sequence[Span]

PIPE_WIDTH = 80
MIN_WIDTH, MAX_WIDTH = 40, 120
NARROW = 60
_OWN_MARKS = dict.fromkeys(map(ord, "└·…→≠█▉▊▋▌▍▎▏"))
"""Each takes one column. To know that saves importing rich."""
_NEW_ENTRY = "\n  {"
_PATCH_STYLES = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}


def width() -> int:
    if not sys.stdout.isatty():
        return PIPE_WIDTH
    from shutil import get_terminal_size  # it brings the compression modules with it

    return max(MIN_WIDTH, min(get_terminal_size().columns, MAX_WIDTH))


def cells(text: str) -> int:
    """How many columns `text` takes once it is made safe."""
    text = safe(text)
    if text.isascii() or text.translate(_OWN_MARKS).isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrapped(text: str, room: int) -> Iterator[str]:
    """`text` in lines of at most `room` columns, broken after a space or else a slash where there is one."""
    text, room = safe(text), max(room, 2)
    while cells(text[: room * 2 + 1]) > room:
        fits = room
        while cells(text[:fits]) > room:
            fits -= 1
        end = text.rfind(" ", 1, fits + 1) + 1 or text.rfind("/", 1, fits) + 1 or fits
        yield text[:end].rstrip()
        text = text[end:]
    yield text


def paragraph(text: str, style: str = "", indent: int = 0) -> Iterator[Line]:
    return ([" " * indent, (line, style)] for line in wrapped(text, width() - indent))


def write(lines: Iterable[Line]) -> None:
    styled = [
        [(safe(span), "") if isinstance(span, str) else (safe(span[0]), span[1]) for span in line] for line in lines
    ]
    if not sys.stdout.isatty():
        sys.stdout.writelines(_inert("".join(text for text, _ in line)).rstrip() + "\n" for line in styled)
        return
    from rich.console import Console  # it honours NO_COLOR, and is slow to import
    from rich.text import Text

    console, texts = Console(soft_wrap=True), [Text.assemble(*line) for line in styled]
    if width() < NARROW:  # Elsewhere a place stays in one piece, so that it can be clicked.
        texts = [piece for text in texts for piece in text.wrap(console, width())]
    console.print(Text("\n").join(texts))


def write_text(text: str) -> None:
    print(_inert(safe(text.replace("\r\n", "\n"), multiline=True)))


def write_patch(patch: str) -> None:
    """A terminal gets it in colour, and a pipe gets its exact bytes."""
    data = patch.encode(errors="surrogateescape")
    if sys.stdout.isatty():
        shown = (line.rstrip("\r").expandtabs() for line in data.decode(errors="replace").split("\n")[:-1])
        write([(line, _PATCH_STYLES.get(line[:1], ""))] for line in shown)
    else:
        sys.stdout.buffer.write(data)


def write_json(document: Mapping[str, Any]) -> None:
    """A value that is an iterator of dicts is written as a list, while it is being made."""
    for number, (key, value) in enumerate(document.items()):
        sys.stdout.write(f"{',' if number else '{'}\n {_json(key, 1)}: ")
        sys.stdout.writelines(_streamed(value) if isinstance(value, Iterator) else [_json(value, 1)])
    sys.stdout.write("\n}\n")


def complain(sentence: str) -> None:
    if sys.stderr:
        with suppress(OSError):  # There is nowhere left to say so.
            print(_inert(f"ctxsim: {safe(sentence)}"), file=sys.stderr, flush=True)


def _streamed(entries: Iterator[Mapping[str, Any]]) -> Iterator[str]:
    """What an entry's lists share with those of the entry before it is encoded only once."""
    known: dict[int, tuple[object, str]] = {}
    yield "["
    for number, entry in enumerate(entries):
        earlier, known = known, {}
        for place, (key, value) in enumerate(entry.items()):
            yield f"{',' if place or number else ''}{'' if place else _NEW_ENTRY}\n   {_json(key, 3)}: "
            if isinstance(value, list) and value:
                known |= {id(each): earlier.get(id(each)) or (each, _json(each, 4)) for each in value}
                yield "[\n    " + ",\n    ".join([known[id(each)][1] for each in value]) + "\n   ]"
            else:
                yield _json(value, 3)
        yield "\n  }"
    yield "\n ]"


def _json(value: object, depth: int) -> str:
    import json

    text = json.dumps(value, ensure_ascii=False, indent=1).replace("\n", "\n" + " " * depth)
    text = re.sub(UNSAFE_IN_TEXT, lambda found: json.dumps(found[0])[1:-1].replace("\x7f", "\\u007f"), text)
    return text.replace("##[", "#\\u0023[")


def _inert(text: str) -> str:
    """GitHub Actions obeys a line of a log that starts as `::warning::` does, and `##[warning]` anywhere."""
    if "::" in text:
        text = re.sub(r"(?m)^([^\S\n]*):(?=:[\w-]+(?: .*)?::)", r"\1\\x3a", text)
    return text.replace("##[", "#\\x23[")
