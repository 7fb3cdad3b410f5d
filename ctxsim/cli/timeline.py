"""What `show` and `run` share: the three ways to print a session."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from ctxsim.analysis.names import PathNames
from ctxsim.api.session import Session
from ctxsim.cli import assumptions, output
from ctxsim.cli.timeline_view import View
from ctxsim.engine.context import Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.report.labels import label

if TYPE_CHECKING:
    from ctxsim.analysis.prices import Cost
    from ctxsim.formats.timeline import Timeline

_PRICES = ("input", "cache-write", "cache-read")


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--text", action="store_true", help="print the text that is in context at the end")
    add("--all", action="store_true", help="add the places that are passed over or empty, and unfold listings")
    add("--budget", action="store_true", help="split the window at each step")
    add("--prices", metavar="input=P,cache-write=P,cache-read=P", help="per million tokens: give the input's cost")
    add("--turns", metavar="N", type=int, help="how many turns to price (default: one for each step)")


def present(session: Session, options: argparse.Namespace, subagent: Sequence[Step] | None = None) -> None:
    """With `subagent`, a person is shown only those steps."""
    conversation = session._conversation
    if options.json:
        from ctxsim.formats.timeline import Timeline

        write_json(Timeline.of(conversation, with_decisions=options.all), conversation, options)
    elif options.text:
        _print_text(conversation, subagent[-1] if subagent else conversation.latest)
    else:
        view = View(conversation, everything=options.all, splits=options.budget, cost=_cost(conversation, options))
        output.write(view.lines(subagent))


def write_json(document: "Timeline", conversation: Conversation, options: argparse.Namespace) -> None:
    from ctxsim.formats import timeline

    priced = _cost(conversation, options)
    output.write_json(
        document.model_copy(update={"cost": priced and timeline.Cost(**asdict(priced))}).model_dump(by_alias=True)
    )


def _cost(conversation: Conversation, options: argparse.Namespace) -> "Cost | None":
    if options.prices is None:
        if options.turns is not None:
            raise CtxsimError("--turns needs --prices, as in --prices input=P; ctxsim knows no price itself.")
        return None
    from ctxsim.analysis.prices import cost

    prices = {}
    for name, price in assumptions.pairs("--prices", options.prices.replace(" ", "").split(",")):
        if name not in _PRICES:
            raise CtxsimError(f"There is no price {name!r}; {suggestion(name, _PRICES)}")
        try:
            prices[name.replace("-", "_")] = float(price)
        except ValueError:
            raise CtxsimError(f"The price of {name} must be a plain number, not {price!r}.") from None
    if "input" not in prices:
        raise CtxsimError("--prices needs the price of `input`.")
    return cost(conversation, options.turns, **prices)


def _print_text(conversation: Conversation, step: Step) -> None:
    setup = conversation.state.setup
    names = PathNames.of(setup)
    if setup.launch.remark:
        output.complain(setup.launch.remark)
    for item in step.context:
        if item.text:
            title = label(item, names)
            output.write(
                [[(f"==> {title} ({item.kind}) <==" if item.path and not item.name else f"==> {title} <==", "bold")]]
            )
            output.write_text(item.text.removesuffix("\n") + "\n")
