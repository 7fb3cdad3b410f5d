"""Checked expectations in words, for `ctxsim run`, pytest and the editor."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import indent
from typing import NamedTuple, assert_never

from ctxsim.analysis.expectations import results
from ctxsim.analysis.expectations.results import Claim, ClaimProblem, ClaimResult, SimpleProblem, WrongFile
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.facts import PhraseHit
from ctxsim.engine.conversation.compaction import TIE
from ctxsim.engine.items import FILE_KINDS, Item, public_name
from ctxsim.report.escaping import printable
from ctxsim.report.labels import public_label
from ctxsim.report.why.answer import about_file
from ctxsim.report.why.matches import match_of, near_match
from ctxsim.report.why.phrasing import Phrasing
from ctxsim.report.wording import Size, counted

_SIMPLE: Mapping[SimpleProblem, str] = {
    SimpleProblem.NAMES_NO_FILE: "A path that names no file would always pass, so it fails.",
    SimpleProblem.PHRASE_NOWHERE: "No instruction file holds that phrase.",
    SimpleProblem.LETTER_CASE_DIFFERS: "Its letter case differs.",
    SimpleProblem.TIE_DECIDES: f"That is not certain. {TIE}",
}
_ORDER_DECIDED_BY = {
    "modification_time": "a compaction orders files by modification time, and theirs are equal",
    "disk": "Claude Code takes the rules of one folder in the order of the disk, which differs between machines",
    "parallel_calls": "parallel calls load them, in an order that varies from run to run",
}


class CheckedClaim(NamedTuple):
    claim: str
    passed: bool
    explanation: str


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


def worded(result: ClaimResult) -> CheckedClaim:
    words = Phrasing(result.evidence)
    explanation = "\n".join(_problem(words, problem) for problem in result.problems)
    return CheckedClaim(_claim(words, result.claim), result.passed, explanation)


def failure_message(failed: CheckedClaim | Expectation) -> str:
    """Return what pytest shows for a claim that does not hold."""
    title = f"Expected {failed.moment}" if isinstance(failed, Expectation) else "Expected"
    return f"{printable(f'{title}: {failed.claim}')}\n{indent(failed.explanation, '  ')}"


def failure_messages(scenario: str, expectations: Sequence[Expectation]) -> list[str]:
    """Return why the scenario of that name fails as a test. It is empty if it passes."""
    if not expectations:
        return [f"{scenario} has no `expect` entry, so it tests nothing."]
    return [failure_message(expectation) for expectation in expectations if not expectation.passed]


def moment(evidence: Evidence) -> str:
    """Return the name of the latest step, and of the subagent calls that it is inside of."""
    last = max(len(evidence.steps) - 1, 0)
    text = f"after {Phrasing(evidence).step(last)}" if last else "at the start"
    while evidence.parent:
        evidence, call = evidence.parent
        text = f"in step {len(evidence.steps)} ({Phrasing(evidence).event(call)}), {text}"
    return text


def snapshot_in_doubt(name: str, doubted: Iterable[WrongFile]) -> CheckedClaim:
    return _snapshot_claim(name, [*map(_wrong_file, doubted)])


def snapshot_missing(name: str) -> CheckedClaim:
    return _snapshot_claim(name, ["There is no such snapshot yet. Write it with `pytest --ctxsim-update`."])


def snapshot_compared(name: str, expected: list[str], actual: list[str], changed: Iterable[WrongFile]) -> CheckedClaim:
    if expected == actual:
        return _snapshot_claim(name, [])
    from difflib import unified_diff

    diff = map(printable, unified_diff(expected, actual, "snapshot", "now", lineterm="", n=2))
    return _snapshot_claim(name, [*diff, *map(_wrong_file, changed), "If this is meant, run `pytest --ctxsim-update`."])


def _snapshot_claim(name: str, problems: list[str]) -> CheckedClaim:
    return CheckedClaim(f"the context is as in {name}", not problems, "\n".join(problems))


def _claim(words: Phrasing, claim: Claim) -> str:
    names = words.names
    match claim:
        case results.FileClaim(kind, path):
            return f"{names(path)} is {kind.replace('_', ' ')}"
        case results.FilesClaim(kind, paths):
            if kind == "order":
                return f"the order is {', '.join(map(names, paths))}"
            return f"the files loaded are {words.files(paths) or 'none'}"
        case results.TextClaim(phrase, is_wanted):
            return f"the context has {phrase!r}" if is_wanted else f"the context lacks {phrase!r}"
        case results.BudgetClaim(budget, unknown):
            besides = f", besides {counted(unknown, 'thing')} of unknown size" if unknown else ""
            return f"Claude Code loads at most {counted(budget, 'token')}{besides}"
        case results.ReachClaim(path, targets):
            return f"{names(path)} loads for {', '.join(map(names, targets)) or 'no file'} and no other"
        case results.SubagentClaim(agent):
            return f"the {agent} subagent starts"
        case _:
            assert_never(claim)


def _problem(words: Phrasing, problem: ClaimProblem) -> str:
    match problem:
        case SimpleProblem():
            return _SIMPLE[problem]
        case WrongFile():
            return _wrong_file(problem)
        case PhraseHit():
            return str(match_of(words, problem).why)
        case results.NearPhrase(hit):
            return printable(near_match(words, hit))
        case results.PhraseHeldBy(items):
            return printable(f"It is in {', '.join(dict.fromkeys(_label(words, item) for item in items))}.")
        case results.TooManyTokens(total, budget, largest):
            counter = words.evidence.setup.launch.counter.name
            head = f"It loads {total:,} by the {counter} counter, which is {total - budget:,} too many. The largest:"
            rows = (printable(f"{Size.of([item])!s:>9}  {_label(words, item)}") for item in largest)
            return "\n".join([head, *rows])
        case results.EmptyTargets(targets):
            return printable(f"No file of the repository is in {words.files(targets)}.")
        case results.WrongReach(files, loads):
            how = "also loads" if loads else "does not load"
            return printable(f"It {how} for {counted(len(files), 'file')}: {words.files(files)}.")
        case results.SubagentRefused(decisions):
            return printable(f"It does not: {'; '.join(map(words.clause, decisions))}.")
        case results.UncertainOrder(pair, decided_by):
            return printable(f"The order of {words.files(pair)} is not certain: {_ORDER_DECIDED_BY[decided_by]}.")
        case results.WrongOrder(actual):
            return printable(f"The model sees them in this order: {', '.join(map(words.names, actual))}.")
        case _:
            assert_never(problem)


def _wrong_file(wrong: WrongFile) -> str:
    return str(about_file(Phrasing(wrong.evidence), wrong.facts))


def _label(words: Phrasing, item: Item) -> str:
    if item.path and item.kind in (*FILE_KINDS, "read"):
        return words.names(item.path)
    return f"the {public_label(item.kind, public_name(item), item.path, words.names)}"


def warning_on_saving(failed_expectations: int, left_out: Sequence[str], *, has_unsaved_edits: bool) -> str:
    """Return what to know about a timeline that was saved as a scenario. It may be empty."""
    sentences = []
    if failed_expectations:
        failed = counted(failed_expectations, "expectation")
        sentences.append(f"As a test it fails, on {failed}: the timeline marks the steps.")
    if left_out:
        files = left_out[0] + (f" and {counted(len(left_out) - 1, 'other file')}" if left_out[1:] else "")
        sentences.append(f"Tests run with --project-only, so it does not expect {files}.")
    if has_unsaved_edits:
        sentences.append("It expects what your unsaved edits load, so save those too.")
    return " ".join(sentences)
