"""Why a file is not in context: it was lost, it waits, or Claude Code skips it."""

from collections.abc import Iterable
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.why import causes, definitions, missed_steps, never_considered
from ctxsim.analysis.why.attempts import LoadAttempts, SuccessfulAttempt
from ctxsim.analysis.why.causes import FileCause, SimpleCause
from ctxsim.analysis.why.evidence import Evidence, is_brought_back
from ctxsim.analysis.why.facts import FileFacts
from ctxsim.analysis.why.notes import EventsLoadIt
from ctxsim.engine.decisions import Category, Decision, Reason
from ctxsim.engine.events import Read
from ctxsim.engine.instructions.places import owner

_ABOUT_A_FOLDER = (Reason.SWITCHED_OFF, Reason.MAIN_CHECKOUT, Reason.LINK_LEAVES_FOLDER, Reason.DENIED)
_ABOUT_AN_IMPORT = (Reason.TOO_MANY_HOPS, Reason.OUTSIDE_IMPORT, Reason.HIDDEN_BY_HTML, Reason.TRAILING_PUNCTUATION)
_ABOUT_A_LISTING = (Reason.LISTED, Reason.NOT_LISTED, Reason.SQUEEZED_OUT, Reason.ASLEEP)
_VAGUE = (Reason.DUPLICATE, Reason.ALREADY_LOADED, Reason.DROPPED)
"""These explain little, so any other reason is given first."""


def explain(evidence: Evidence, path: str) -> FileFacts:
    attempts, lost = LoadAttempts(evidence, path), _lost(evidence, path)
    facts = lost or _kept_out(evidence, path, attempts)
    is_imported = attempts.success or (facts and facts.reason in _ABOUT_AN_IMPORT)
    if not is_imported and (defined := definitions.explain(evidence, path, attempts, lost)):
        return defined
    facts = facts or never_considered.explain(evidence, path, attempts)
    if success := attempts.success:
        facts = facts.with_notes(*missed_steps.latest(evidence, attempts), _advice(evidence, success))
        return facts._replace(loads_after=success.events)
    return facts.with_notes(*attempts.other_launches())


def _decided(path: str, decision: Decision, cause: FileCause) -> FileFacts:
    return FileFacts(path, decision.reason, cause, decision.chain, certain=decision.certain)


def _waits_for_a_read(decision: Decision) -> bool:
    """A skill that is not triggered yet waits too, but only for its entry in the listing."""
    return decision.reason.category is Category.WAITING and decision.reason is not Reason.ASLEEP


def _lost(evidence: Evidence, path: str) -> FileFacts | None:
    """Explain a file that was in context once."""
    steps = evidence.steps
    held = (number for number in range(len(steps) - 1, 0, -1) if evidence.copies(path, steps[number - 1].context))
    number = next(held, None)
    if number is None:
        return None
    about = evidence.decisions_about(path, steps[number])
    against = [decision for decision in about if not (decision.loaded or decision.reason in _ABOUT_A_LISTING)]
    against.sort(key=lambda decision: (_waits_for_a_read(decision), decision.reason in _VAGUE))
    decision = against[0] if against else Decision(path, Reason.DROPPED)
    winners = tuple(
        item.path or ""
        for item in steps[number].context
        if decision.reason is Reason.NOT_AMONG_NEWEST and (is_brought_back(item) or item.kind == "reference")
    )
    earlier = (past for step in reversed(steps[:number]) for past in evidence.decisions_about(path, step))
    chain = decision.chain or next((past.chain for past in earlier if past.loaded and past.chain), ())
    cause = causes.LostAt(number, decision, not evidence.fs.stat(path), winners)
    return _decided(path, replace(decision, chain=chain), cause)


def _kept_out(evidence: Evidence, path: str, attempts: LoadAttempts) -> FileFacts | None:
    """Explain a file that Claude Code has considered, or would consider at some read."""
    success = attempts.success
    if success and success.item.kind == "hook":
        return FileFacts(path, Reason.WAITING, causes.WaitsForHook(success.item.reason))
    if success and isinstance(success.events[0], Read):
        return _waiting(path, success)
    if success and len(success.events) == 1:
        return FileFacts(path, Reason.WAITING, SimpleCause.WAITS_FOR_RESTART, success.item.imported_by)
    decision = _refusal(evidence, path, (*attempts.decisions, *evidence.decisions, *evidence.survey.decisions))
    if decision is None:
        return None
    if _waits_for_a_read(decision):
        waiting, rule = replace(decision, reason=Reason.WAITING), evidence.survey.lazy_files.get(decision.path)
        base = rule.base if rule and not rule.count else None
        return _decided(path, waiting, causes.NoReadLoadsIt(waiting, base, evidence.setup.lazy_files_off))
    if decision.reason is Reason.MISSING and decision.path == path:
        return _decided(path, decision, never_considered.why_no_file(evidence, path))
    return _decided(path, decision, causes.KeptOut(decision, not evidence.is_same(decision.path, path)))


def _refusal(evidence: Evidence, path: str, decisions: Iterable[Decision]) -> Decision | None:
    """Return the decision that best explains why the file, or a rules folder that holds it, is skipped."""
    real = evidence.real(path)

    def concerns(decision: Decision) -> bool:
        if evidence.is_same(decision.path, path):
            is_outdated = decision.reason is Reason.MISSING and evidence.fs.stat(path)
            return decision.reason.category not in (Category.CALL, Category.DROPPED) and not is_outdated
        if decision.reason not in _ABOUT_A_FOLDER or "/rules/" not in f"{decision.path}/":
            return False
        return paths.is_within(path, decision.path) or paths.is_within(real, evidence.real(decision.path))

    def rank(decision: Decision) -> tuple[bool, ...]:
        return decision.reason in _VAGUE, _waits_for_a_read(decision), not decision.chain

    return min(
        (decision for decision in decisions if not decision.loaded and concerns(decision)), key=rank, default=None
    )


def _waiting(path: str, success: SuccessfulAttempt) -> FileFacts:
    item = success.item
    decision = replace(item.decision or Decision(path, Reason.WAITING), path=path, reason=Reason.WAITING)
    cause: FileCause
    if decision.patterns:
        cause = causes.KeptOut(decision)
    elif item.imported_by:
        cause = causes.WaitsForRead(owner(item.imported_by[0].path), item.imported_by[-1])
    else:
        cause = causes.WaitsForRead(owner(item.path or path), None)
    return _decided(path, decision, cause).with_notes(*never_considered.misplaced_local_file(path))


def _advice(evidence: Evidence, success: SuccessfulAttempt) -> EventsLoadIt:
    last, rule = success.events[-1], evidence.survey.lazy_files.get(success.item.path or "")
    is_new_file = len(success.events) == 1 and isinstance(last, Read) and not evidence.fs.stat(last.path)
    other_triggers = max(rule.count - 1, 0) if rule else 0
    return EventsLoadIt(
        success.events, success.item, other_triggers, paths.parent(last.subject) if is_new_file else None
    )
