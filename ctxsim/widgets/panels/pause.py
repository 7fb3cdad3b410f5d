"""Waiting for the end of the typing."""

import asyncio
from collections.abc import Callable
from time import monotonic

_AFTER_KEY, _BEFORE_SLOW_WORK = 0.15, 0.3
"""Seconds without a key press, before a click that waits and before slow work."""
_CLICK_WAITS = {0.05: 1.5, 2.0: 0.3}
"""How long a click waits for more keys, if it comes within so many seconds of one. The sooner, the more likely."""


class Pause:
    """Runs work once the user has stopped typing.

    Slow work waits so that it does not hold up the keys. A click waits too: while the kernel is busy with one value of
    a box, the browser holds back the next one, and so a click can arrive before keys that were pressed earlier.
    """

    def __init__(self) -> None:
        self._last_key = self._clicks_due = float("-inf")
        self._clicks: list[Callable[[], object]] = []
        self._slow_work: Callable[[], object] | None = None

    def note_key(self) -> None:
        self._last_key = monotonic()
        if self._clicks:
            self._clicks_due = self._last_key + _AFTER_KEY
            later(_AFTER_KEY, self._run_clicks)

    def click(self, action: Callable[[], object]) -> None:
        if not self._clicks:
            since = monotonic() - self._last_key
            self._clicks_due = monotonic() + next((wait for soon, wait in _CLICK_WAITS.items() if since < soon), 0)
        self._clicks.append(action)
        self._run_clicks()

    def slow_work(self, action: Callable[[], object]) -> None:
        """It takes the place of any slow work that still waits."""
        self._slow_work = action
        self._run_slow_work()

    def _run_clicks(self) -> None:
        while self._clicks and not _is_put_off(self._clicks_due, self._run_clicks):
            self._clicks.pop(0)()

    def _run_slow_work(self) -> None:
        if self._slow_work and not _is_put_off(self._last_key + _BEFORE_SLOW_WORK, self._run_slow_work):
            action, self._slow_work = self._slow_work, None
            action()


def _is_put_off(due: float, retry: Callable[[], None]) -> bool:
    left = due - monotonic()
    return left > 0 and later(left, retry)


def later(seconds: float, action: Callable[[], object]) -> bool:
    """Run `action` after a while. Outside a kernel there is nothing to run it, and the result is False."""
    try:
        asyncio.get_running_loop().call_later(seconds, action)
    except RuntimeError:
        return False
    return True
