"""Why a file is in context, or why not."""

from dataclasses import dataclass

from ctxsim.analysis.explain import clause
from ctxsim.analysis.names import Names
from ctxsim.engine.conversation import Conversation
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.events import Read
from ctxsim.fs import paths


@dataclass(frozen=True)
class Why:
    path: str
    loaded: bool
    reason: str
    message: str
    chain: tuple[Place, ...] = ()
    """The files and lines behind it, outermost first."""

    def __str__(self) -> str:
        return self.message


def why(conversation: Conversation, path: str) -> Why:
    names = Names.of(conversation.turn.setup)
    loaded = path in conversation.latest.context.paths
    decision = _latest(conversation, path, loaded=loaded)
    if decision:
        verdict = "is in context" if loaded else "is not in context"
        message = f"{names(path)} {verdict}: {clause(decision, names)}."
        return Why(path, loaded, decision.reason, message, decision.chain)
    if loaded:
        return Why(path, True, "mention", f"{names(path)} is in context: it was mentioned.")
    folder = paths.parent(path)
    trial = conversation.after(Read(paths.child(folder, "any file")))
    if decision := _latest(trial, path, loaded=path in trial.latest.context.paths):
        cause = f"it waits for a read in {names(folder)}" if decision.loaded else clause(decision, names)
        reason = Reason.WAITING if decision.loaded else decision.reason
        return Why(path, False, reason, f"{names(path)} is not in context: {cause}.", decision.chain)
    return Why(path, False, "not_referenced", f"{names(path)} is not in context: nothing leads the client to it.")


def _latest(conversation: Conversation, path: str, *, loaded: bool) -> Decision | None:
    decisions = (decision for step in reversed(conversation.history) for decision in reversed(step.decisions))
    return next((decision for decision in decisions if decision.path == path and decision.loaded == loaded), None)
