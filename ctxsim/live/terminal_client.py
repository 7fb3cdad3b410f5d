"""A running client in terminal mode, behind a pseudo-terminal. The screen is read only to know when to type."""

import json
import os
import pty
import re
import select
import subprocess
import termios
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from ctxsim.engine.config import json_files
from ctxsim.live.print_client import EXIT_SECONDS, TURN_SECONDS, ClientError, kill_group
from ctxsim.live.scripted_api import PLACEHOLDER_KEY

_ESCAPES = re.compile(r"\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[[0-?]*[ -/]*[@-~]|\x1b\(?.")
_TITLE = re.compile(r"\x1b\]0;(.)")
_IDLE = "✳"
"""How the window's title starts while Claude Code waits for the user."""
_DIALOG = re.compile(r"entertoconfirm|esctocancel")
_ANSWER = re.compile(r"(\d\.)?(no,disableexternal|yes(?!,allowexternal))")
"""The user trusts the folder, keeps outside imports unapproved, and permits a tool call."""
_ENTER, _DOWN = "\r", "\x1b[B"
_SETTLED = 0.4
"""Seconds without output after which the screen is taken to be drawn."""


def onboarded(state: str | None) -> bytes:
    """Return a `.claude.json` that keeps all of `state`, and skips the questions of a first run."""
    kept = json.loads((state or "").removeprefix("\ufeff")) if json_files.object_or_empty(state) else {}
    answered = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [PLACEHOLDER_KEY], "rejected": []},
    }
    return json.dumps(kept | answered).encode()


class TerminalClient:
    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], finished: threading.Event, *, pass_fds: Sequence[int]
    ) -> None:
        """`finished` is set whenever the model ends a turn."""
        self._finished, self._started = finished, False
        self._output, self._title = b"", ""
        self._terminal, theirs = pty.openpty()
        try:
            termios.tcsetwinsize(theirs, (50, 160))
            self._process = subprocess.Popen(
                command,
                env={"TERM": "xterm-256color", **env},
                pass_fds=pass_fds,
                stdin=theirs,
                stdout=theirs,
                stderr=theirs,
                start_new_session=True,
            )
        finally:
            os.close(theirs)

    def say(self, text: str) -> None:
        if not self._started:
            self._wait(lambda quiet: True)
            self._started = True
        self._finished.clear()
        self._submit(text)
        # A slash command may end without asking the model.
        self._wait(lambda quiet: self._finished.is_set() or (text.startswith("/") and quiet > 4 * _SETTLED))

    def quit(self) -> None:
        with suppress(ClientError):  # the terminal closes
            self._submit("/exit")
            self._wait(lambda quiet: quiet > EXIT_SECONDS)

    def kill(self) -> None:
        kill_group(self._process)
        os.close(self._terminal)

    def _submit(self, text: str) -> None:
        self._output = b""
        self._press(f"\x1b[200~{text} \x1b[201~")  # as a paste; the space closes the menu of completions
        # On a busy machine, an Enter that comes before the text is drawn gets lost.
        self._wait_until_drawn(lambda: "".join(text.split()).lower()[:2] in self._screen())
        self._output = b""
        self._press(_ENTER)

    def _wait(self, is_over: Callable[[float], bool]) -> None:
        """Answer dialogs until Claude Code is idle and `is_over` agrees, given the seconds since the last output."""
        deadline, last_output = time.monotonic() + TURN_SECONDS, time.monotonic()
        while time.monotonic() < deadline:
            if self._read_output():
                last_output = time.monotonic()
            elif _DIALOG.search(self._screen()):
                self._answer()
            elif self._title == _IDLE and is_over(time.monotonic() - last_output):
                return
        raise ClientError(
            f"Claude Code was not ready after {TURN_SECONDS:g} seconds; it shows: {self._end_of_screen()}"
        )

    def _answer(self) -> None:
        for _ in range(4):
            if _ANSWER.match(self._screen().rpartition("❯")[2]):
                self._output = b""
                self._press(_ENTER)
                return
            self._press(_DOWN)
            self._wait_until_drawn(lambda: True)
        raise ClientError(f"Claude Code asks what the recorder cannot answer: {self._end_of_screen()}")

    def _wait_until_drawn(self, is_drawn: Callable[[], bool]) -> None:
        deadline = time.monotonic() + EXIT_SECONDS
        while time.monotonic() < deadline and (self._read_output() or not is_drawn()):
            pass

    def _read_output(self) -> bool:
        """Take what Claude Code writes next. False if it stays quiet."""
        if not select.select([self._terminal], [], [], _SETTLED)[0]:
            return False
        try:
            chunk = os.read(self._terminal, 1 << 16)
        except OSError:
            chunk = b""
        if not chunk:
            raise ClientError(f"Claude Code stopped before it answered: {self._end_of_screen()}")
        self._output += chunk
        self._title = next(reversed(_TITLE.findall(self._output.decode(errors="replace"))), self._title)
        return True

    def _press(self, keys: str) -> None:
        os.write(self._terminal, keys.encode(errors="replace"))

    def _end_of_screen(self) -> str:
        return " ".join(self._words())[-300:]

    def _screen(self) -> str:
        """Return what was drawn since the last key, without spaces: Claude Code moves the cursor for those."""
        return "".join(self._words()).lower()

    def _words(self) -> list[str]:
        return _ESCAPES.sub(" ", self._output.decode(errors="replace")).split()
