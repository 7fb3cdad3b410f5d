"""What was claimed about a context, and what is wrong with the claim."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.facts import FileFacts, PhraseHit
from ctxsim.engine.decisions import Decision
from ctxsim.engine.items import Item


class FileClaim(NamedTuple):
    kind: Literal["loaded", "not_loaded", "listed", "not_listed"]
    path: str


class FilesClaim(NamedTuple):
    kind: Literal["exactly", "order"]
    paths: tuple[str, ...]


class TextClaim(NamedTuple):
    phrase: str
    is_wanted: bool


class BudgetClaim(NamedTuple):
    budget: int
    unknown_sizes: int
    """How many items the budget cannot count."""


class ReachClaim(NamedTuple):
    path: str
    targets: tuple[str, ...]


class SubagentClaim(NamedTuple):
    type: str


Claim = FileClaim | FilesClaim | TextClaim | BudgetClaim | ReachClaim | SubagentClaim


class SimpleProblem(Enum):
    """The problems that have no details."""

    NAMES_NO_FILE = auto()
    PHRASE_NOWHERE = auto()
    LETTER_CASE_DIFFERS = auto()
    TIE_DECIDES = auto()


class WrongFile(NamedTuple):
    """A file that is in context and should not be, or the other way round."""

    evidence: Evidence
    """The conversation that the facts are about. For `reach` it is a fresh one."""
    facts: FileFacts


class NearPhrase(NamedTuple):
    """A line has the same words, with other marks among them."""

    hit: PhraseHit


class PhraseHeldBy(NamedTuple):
    items: tuple[Item, ...]


class TooManyTokens(NamedTuple):
    total: int
    budget: int
    largest: tuple[Item, ...]


class EmptyTargets(NamedTuple):
    targets: tuple[str, ...]


class WrongReach(NamedTuple):
    files: tuple[str, ...]
    loads: bool
    """Whether their read loads the file, which it should not, or does not load it, which it should."""


class SubagentRefused(NamedTuple):
    decisions: tuple[Decision, ...]


class UncertainOrder(NamedTuple):
    paths: tuple[str, str]
    decided_by: Literal["modification_time", "disk", "parallel_calls"]


class WrongOrder(NamedTuple):
    actual: tuple[str, ...]


ClaimProblem = (
    SimpleProblem
    | WrongFile
    | PhraseHit
    | NearPhrase
    | PhraseHeldBy
    | TooManyTokens
    | EmptyTargets
    | WrongReach
    | SubagentRefused
    | UncertainOrder
    | WrongOrder
)


class ClaimResult(NamedTuple):
    evidence: Evidence
    claim: Claim
    problems: tuple[ClaimProblem, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.problems
