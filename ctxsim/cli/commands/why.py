"""Say why FILE is in context after the events, or why not and what would load it.

examples:
  ctxsim why .claude/rules/api.md                        what it waits for
  ctxsim why .claude/rules/api.md read:src/a.ts compact  whether it survives
  ctxsim why CLAUDE.md:42                                one line
  ctxsim why --text "never mock"                         every line with a phrase
"""

import argparse
import re
from collections.abc import Iterator, Sequence

from ctxsim.analysis.why import Why, phrases
from ctxsim.analysis.why.history import LastChange, last_changes
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.api.session import Session
from ctxsim.cli import common, output
from ctxsim.cli.commands.run import read_scenario
from ctxsim.cli.output import Line, paragraph
from ctxsim.engine import event_words
from ctxsim.engine.decisions import Place
from ctxsim.errors import CtxsimError
from ctxsim.report.wording import counted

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
    events = [event_words.parse(word) for word in words]
    session, is_on_disk = _start(options)
    session = session.apply(*events)
    inquiry = Inquiry.of(session._conversation)
    if inquiry.setup.launch.remark:
        output.complain(inquiry.setup.launch.remark)
    if options.text is None:
        _present_file(_ask(session, inquiry, subject), inquiry, options)
    else:
        hits = phrases.find(inquiry, subject)
        changes = last_changes(inquiry, hits) if is_on_disk else [LastChange()] * len(hits)
        _present_hits(subject, list(zip(hits, changes, strict=True)), inquiry, options)
    return 0


def _start(options: argparse.Namespace) -> tuple[Session, bool]:
    if options.events is None:
        return common.project(options).start(), True
    from ctxsim.api import scenarios

    scenario = read_scenario(options.events)
    project = scenarios.project_of(scenario, options.folder, common.given_options(options))
    return scenarios.play(scenario, project), scenario.files is None


def _ask(session: Session, inquiry: Inquiry, word: str) -> Why:
    if not word:
        raise CtxsimError("why needs a file, and an empty word was given.")
    if inquiry.fs.lstat(session._locate(word)) or word.startswith("<"):
        return session.why(word)
    if re.fullmatch(r".+:[0-9]+-[0-9]+", word):
        raise CtxsimError(f"why takes one line and no range, as in `ctxsim why {word.rpartition('-')[0]}`.")
    if (word in event_words.WORDS and not event_words.WORDS[word].placeholder) or (
        ":" in word and event_words.names_an_event(word) and not _WITH_LINE.fullmatch(word)
    ):
        raise CtxsimError(f"{word} is an event; name the file first, as in `ctxsim why CLAUDE.md {word}`.")
    found = _WITH_LINE.fullmatch(word)
    return session.why(found[1], int(found[2])) if found else session.why(word)


def _present_file(why: Why, inquiry: Inquiry, options: argparse.Namespace) -> None:
    if options.json:
        from ctxsim.formats import answers

        output.write_json(answers.Why.of(why, inquiry.setup.launch).model_dump(by_alias=True))
        return
    lines = list(paragraph(why.verdict, f"bold {_colour(why)}"))
    for depth, (name, text) in enumerate(why._quotes):
        margin = "  " * max(depth, 1) + ("└ " if depth else "")
        lines.append([(margin, "dim"), (name, "cyan"), "  ", (text, "dim")])
    lines += ([[]] if why.remarks else []) + [line for remark in why.remarks for line in paragraph(remark)]
    output.write(lines)


def _present_hits(
    phrase: str, found: Sequence[tuple[phrases.Hit, LastChange]], inquiry: Inquiry, options: argparse.Namespace
) -> None:
    if options.json:
        from ctxsim.formats.answers import Matches

        output.write_json(Matches.of(phrase, found, inquiry.setup.launch).model_dump(by_alias=True))
    elif not found:
        output.write(paragraph(f"No instruction line holds “{phrase}”."))
    else:
        reached = sum(hit.why.loaded for hit, _ in found)
        total = f"{counted(len(found), 'line')} with “{phrase}”, {reached or 'none'} in context."
        output.write([*(line for one in found for line in _hit_lines(inquiry, *one)), *paragraph(total, "bold")])


def _hit_lines(inquiry: Inquiry, hit: phrases.Hit, change: LastChange) -> Iterator[Line]:
    why, name = hit.why, inquiry.names(hit.why.path)
    place = inquiry.names.place(Place(why.path, why.line))
    yield [(place, "bold cyan"), "  ", ("in context" if why.loaded else "not in context", _colour(why))]
    yield from paragraph(hit.text, indent=2)
    cause = hit.file.verdict if why.reason == hit.file.reason else why.verdict
    yield from paragraph(cause.removeprefix(name).partition(": ")[2], "dim", 2)
    if not why.certain:
        yield from paragraph("This is not certain: equal modification times decide it.", "yellow", 2)
    if commit := change.commit:
        when = f"{commit.date}{' or earlier' * commit.or_earlier}"
        yield from paragraph(f"{commit.id[:8]} {when}, {commit.author}: {commit.subject}", "dim", 2)
    elif change.state == "not_committed":
        yield from paragraph("not committed", "dim", 2)
    yield []


def _colour(why: Why) -> str:
    return "yellow" if not why.certain else "green" if why.loaded else "red"
