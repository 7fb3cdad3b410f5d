"""Checked expectations in words, for `ctxsim run`, pytest and the editor."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple


@dataclass(frozen=True)
class Expectation:
    """One claim of a scenario's `expect` entry, after it was checked."""

    step: int
    """Its index in the session's steps. For a claim inside a subagent, it is the step of the subagent event."""
    moment: str
    """When it was checked, such as `after step 1 (read:src/a.py)`."""
    claim: str
    passed: bool
    explanation: str
    """Why it fails, on one or more lines. It is empty if the claim holds."""


class ExpectationGroup(NamedTuple):
    """The expectations of one moment."""

    title: str
    expectations: tuple[Expectation, ...]


class ExpectationReport(NamedTuple):
    """What `ctxsim run` prints below the timeline."""

    groups: tuple[ExpectationGroup, ...]
    summary: str

    @staticmethod
    def of(expectations: Sequence[Expectation]) -> "ExpectationReport":
        by_moment = groupby(expectations, lambda expectation: expectation.moment)
        groups = tuple(ExpectationGroup(f"Expected {moment}", tuple(together)) for moment, together in by_moment)
        failed = sum(not expectation.passed for expectation in expectations)
        return ExpectationReport(groups, f"Expectations: {len(expectations) - failed} passed, {failed} failed")
