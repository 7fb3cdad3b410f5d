"""Writing to the terminal or a pipe. Whatever a repository holds stays text."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ctxsim.report.escaping import UNSAFE_IN_TEXT, safe

Span = str | tuple[str, str]
"""Text, or text with a style of rich's."""
Line = Sequence[Span]

PIPE_WIDTH = 80
MAX_WIDTH = 120
_PATCH_STYLES = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}


def width() -> int:
    if not sys.stdout.isatty():
        return PIPE_WIDTH
    from shutil import get_terminal_size  # it brings the compression modules with it

    return max(60, min(get_terminal_size().columns, MAX_WIDTH))


def cells(text: str) -> int:
    """How many columns `text` takes once it is made safe."""
    text = safe(text)
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrapped(text: str, room: int) -> Iterator[str]:
    """`text` in lines of at most `room` columns, broken after a space or else a slash where there is one."""
    text = safe(text)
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
        sys.stdout.writelines("".join(text for text, _ in line).rstrip() + "\n" for line in styled)
        return
    from rich.console import Console  # it honours NO_COLOR, and is slow to import
    from rich.text import Text

    Console(soft_wrap=True).print(Text("\n").join(Text.assemble(*line) for line in styled))


def write_text(text: str) -> None:
    print(safe(text.replace("\r\n", "\n"), multiline=True))


def write_patch(patch: str) -> None:
    """A terminal gets it in colour, and a pipe gets its exact bytes."""
    data = patch.encode(errors="surrogateescape")
    if sys.stdout.isatty():
        shown = (line.rstrip("\r").expandtabs() for line in data.decode(errors="replace").split("\n")[:-1])
        write([(line, _PATCH_STYLES.get(line[:1], ""))] for line in shown)
    else:
        sys.stdout.buffer.write(data)


def write_json(document: Mapping[str, Any]) -> None:
    print(json_text(document))


def json_text(document: Mapping[str, Any]) -> str:
    import json

    text = json.dumps(document, ensure_ascii=False, indent=1)
    return re.sub(UNSAFE_IN_TEXT, lambda found: json.dumps(found[0])[1:-1].replace("\x7f", "\\u007f"), text)


def complain(sentence: str) -> None:
    print(f"ctxsim: {safe(sentence)}", file=sys.stderr)
