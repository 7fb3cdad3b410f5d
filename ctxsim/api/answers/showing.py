"""A session as a front end shows it: its report, its JSON and its text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ctxsim.analysis.names import PathNames
from ctxsim.api.launch.options import pairs
from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Reason
from ctxsim.engine.event_base import Event
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.report import labels, timeline
from ctxsim.report.reasons import refusal
from ctxsim.report.timeline import TimelineReport

if TYPE_CHECKING:
    from ctxsim.analysis.prices import Cost
    from ctxsim.report.expectations import Expectation

_PRICES = ("input", "cache-write", "cache-write-1h", "cache-read")


def report(session: Session, *, of_subagent: bool = False) -> TimelineReport:
    """With `of_subagent`, report only on the subagent that the first event starts."""
    return timeline.timeline(session._conversation, _subagent_steps(session) if of_subagent else None)


def texts(session: Session, *, of_subagent: bool = False) -> Iterator[tuple[str, str]]:
    """Return the title and the text of each item that is in context at the end."""
    conversation = session._conversation
    step, names = _subagent_steps(session)[-1] if of_subagent else conversation.latest, _names(session)
    return ((labels.text_title(item, names), item.text) for item in step.context if item.text)


def document(
    session: Session, cost: "Cost | None", *, with_decisions: bool, expectations: "Iterable[Expectation] | None" = None
) -> Mapping[str, Any]:
    """Return the JSON of `show`, or with `expectations` that of `run`. Its `steps` are made one at a time."""
    from ctxsim.formats.timeline import run_json, steps_json, timeline_json

    rest = timeline_json(session._conversation, cost, with_steps=False)
    steps = steps_json(session._conversation.history, with_decisions=with_decisions)
    return {**(rest if expectations is None else run_json(rest, expectations)), "steps": steps}


def version_warning(session: Session) -> str | None:
    return session._conversation.state.setup.launch.remark


def cost_at(session: Session, prices: str | None, turns: int | None, *, is_wanted: bool = False) -> "Cost | None":
    """Return the cost at prices that are typed as `input=3,cache-write=3.75,cache-read=0.3`.

    Without them, return the cost at the model's list prices, if it `is_wanted` or `turns` is given.
    """
    if prices is None:
        return session.cost(turns) if is_wanted or turns is not None else None
    given = {}
    for name, price in pairs("--prices", prices.replace(" ", "").split(",")):
        if name not in _PRICES:
            raise CtxsimError(f"There is no price {name!r}; {suggestion(name, _PRICES)}")
        try:
            given[name.replace("-", "_")] = float(price)
        except ValueError:
            raise CtxsimError(f"The price of {name} must be a plain number, not {price!r}.") from None
    if "input" not in given:
        raise CtxsimError("--prices needs the price of `input`.")
    return session.cost(turns, **given)


def require_subagent(session: Session) -> None:
    """Raise an error that says why, unless the first event has started a subagent."""
    _subagent_steps(session)


def read_of(project: Project, path: str, commands: Iterable[str]) -> Event:
    """Return a read of a file that exists. For any other word, raise an error that guesses what was meant."""
    from ctxsim.engine import events

    inputs, located = project._inputs, project._inputs.locate(path)
    if inputs.fs.is_file(located):
        # The model names a file as the disk does, whichever letter case the user has typed.
        return events.Read(path if inputs.fs.fold("A") == "A" else located)
    from difflib import get_close_matches

    if inputs.fs.is_folder(located):
        problem = f"is a folder; name a file in it, or launch there with `-C {path}`."
    elif inputs.fs.stat(located):
        problem = "is not a regular file."
    elif inputs.given.project_only and inputs.tree.fs.stat(located):
        problem = "is outside the repository or ignored by git, so --project-only leaves it out."
    elif events.names_an_event(path):
        problem = f"is not a file; events go to `ctxsim run {path}`."
    elif command := get_close_matches(path, commands, n=1, cutoff=0.7):
        problem = f"is neither a file nor a command; did you mean `ctxsim {command[0]}`?"
    else:
        problem = f"does not exist in {project.folder}; `ctxsim run read:{path}` tries a missing file."
    raise CtxsimError(f"{path} {problem}")


def _subagent_steps(session: Session) -> Sequence[Step]:
    step = next(step for step in session._conversation.history if step.event and not step.automatic)
    if step.subagent:
        return step.subagent
    decision = next(one for one in step.decisions if one.reason in (Reason.CALL_FAILED, Reason.DENIED))
    why = refusal(decision, _names(session))
    raise CtxsimError(
        f"{step.event.subject if step.event else ''} does not start: {why}" + ("" if why[-1] == "?" else ".")
    )


def _names(session: Session) -> PathNames:
    return PathNames.of(session._conversation.state.setup)
