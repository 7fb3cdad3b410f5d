"""What `show` and `run` share: the three ways to print a session."""

import argparse
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ctxsim.api.answers import showing
from ctxsim.api.session import Session
from ctxsim.cli import output
from ctxsim.cli.timeline_view import TimelineView
from ctxsim.report import budget

if TYPE_CHECKING:
    from ctxsim.report.expectations import Expectation


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--text", action="store_true", help="print the text that is in context at the end")
    add("--all", action="store_true", help="list every skill, hook, waiting rule, skipped file and empty place")
    add("--budget", action="store_true", help="split the window at each step")
    add("--cost", action="store_true", help="price the input at the model's list prices")
    add(
        "--prices",
        metavar="input=P,cache-write=P,cache-read=P",
        help="price it at your own, per million tokens; cache-write-1h=P is for the one-hour cache",
    )
    add("--turns", metavar="N", type=int, help="how many turns to price (default: one for each step)")


def present(
    session: Session,
    options: argparse.Namespace,
    *,
    of_subagent: bool = False,
    expectations: "Iterable[Expectation] | None" = None,
) -> None:
    """With `of_subagent`, a person is shown only the subagent's steps. `expectations` go into the JSON."""
    if options.text and not options.json:
        _print_text(session, of_subagent)
        return
    cost = showing.cost_at(session, options.prices, options.turns, is_wanted=options.cost)
    if options.json:
        output.write_json(showing.document(session, cost, with_decisions=options.all, expectations=expectations))
        return
    view = TimelineView(showing.report(session, of_subagent=of_subagent), options.all, options.budget, of_subagent)
    output.write(view.lines(budget.cost_report(cost) if cost else None))


def _print_text(session: Session, of_subagent: bool) -> None:
    if warning := showing.version_warning(session):
        output.complain(warning)
    for title, text in showing.texts(session, of_subagent=of_subagent):
        output.write([[(f"==> {title} <==", "bold")]])
        output.write_text(text.removesuffix("\n") + "\n")
