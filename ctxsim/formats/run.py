"""The JSON of `run`."""

from collections.abc import Iterable

from ctxsim.analysis.expectations.claims import Outcome
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.formats.document import Model
from ctxsim.formats.timeline import Timeline


class Expectation(Model):
    step: int
    """Its index in `steps`."""
    claim: str
    passed: bool
    message: str
    """Why it fails. Empty if it passes."""


class Run(Timeline):
    expectations: list[Expectation]
    """One for each claim of the scenario's `expect` entries."""

    @classmethod
    def checked(
        cls, conversation: Conversation, outcomes: Iterable[tuple[int, Outcome]], *, with_decisions: bool
    ) -> "Run":
        expectations = [
            Expectation(step=step, claim=outcome.claim, passed=outcome.passed, message=outcome.explanation)
            for step, outcome in outcomes
        ]
        return cls(**dict(Timeline.of(conversation, with_decisions=with_decisions)), expectations=expectations)
