"""What `show` and `run` share: the three ways to print a session."""

import argparse

from ctxsim.analysis.names import Names
from ctxsim.api.session import Session
from ctxsim.cli import output, timeline_view
from ctxsim.engine.conversation import Conversation


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--text", action="store_true", help="print the text that is in context at the end")
    parser.add_argument("--all", action="store_true", help="add the places that are passed over or empty")


def present(session: Session, options: argparse.Namespace) -> None:
    conversation = session._conversation
    if options.json:
        from ctxsim.formats.timeline import Timeline

        output.write_json(Timeline.of(conversation, with_decisions=options.all))
    elif options.text:
        _print_text(conversation)
    else:
        output.write(timeline_view.lines(conversation, everything=options.all))


def _print_text(conversation: Conversation) -> None:
    setup = conversation.turn.setup
    names = Names.of(setup)
    if setup.launch.remark:
        output.complain(setup.launch.remark)
    for item in conversation.latest.context:
        if item.text:
            title = f"{names(item.path)} ({item.kind})" if item.path else item.kind
            output.write([[(f"==> {title} <==", "bold")]])
            output.write_text(item.text.removesuffix("\n") + "\n")
