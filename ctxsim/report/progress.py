"""The progress bar, for a terminal and for a notebook. It appears only once the work has proved slow."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

PATIENCE = 0.5
"""Seconds before the bar appears."""

_Callback = Callable[[int, int], None]


@contextmanager
def bar(label: str) -> Iterator[_Callback | None]:
    """Give a callback that takes `(done, total)`, or None if nobody would see a bar. The bar is erased at the end."""
    in_notebook = _is_in_notebook()
    if not in_notebook and not _is_on_terminal():
        yield None
        return
    due, percent = time.monotonic() + PATIENCE, -1
    draw: _Callback | None = None
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal draw, percent
            if total and time.monotonic() >= due and 100 * done // total != percent:
                percent = 100 * done // total
                draw = draw or stack.enter_context(_visible_bar(label, in_notebook=in_notebook))
                draw(done, total)

        yield report


def _is_in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _is_on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


@contextmanager
def _visible_bar(label: str, *, in_notebook: bool) -> Iterator[_Callback]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        console=Console(stderr=True),
        auto_refresh=False,  # A thread that refreshes would make it unsafe to fork workers.
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = progress.add_task(label)
    if not in_notebook:
        with progress:
            yield lambda done, total: progress.update(task, completed=done, total=total, refresh=True)
        return

    # The live display of rich needs ipywidgets in a notebook. A display that is updated in place does not.
    output = sys.modules["IPython.display"].display({"text/plain": label}, raw=True, display_id=True)

    def draw(done: int, total: int) -> None:
        progress.update(task, completed=done, total=total)
        output.update(progress.make_tasks_table(progress.tasks))

    try:
        yield draw
    finally:
        output.update({"text/plain": ""}, raw=True)
