"""Steps that a user would expect to have loaded a file."""

import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis.why.attempts import LoadAttempts
from ctxsim.analysis.why.evidence import Evidence, empties_context
from ctxsim.analysis.why.notes import FileNote, MissedStep, OnlyNamedAt, SimpleNote, SubagentDiffers
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import Bash, Prompt

_LOADS_NOTHING = (Reason.NO_TRIGGER, Reason.CALL_FAILED, Reason.DENIED)
_WORD = re.compile(r"""[^\s'"`|&;<>()\0]+""")
_MOST = 3


def latest(evidence: Evidence, attempts: LoadAttempts) -> list[FileNote]:
    """Return the last few such steps since the context was emptied, in their order."""
    found: list[FileNote] = []
    for number in range(len(evidence.steps) - 1, 0, -1):
        if empties_context(evidence.steps[number]) or len(found) == _MOST:
            break
        if note := next(_at_step(evidence, attempts, number), None):
            found.append(note)
    return found[::-1]


def subagents(evidence: Evidence, path: str) -> Iterator[FileNote]:
    """Yield where a subagent has the file and its parent does not, or the other way round."""
    for number, step in enumerate(evidence.steps):
        if not step.subagent:
            continue
        at_start, at_end = (bool(evidence.copies(path, step.subagent[end].context)) for end in (0, -1))
        parent_has_it = bool(evidence.copies(path, step.context))
        if not at_start if parent_has_it else at_end:
            yield SubagentDiffers(number, parent_has_it, at_end)
    if evidence.parent and evidence.parent.evidence.copies(path) and not evidence.copies(path):
        yield SimpleNote.ONLY_PARENT_HAS_IT


def _at_step(evidence: Evidence, attempts: LoadAttempts, number: int) -> Iterator[FileNote]:
    step, setup = evidence.steps[number], evidence.setup
    for decision in step.decisions:
        does_not_match = decision.reason is Reason.NO_MATCH and evidence.is_same(decision.path, attempts.path)
        is_failed_call = decision.reason in _LOADS_NOTHING and paths.is_absolute(decision.path)
        if does_not_match or (is_failed_call and attempts.is_loaded_by(decision.path)):
            yield MissedStep(number, decision)
    if isinstance(step.event, Bash | Prompt):
        for word in dict.fromkeys(_WORD.findall(step.event.subject)):
            named = setup.locate(word.rstrip(".,:?!") or word)
            if evidence.fs.is_file(named) and attempts.is_loaded_by(named):
                yield OnlyNamedAt(number, named)
