"""`ctxsim replay --follow`: printing a conversation's steps as its transcript grows."""

import sys
import time
from collections.abc import Iterator

from ctxsim.api.answers.following import FollowAnswer, FollowNews
from ctxsim.cli import output, replay_view
from ctxsim.cli.output import Line, paragraph
from ctxsim.report.following import STOPPED

PAUSE_SECONDS = 0.5


def follow(answer: FollowAnswer) -> None:
    """Ctrl-C is the usual way to end it, and so is no error."""
    try:
        while True:
            news = answer.news()
            _write(list(_lines(news)))
            if not news.has_more:
                time.sleep(PAUSE_SECONDS)
    except KeyboardInterrupt:
        _write([[], [(STOPPED, "dim")]])


def _write(lines: list[Line]) -> None:
    if lines:
        output.write(lines)
        sys.stdout.flush()


def _lines(news: FollowNews) -> Iterator[Line]:
    for change in news.changes:
        yield []
        yield from paragraph(change, "yellow")
    if news.title and news.heading:
        yield from paragraph(news.title, "bold")
        yield from paragraph(str(news.heading), "dim")
        if news.heading.warning:
            yield from paragraph(news.heading.warning, "yellow")
        yield from replay_view.timeline(())
    for step in news.steps:
        yield from replay_view.step_lines(step)
    if news.status:
        yield from paragraph(news.status, "cyan", 6)
    for gap in news.gaps:
        yield from paragraph(gap, "yellow")
