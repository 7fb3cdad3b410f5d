"""The kinds of events, for the front ends. They are apart from `values` because a plain start needs none."""

from ctxsim.engine import events

__all__ = ["events"]
