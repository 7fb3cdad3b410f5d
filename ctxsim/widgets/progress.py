"""A progress bar in a notebook or on a terminal, drawn only once the work has proved slow."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from ctxsim.analysis.map.survey import Progress
from ctxsim.report.html.markup import faint, page, tag

PATIENCE = 0.5
"""Seconds before the bar appears."""


@contextmanager
def bar(label: str) -> Iterator[Progress]:
    """A callback that takes the steps done and their total. The bar is wiped when the block ends."""
    due, shown = time.monotonic() + PATIENCE, -1
    with ExitStack() as ending:
        draw: Progress | None = None

        def report(done: int, total: int) -> None:
            nonlocal draw, shown
            if time.monotonic() >= due and 100 * done // total != shown:
                shown = 100 * done // total
                draw = draw or ending.enter_context(_in_notebook(label) if _kernel() else _on_terminal(label))
                draw(done, total)

        yield report


def _kernel() -> Any:
    return getattr(sys.modules["IPython"].get_ipython(), "kernel", None) if "IPython" in sys.modules else None


@contextmanager
def _in_notebook(label: str) -> Iterator[Progress]:
    output = sys.modules["IPython.display"].display({"text/plain": label}, raw=True, display_id=True)

    def draw(done: int, total: int) -> None:
        drawn = page(label, " ", tag("progress", value=done, max=total), " ", faint(f"{done:,} of {total:,}"))
        output.update({"text/html": drawn}, raw=True)

    try:
        yield draw
    finally:
        output.update({"text/plain": ""}, raw=True)


@contextmanager
def _on_terminal(label: str) -> Iterator[Progress]:
    from rich import console, progress

    errors = console.Console(stderr=True)
    with progress.Progress(console=errors, transient=True, disable=not errors.is_interactive) as shown:
        task = shown.add_task(label)
        yield lambda done, total: shown.update(task, completed=done, total=total)
