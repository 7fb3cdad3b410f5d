"""Checking each kind of claim."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ctxsim import paths
from ctxsim.analysis.expectations import order as ordering
from ctxsim.analysis.expectations import results
from ctxsim.analysis.expectations.results import ClaimProblem, ClaimResult, FileClaim, SimpleProblem, WrongFile
from ctxsim.analysis.why import files, phrases
from ctxsim.analysis.why.evidence import Evidence, empties_context
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import Read, Subagent
from ctxsim.engine.items import CONVERSATION_KINDS
from ctxsim.text.patterns import globs

_MOST_HITS = 5
_MOST_ITEMS = 10


def loaded(evidence: Evidence, path: str) -> ClaimResult:
    wrong = [] if _is_surely_loaded(evidence, path) else [path]
    return ClaimResult(evidence, FileClaim("loaded", path), explained(evidence, wrong))


def not_loaded(evidence: Evidence, path: str) -> ClaimResult:
    claim = FileClaim("not_loaded", path)
    if evidence.copies(path) or any(evidence.is_same(path, doubted) for doubted in in_doubt(evidence)):
        return ClaimResult(evidence, claim, explained(evidence, [path]))
    if not (evidence.fs.is_file(path) or any(evidence.copies(path, step.context) for step in evidence.steps)):
        return ClaimResult(evidence, claim, (*explained(evidence, [path]), SimpleProblem.NAMES_NO_FILE))
    return ClaimResult(evidence, claim)


def listed(evidence: Evidence, path: str) -> ClaimResult:
    """A name without its description does not count: it does not tell the model when to invoke the skill."""
    entries = evidence.entries(path)
    wrong = [] if entries and not entries[-1].cut else [path]
    return ClaimResult(evidence, FileClaim("listed", path), explained(evidence, wrong))


def not_listed(evidence: Evidence, path: str) -> ClaimResult:
    claim = FileClaim("not_listed", path)
    if not evidence.fs.is_file(path):
        return ClaimResult(evidence, claim, (*explained(evidence, [path]), SimpleProblem.NAMES_NO_FILE))
    return ClaimResult(evidence, claim, explained(evidence, [path] if evidence.entries(path) else []))


def exactly(evidence: Evidence, wanted: Sequence[str]) -> ClaimResult:
    held = evidence.context.paths
    absent = [path for path in wanted if not any(evidence.is_same(other, path) for other in held)]
    surplus = [path for path in held if not any(evidence.is_same(other, path) for other in wanted)]
    problems = explained(evidence, (*absent, *surplus, *in_doubt(evidence)))
    return ClaimResult(evidence, results.FilesClaim("exactly", tuple(wanted)), problems)


def order(evidence: Evidence, wanted: Sequence[str]) -> ClaimResult:
    claim = results.FilesClaim("order", tuple(wanted))
    if unsure := [path for path in wanted if not _is_surely_loaded(evidence, path)]:
        return ClaimResult(evidence, claim, explained(evidence, unsure))
    problem = ordering.problem(evidence, [evidence.copies(path)[0] for path in wanted])
    return ClaimResult(evidence, claim, (problem,) if problem else ())


def text(evidence: Evidence, phrase: str) -> ClaimResult:
    claim = results.TextClaim(phrase, is_wanted=True)
    holds = _holds_phrase(phrase)
    if any(item.certain and holds(item.text) for item in evidence.context):
        return ClaimResult(evidence, claim)
    problems: list[ClaimProblem] = []
    for hit in phrases.find(evidence, phrase)[:_MOST_HITS]:
        problems += [hit] if holds(hit.text) else [hit, SimpleProblem.LETTER_CASE_DIFFERS]
    if not problems:
        problems = [SimpleProblem.PHRASE_NOWHERE, *map(results.NearPhrase, phrases.near(evidence, phrase))]
    return ClaimResult(evidence, claim, tuple(problems))


def no_text(evidence: Evidence, phrase: str) -> ClaimResult:
    claim = results.TextClaim(phrase, is_wanted=False)
    holds = _holds_phrase(phrase)
    holders = tuple(item for item in evidence.context if holds(item.text))
    if not holders:
        doubted = (path for path in in_doubt(evidence) if holds(evidence.fs.text(path)))
        return ClaimResult(evidence, claim, explained(evidence, doubted))
    hits = [hit for hit in phrases.find(evidence, phrase) if hit.loaded and holds(hit.text)]
    return ClaimResult(evidence, claim, (results.PhraseHeldBy(holders), *hits[:_MOST_HITS]))


def max_tokens(evidence: Evidence, budget: int) -> ClaimResult:
    items = [item for item in evidence.context if item.kind not in CONVERSATION_KINDS]
    claim = results.BudgetClaim(budget, sum(not item.size_known for item in items))
    total = sum(item.tokens for item in items)
    if total > budget:
        largest = tuple(sorted(items, key=lambda item: -item.tokens)[:_MOST_ITEMS])
        return ClaimResult(evidence, claim, (results.TooManyTokens(total, budget, largest),))
    might_return = [path for path in in_doubt(evidence) if not evidence.copies(path)]
    if total + sum(evidence.world.count(evidence.fs.text(path) or "") for path in might_return) > budget:
        return ClaimResult(evidence, claim, (SimpleProblem.TIE_DECIDES,))
    return ClaimResult(evidence, claim)


def reach(evidence: Evidence, path: str, targets: Sequence[str]) -> ClaimResult:
    """In a fresh conversation, a read loads or triggers `path` if, and only if, one of `targets` covers its file."""
    claim = results.ReachClaim(path, tuple(targets))
    fresh = Evidence.of(Conversation.start(evidence.setup.launch, evidence.fs))
    if fresh.copies(path) or fresh.entries(path) or not evidence.fs.is_file(path):
        return ClaimResult(evidence, claim, explained(fresh, [path]))
    covered = {
        target: [file for file in evidence.survey.files if _covers(evidence, target, file)] for target in targets
    }
    if empty := tuple(target for target, found in covered.items() if not found):
        return ClaimResult(evidence, claim, (results.EmptyTargets(empty),))
    # A file never loads for a read of itself.
    wanted = {file for found in covered.values() for file in found if not evidence.is_same(file, path)}
    actual = {file for file in evidence.reach(path) if not evidence.is_same(file, path)}
    problems: list[ClaimProblem] = []
    for loads, wrong in ((False, sorted(wanted - actual)), (True, sorted(actual - wanted))):
        if wrong:
            problems += (results.WrongReach(tuple(wrong), loads), *explained(fresh.after(Read(wrong[0])), [path]))
    return ClaimResult(evidence, claim, tuple(problems))


def starts(evidence: Evidence, call: Subagent) -> ClaimResult:
    step = evidence.after(call).last_event
    refusals = tuple(decision for decision in step.decisions if decision.reason in (Reason.CALL_FAILED, Reason.DENIED))
    problems = () if step.subagent else (results.SubagentRefused(refusals),)
    return ClaimResult(evidence, results.SubagentClaim(call.type), problems)


def in_doubt(evidence: Evidence) -> Iterator[str]:
    """Yield the files whose text is in context or not, depending on how Claude Code breaks a tie at a compaction."""
    steps = evidence.steps
    begun = max(number for number, step in enumerate(steps) if not number or empties_context(step))
    for decision in steps[begun].decisions:
        if decision.certain or decision.reason is Reason.ONLY_NAMED:
            continue
        was_loaded = evidence.copies(decision.path, steps[begun - 1].context)
        if (evidence.setup.client.compaction_attaches or was_loaded) and not _is_surely_loaded(evidence, decision.path):
            yield decision.path


def explained(evidence: Evidence, wrong: Iterable[str]) -> tuple[WrongFile, ...]:
    return tuple(WrongFile(evidence, files.explain(evidence, path)) for path in dict.fromkeys(wrong))


def _is_surely_loaded(evidence: Evidence, path: str) -> bool:
    return any(item.certain for item in evidence.copies(path))


def _holds_phrase(phrase: str) -> Callable[[str | None], bool]:
    wanted = phrases.pattern(phrase, ignore_case=False)
    return lambda text: wanted.search(phrases.normal(text or "")) is not None


def _covers(evidence: Evidence, target: str, file: str) -> bool:
    root = evidence.setup.root
    return paths.is_within(file, target) or globs.matches(paths.relative(target, root), paths.relative(file, root))
