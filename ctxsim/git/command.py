"""Calling git so that a repository's configuration cannot run a program.

Use only commands that run no filter, diff driver or hook: never `status`, and `blame` or `diff` only on commits.
"""

import os
import subprocess
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TypeVar

from ctxsim.errors import CtxsimError
from ctxsim.paths import native

T = TypeVar("T")
Diagnosis = Callable[[], str | None]
"""Returns why git will never finish, or None if no cause is known."""

PATIENCE = 5.0
"""Seconds until a diagnosis is asked for. Without one, git goes on: a large tree on a cold disk is slow too."""

_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false")
# A partial clone fetches missing objects through a transport that its own configuration names.
_VARIABLES = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_FLUSH": "1"}
# Hooks export these, and they would lead git away from the repository that is asked about.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(CtxsimError):
    pass


def run(root: str, *arguments: str, stuck: Diagnosis | None = None) -> bytes:
    """Return what git prints in the repository whose top is `root`."""
    return RunningCommand(root, *arguments).output(stuck)


def fields(root: str, *arguments: str, stuck: Diagnosis | None = None) -> list[str]:
    """Return the output of a command that was given `-z`, split into its fields."""
    return RunningCommand(root, *arguments).fields(stuck)


class RunningCommand:
    """A git process that works while the caller does something else. It ends with this object at the latest."""

    def __init__(self, root: str, *arguments: str) -> None:
        self._process = _start(root, arguments, subprocess.DEVNULL, subprocess.PIPE)
        self._failure = f"git {arguments[0]} failed in {root}"
        # git would stand still at a full pipe, so a thread takes its output as it comes.
        self._printed: list[bytes] = []
        self._reader = threading.Thread(target=_collect, args=(self._process, self._printed), daemon=True)
        self._reader.start()
        self._stop = weakref.finalize(self, self._process.kill)

    def output(self, stuck: Diagnosis | None = None) -> bytes:
        """Wait for the process, and return what it printed. Call this once."""
        try:
            self._reader.join(PATIENCE)
            while self._reader.is_alive():
                if stuck and (obstacle := stuck()):
                    raise CtxsimError(obstacle)
                self._reader.join(PATIENCE / 5)
        finally:
            self._stop()
        output, problem = self._printed
        if self._process.returncode:
            cause = problem.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ").rstrip(".")
            raise GitError(f"{self._failure}: {cause or 'it gave no reason'}.")
        return output

    def fields(self, stuck: Diagnosis | None = None) -> list[str]:
        """Like `output`, for a command that was given `-z`."""
        return os.fsdecode(self.output(stuck)).split("\0")[:-1]


def _collect(process: "subprocess.Popen[bytes]", printed: list[bytes]) -> None:
    printed += process.communicate()


class Batch:
    """A git process that answers one request after another. It ends with this object."""

    def __init__(self, root: str, *arguments: str) -> None:
        self._process = _start(root, arguments, subprocess.PIPE, subprocess.DEVNULL)
        self._lock, self._watch = threading.Lock(), _Watchdog(self._process)
        self._failure = f"git {arguments[0]} stopped answering in {root}."
        weakref.finalize(self, _stop, self._process)

    def ask(self, request: bytes, read: Callable[[IO[bytes]], T | None], stuck: Diagnosis | None = None) -> T:
        """Send `request`, and `read` the reply, which is None if it is incomplete."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        with self._lock, self._watch.waiting(stuck):
            try:
                os.write(requests.fileno(), request)
            except OSError:
                raise GitError(self._failure) from None
            reply = read(replies)
        if reply is None:
            raise GitError(self._failure)
        return reply


def _start(root: str, arguments: tuple[str, ...], stdin: int, stderr: int) -> "subprocess.Popen[bytes]":
    folder = native.outer(root)
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    env = {name: value for name, value in os.environ.items() if name not in _REDIRECTS} | _VARIABLES
    env["GIT_CEILING_DIRECTORIES"] = os.path.dirname(folder)
    command = ["git", "-C", folder, "--no-pager", f"--work-tree={folder}", *settings, *arguments]
    try:
        return subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, env=env)
    except OSError as error:
        raise GitError(f"git could not be started: {error.strerror}.") from None


class _Watchdog:
    """Ends a git process that is overdue for a known cause."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._wait: tuple[float, Diagnosis | None] = (0, None)
        self._cause: str | None = None
        threading.Thread(target=self._poll, daemon=True).start()

    @contextmanager
    def waiting(self, stuck: Diagnosis | None) -> Iterator[None]:
        self._wait = (time.monotonic() + PATIENCE, stuck)
        try:
            yield
        finally:
            self._wait = (0, None)
        if self._cause:
            raise CtxsimError(self._cause)

    def _poll(self) -> None:
        while self._process.returncode is None:
            time.sleep(PATIENCE / 5)
            self._stop_if_stuck(*self._wait)

    def _stop_if_stuck(self, deadline: float, stuck: Diagnosis | None) -> None:
        if stuck and deadline < time.monotonic() and (cause := stuck()):
            self._cause = cause
            self._process.kill()


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.kill()
