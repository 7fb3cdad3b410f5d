"""Why a file is not in context: it was lost, it waits, or the client passes it over."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.why import definitions, misses, strangers
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.analysis.why.trials import Success, Trials
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Read
from ctxsim.engine.instructions.places import owner
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted

_OF_A_CALL = (Reason.CALL_FAILED, Reason.NO_TRIGGER, Reason.NOT_AMONG_NEWEST, Reason.ONLY_NAMED, Reason.DROPPED)
_OF_A_FOLDER = (Reason.SWITCHED_OFF, Reason.MAIN_CHECKOUT, Reason.LINK_LEAVES_FOLDER, Reason.DENIED)
_OF_AN_IMPORT = (Reason.TOO_MANY_HOPS, Reason.OUTSIDE_IMPORT, Reason.HIDDEN_BY_HTML, Reason.TRAILING_PUNCTUATION)
_VAGUE = (Reason.DUPLICATE, Reason.ALREADY_LOADED, Reason.DROPPED)
_OF_A_LISTING = (Reason.LISTED, Reason.NOT_LISTED, Reason.SQUEEZED_OUT, Reason.ASLEEP)
_WAITS = (Reason.WAITING, Reason.NO_MATCH)
_REMEDIES: Mapping[Reason, str] = {
    Reason.TOO_MANY_HOPS: "Import it from a file nearer to the top of the chain.",
    Reason.HIDDEN_BY_HTML: "Put an empty line between the HTML and the import.",
    Reason.TRAILING_PUNCTUATION: "Put a space after the path.",
    Reason.BAD_FIRST_CHARACTER: "Start the path with `./`.",
    Reason.NOT_A_RULE: "Rename it to end in `.md`.",
    Reason.LINK_LEAVES_FOLDER: "Copy it into the project, or link it from the user's own rules folder.",
    Reason.BLOCKED_BY_CLAUDE_MD: "An `@AGENTS.md` line in a CLAUDE.md beside it loads it on every client.",
    Reason.NOT_SUPPORTED: "An `@AGENTS.md` line in a CLAUDE.md beside it loads it on every client.",
    Reason.MAIN_CHECKOUT: "In a worktree, the client loads the worktree's own copy.",
}


def answer(inquiry: Inquiry, path: str) -> Why:
    trials, lost = Trials(inquiry, path), _lost(inquiry, path)
    why = lost or _kept_out(inquiry, path, trials)
    is_imported = trials.success or (why and why.reason in _OF_AN_IMPORT)
    if not is_imported and (defined := definitions.answer(inquiry, path, trials, lost)):
        return defined
    why = why or strangers.answer(inquiry, path, trials)
    if success := trials.success:
        remarks = (*why.remarks, *misses.missed_chances(inquiry, trials), _remedy(inquiry, success))
        return replace(why, remarks=remarks, loads_after=success.events)
    return replace(why, remarks=(*why.remarks, *trials.other_launches()))


def _said(inquiry: Inquiry, path: str, decision: Decision, cause: str, remarks: Iterable[str] = ()) -> Why:
    why = inquiry.absent(path, decision.reason, cause, *remarks, chain=decision.chain)
    return replace(why, certain=decision.certain)


def _lost(inquiry: Inquiry, path: str) -> Why | None:
    """The answer for a file that was in context once."""
    steps = inquiry.steps
    held = (number for number in range(len(steps) - 1, 0, -1) if inquiry.copies(path, steps[number - 1].context))
    number = next(held, None)
    if number is None:
        return None
    made = [one for one in inquiry.made_about(path, steps[number]) if not (one.loaded or one.reason in _OF_A_LISTING)]
    made.sort(key=lambda decision: (decision.reason in _WAITS, decision.reason in _VAGUE))
    decision = made[0] if made else Decision(path, Reason.DROPPED)
    cause, remarks = f"it was lost at {inquiry.step_name(number)}", []
    if decision.reason is not Reason.DROPPED:
        cause += f", where {clause(decision, inquiry.names)}"
    elif not inquiry.fs.stat(path):
        remarks.append("The file is no longer there.")
    if decision.reason is Reason.NOT_AMONG_NEWEST:
        winners = [
            item.path
            for item in steps[number].context
            if item.reason == Reason.COMPACT and (item.lazy or item.kind in ("attachment", "reference"))
        ]
        remarks.append(f"By modification time, the places went to {inquiry.listed(winners)}.")
    earlier = (one for step in reversed(steps[:number]) for one in inquiry.made_about(path, step) if one.loaded)
    chain = decision.chain or next((one.chain for one in earlier if one.chain), ())
    return _said(inquiry, path, replace(decision, chain=chain), cause, remarks)


def _kept_out(inquiry: Inquiry, path: str, trials: Trials) -> Why | None:
    """The answer for a file that the client has met, or would meet at some read."""
    success = trials.success
    if success and success.item.kind == "hook":
        return inquiry.absent(path, Reason.WAITING, f"it waits for the {success.item.reason} hook that prints it")
    if success and isinstance(success.events[0], Read):
        return _waiting(inquiry, path, success)
    decision = _refusal(inquiry, path, (*trials.decisions, *inquiry.decisions, *inquiry.survey.decisions))
    if success and len(success.events) == 1:
        cause = "it would load now, but the client looks for such files only at the start, /compact, /clear or a resume"
        return _said(inquiry, path, Decision(path, Reason.WAITING, None, success.item.imported_by), cause)
    if decision is None:
        return None
    if decision.reason in _WAITS:
        return _unmatched(inquiry, path, decision)
    cause = clause(decision, inquiry.names)
    if not inquiry.is_same(decision.path, path):
        cause = f"the client passes over {inquiry.names(decision.path)}, since {cause}"
    elif decision.path != path:
        cause = f"the client meets it as {inquiry.names(decision.path)}, and {cause}"
    elif decision.reason is Reason.MISSING:
        cause = strangers.missing(inquiry, path)
    return _said(inquiry, path, decision, cause, filter(None, [_REMEDIES.get(decision.reason)]))


def _refusal(inquiry: Inquiry, path: str, decisions: Iterable[Decision]) -> Decision | None:
    """The first of the most telling decisions against the file, or against a rules folder that holds it."""
    real = inquiry.real(path)

    def concerns(made: Decision) -> bool:
        if inquiry.is_same(made.path, path):
            return made.reason not in _OF_A_CALL and (made.reason is not Reason.MISSING or not inquiry.fs.stat(path))
        is_rules = made.reason in _OF_A_FOLDER and "/rules/" in f"{made.path}/"
        return is_rules and (paths.is_within(path, made.path) or paths.is_within(real, inquiry.real(made.path)))

    found = [made for made in decisions if not made.loaded and concerns(made)]
    return min(found, key=lambda made: (made.reason in _VAGUE, made.reason in _WAITS, not made.chain), default=None)


def _waiting(inquiry: Inquiry, path: str, success: Success) -> Why:
    item, names = success.item, inquiry.names
    loads = {made.path: made for made in success.decisions if made.loaded}
    own = loads.get(item.path or "", Decision(path, Reason.WAITING))
    top = item.imported_by[0].path if item.imported_by else item.path or path
    if own.patterns:
        cause = clause(replace(own, reason=Reason.WAITING), names)
    elif not item.imported_by:
        cause = f"it waits for a read in {inquiry.folder_name(owner(top))}"
    else:
        cause = f"{names.place(item.imported_by[-1])} imports it, at a read in {inquiry.folder_name(owner(top))}"
    remarks = filter(None, [strangers.misplaced_local(inquiry, path)])
    return _said(inquiry, path, replace(own, reason=Reason.WAITING), cause, remarks)


def _unmatched(inquiry: Inquiry, path: str, decision: Decision) -> Why:
    waiting, rule = replace(decision, reason=Reason.WAITING), inquiry.survey.lazy_files.get(decision.path)
    remark = "No read of a file that is here now would load it."
    if rule and rule.base and not rule.count:
        remark = f"No file that the model can read here matches. Patterns count from {inquiry.folder_name(rule.base)}."
        remark += " `ctxsim check` says what is wrong with them, if anything is."
    return _said(inquiry, path, waiting, clause(waiting, inquiry.names), [remark, *misses.switched_off(inquiry)])


def _remedy(inquiry: Inquiry, success: Success) -> str:
    events = ", then ".join(f"`{inquiry.typed(event)}`" for event in success.events)
    last = success.events[-1]
    if len(success.events) == 1 and isinstance(last, Read) and not inquiry.fs.stat(last.path):
        events = f"A read of a new file in {inquiry.folder_name(paths.parent(last.path))}"
    rule = inquiry.survey.lazy_files.get(success.item.path or "")
    others = f", as would a read of {counted(rule.count - 1, 'other file')}" if rule and rule.count > 1 else ""
    return f"{events} would load it ({counted(success.item.tokens, 'token')}){others}."
