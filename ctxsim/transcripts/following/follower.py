"""Staying with a conversation, or with a project's newest, while logs come, change and go."""

import os
import time
from collections.abc import Callable
from typing import Literal, NamedTuple

from ctxsim.errors import CtxsimError
from ctxsim.transcripts import store
from ctxsim.transcripts.following.growing import FollowedStep, GrowingReplay
from ctxsim.transcripts.following.newest import NewestLog
from ctxsim.transcripts.following.tail import LogRewrittenError
from ctxsim.transcripts.store import Transcript

_MOST_KEPT = 4
"""Conversations. Several may run at once and take turns to be the newest, and none should be read twice."""


class LogChange(NamedTuple):
    kind: Literal["replaced", "truncated", "deleted", "unreadable", "switched", "newer"]
    """`newer` is a conversation that is not followed, since the user named another."""
    session: str


class Polled(NamedTuple):
    changes: list[LogChange]
    steps: list[FollowedStep]


class Follower:
    def __init__(
        self, newest: NewestLog, start: Callable[[Transcript], GrowingReplay], named: Transcript | None
    ) -> None:
        """Without a `named` transcript, it follows the newest."""
        self.newest, self.named, self._start = newest, named, start
        self.replay: GrowingReplay | None = None
        """None while there is nothing to follow."""
        self._kept: dict[str, GrowingReplay] = {}
        self._began = time.time()
        self._reported: set[str] = set()

    def poll(self, seconds: float) -> Polled:
        """Read what is new, for about `seconds` at most. If that was too short, `replay.tail.is_behind`."""
        deadline, changes = time.monotonic() + seconds, list[LogChange]()
        # What was followed is read first, so that its last steps come before a newer conversation's first.
        steps = self._read(deadline, changes)
        if steps:
            return Polled(changes, steps)
        before, wanted = self.replay, self._wanted(changes)
        if wanted is None or (before and before.transcript.path == wanted.path):
            return Polled(changes, [])
        kept = self._kept.pop(wanted.path, None)
        self.replay = self._kept[wanted.path] = kept or self._start(wanted)
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        if before:
            changes.append(LogChange("switched", wanted.session))
        return Polled(changes, self._read(deadline, changes))

    def _read(self, deadline: float, changes: list[LogChange]) -> list[FollowedStep]:
        if self.replay is None:
            return []
        transcript = self.replay.transcript
        try:
            return self.replay.new_steps(deadline)
        except LogRewrittenError as error:
            changes.append(LogChange("truncated" if error.is_shorter else "replaced", transcript.session))
        except FileNotFoundError:
            changes.append(LogChange("deleted", transcript.session))
        except OSError:
            changes.append(LogChange("unreadable", transcript.session))
        self.replay = None
        del self._kept[transcript.path]
        self.newest.forget(transcript.path)
        return []

    def _wanted(self, changes: list[LogChange]) -> Transcript | None:
        newest = self.newest.find()
        if self.named is None:
            return newest
        if newest and newest.path not in (self.named.path, *self._reported) and self._has_changed(newest):
            self._reported.add(newest.path)
            changes.append(LogChange("newer", newest.session))
        try:
            return self.replay.transcript if self.replay else store.at(self.named.path)
        except (CtxsimError, OSError):
            return None

    def _has_changed(self, transcript: Transcript) -> bool:
        """Return whether a log was written to while this one was followed."""
        try:
            return os.path.getmtime(transcript.path) > self._began
        except OSError:
            return False
