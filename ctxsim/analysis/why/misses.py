"""Steps that a user would expect to have loaded a file."""

import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis.why.inquiry import Inquiry, empties
from ctxsim.analysis.why.trials import Trials
from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import Bash, Prompt
from ctxsim.engine.instructions import lazy
from ctxsim.report.reasons import clause

_FRUITLESS = (Reason.NO_TRIGGER, Reason.CALL_FAILED, Reason.DENIED)
_WORD = re.compile(r"""[^\s'"`|&;<>()\0]+""")
_MOST = 3


def missed_chances(inquiry: Inquiry, trials: Trials) -> list[str]:
    """The latest such steps since the context was last emptied, in their order."""
    found: list[str] = []
    for number in range(len(inquiry.steps) - 1, 0, -1):
        step = inquiry.steps[number]
        if empties(step) or len(found) == _MOST:
            break
        if cause := next(_causes(inquiry, trials, step), None):
            found.append(f"It did not come with {inquiry.step_name(number)}: {cause}.")
    return found[::-1]


def switched_off(inquiry: Inquiry) -> Iterator[str]:
    if off := lazy.switched_off(inquiry.setup):
        yield f"{off.name} turns lazy loading off."


def subagents(inquiry: Inquiry, path: str) -> Iterator[str]:
    """Where a subagent's context differs from its parent's, as to this file."""
    for number, step in enumerate(inquiry.steps):
        if not step.subagent:
            continue
        first, last = (inquiry.copies(path, step.subagent[end].context) for end in (0, -1))
        if inquiry.copies(path, step.context):
            if not first:
                later = ", and loaded it by a call of its own" if last else ""
                yield f"The subagent of {inquiry.step_name(number)} started without it{later}."
        elif last:
            yield f"The subagent of {inquiry.step_name(number)} had it, but a subagent's context is its own."
    if inquiry.delegation and inquiry.delegation[0].copies(path) and not inquiry.copies(path):
        yield "Its parent has it, but a subagent's context is its own."


def _causes(inquiry: Inquiry, trials: Trials, step: Step) -> Iterator[str]:
    names = inquiry.names
    for made in step.decisions:
        if made.reason is Reason.NO_MATCH and inquiry.is_same(made.path, trials.path):
            yield clause(made, names)
        elif made.reason in _FRUITLESS and paths.is_absolute(made.path) and trials.is_loaded_by(made.path):
            yield made.detail if made.reason is Reason.NO_TRIGGER else clause(made, names)
    if isinstance(step.event, Bash | Prompt):
        for word in dict.fromkeys(_WORD.findall(step.event.subject)):
            named = paths.locate(word.rstrip(".,:?!") or word, inquiry.setup.cwd, inquiry.setup.launch.home)
            if inquiry.fs.is_file(named) and trials.is_loaded_by(named):
                if isinstance(step.event, Prompt):
                    yield f"{names(named)} has no `@` before it"
                else:
                    yield f"the client does not count this command as a view of {names(named)}"
