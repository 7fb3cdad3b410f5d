"""Say why FILE is in context after the events, or why not and what would load it.

examples:
  ctxsim why .claude/rules/api.md                        what it waits for
  ctxsim why .claude/rules/api.md read:src/a.ts compact  whether it survives
  ctxsim why CLAUDE.md:42                                one line
  ctxsim why --text "never mock"                         every line with a phrase
"""

import argparse
import re
from collections.abc import Iterator

from ctxsim.api.answers import why as why_answers
from ctxsim.api.event_types import events as event_types
from ctxsim.api.session import Session
from ctxsim.api.values import CtxsimError
from ctxsim.cli import common, output
from ctxsim.cli.commands.run import project_of, read_scenario
from ctxsim.cli.output import Line, paragraph
from ctxsim.report.why.answer import Why
from ctxsim.report.why.matches import SearchReport

_WITH_LINE = re.compile(r"(.+?):([0-9]{1,9})(?::[0-9]+)?", re.DOTALL)


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="FILE[:LINE] [EVENT]", nargs="*", help="events are as for `ctxsim run`")
    parser.add_argument("--text", metavar="PHRASE", help="start from a phrase, in place of FILE")
    parser.add_argument("--events", metavar="FILE", help="a scenario or a list of events to play first")


def run(options: argparse.Namespace) -> int:
    words = list(options.words)
    if options.text is None and not words:
        raise CtxsimError("why needs a file or --text, as in `ctxsim why CLAUDE.md`.")
    subject = words.pop(0) if options.text is None else options.text
    events = [event_types.parse(word) for word in words]
    session, is_on_disk = _start(options)
    session = session.apply(*events)
    if warning := why_answers.version_warning(session):
        output.complain(warning)
    if options.text is None and options.json:
        output.write_json(why_answers.why_document(session, _ask(session, subject)))
    elif options.text is None:
        output.write(_why_lines(_ask(session, subject)))
    elif options.json:
        output.write_json(why_answers.search_document(session, subject, is_on_disk=is_on_disk))
    else:
        output.write(_search_lines(why_answers.search_report(session, subject, is_on_disk=is_on_disk)))
    return 0


def _start(options: argparse.Namespace) -> tuple[Session, bool]:
    """Return the session before the typed events, and whether its files are those on the disk."""
    if options.events is None:
        return common.project(options).start(), True
    from ctxsim.api import scenarios

    scenario = read_scenario(options.events)
    project = project_of(scenario, options.events, options)
    return scenarios.play(scenario, project), scenario.files is None


def _ask(session: Session, word: str) -> Why:
    if not word:
        raise CtxsimError("why needs a file, and an empty word was given.")
    if why_answers.exists(session, word) or word.startswith("<"):
        return session.why(word)
    if re.fullmatch(r".+:[0-9]+-[0-9]+", word):
        raise CtxsimError(f"why takes one line and no range, as in `ctxsim why {word.rpartition('-')[0]}`.")
    if (word in event_types.WORDS and not event_types.WORDS[word].placeholder) or (
        ":" in word and event_types.names_an_event(word) and not _WITH_LINE.fullmatch(word)
    ):
        raise CtxsimError(f"{word} is an event; name the file first, as in `ctxsim why CLAUDE.md {word}`.")
    found = _WITH_LINE.fullmatch(word)
    return session.why(found[1], int(found[2])) if found else session.why(word)


def _why_lines(why: Why) -> Iterator[Line]:
    yield from paragraph(why.verdict, f"bold {_colour(why)}")
    for depth, (name, text) in enumerate(why.quotes):
        margin = "  " * max(depth, 1) + ("└ " if depth else "")
        yield [(margin, "dim"), (name, "cyan"), "  ", (text, "dim")]
    if why.remarks:
        yield []
    for remark in why.remarks:
        yield from paragraph(remark)


def _search_lines(report: SearchReport) -> Iterator[Line]:
    yield from paragraph(report.summary, "bold")
    for row in report.rows:
        yield []
        yield [(row.place, "bold cyan"), "  ", (row.status, _colour(row.match.why))]
        yield from paragraph(row.match.text, indent=2)
        yield from paragraph(row.cause, "dim", 2)
        if row.warning:
            yield from paragraph(row.warning, "yellow", 2)
        if row.last_change:
            yield from paragraph(row.last_change, "dim", 2)


def _colour(why: Why) -> str:
    return "yellow" if not why.certain else "green" if why.loaded else "red"
