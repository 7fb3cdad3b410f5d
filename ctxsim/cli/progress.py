"""A progress bar on standard error, drawn only on a terminal and only once the work has proved slow."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE = 0.5
"""Seconds before the bar appears."""
_CELLS = 24


@contextmanager
def bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A callback that takes the steps done and their total. The bar is wiped when the block ends."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield None
        return
    due, drawn = time.monotonic() + PATIENCE, ""

    def draw(text: str) -> None:
        nonlocal drawn
        if text != drawn:
            drawn = text
            print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)

    def report(done: int, total: int) -> None:
        if total and time.monotonic() >= due:
            full = _CELLS * done // total
            draw(f"{label} {'█' * full}{'░' * (_CELLS - full)} {100 * done // total}%")

    try:
        yield report
    finally:
        draw("")
