"""The whole answer about a file or a line."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ctxsim import paths
from ctxsim.analysis.why.causes import IgnoredHookText, PastHookCap, PrintedByHook, SimpleCause
from ctxsim.analysis.why.facts import FileFacts, LineFacts
from ctxsim.engine.conversation.compaction import TIE
from ctxsim.engine.decisions import Place
from ctxsim.engine.event_base import Event
from ctxsim.report.escaping import printable
from ctxsim.report.why.causes import cause_clause, cause_remarks
from ctxsim.report.why.lines import line_outcome
from ctxsim.report.why.notes import note_sentence
from ctxsim.report.why.phrasing import Phrasing
from ctxsim.report.wording import clipped


@dataclass(frozen=True)
class Why:
    """Why a file or a line is in context, or why not. Printed, it is the whole explanation."""

    path: str
    loaded: bool
    """Whether Claude Code put the file in context, or for a line, whether the model has it in any way."""
    reason: str
    verdict: str
    """The answer and its cause, in one sentence."""
    chain: tuple[Place, ...] = ()
    """The files and lines behind it, outermost first."""
    remarks: tuple[str, ...] = ()
    certain: bool = True
    """False where equal modification times decide it."""
    line: int | None = None
    loads_after: tuple[Event, ...] = ()
    """Events that would load the file. They have been played to make sure."""
    quotes: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """For each place of the chain, its short name and the text there. A line of a settings file is never quoted."""

    @property
    def message(self) -> str:
        """The verdict and the remarks, as one paragraph."""
        return " ".join((self.verdict, *self.remarks))

    def __str__(self) -> str:
        quotes = (f"  {name}  {text}".rstrip() for name, text in self.quotes)
        return "\n".join(map(printable, (self.verdict, *quotes, *self.remarks)))


def about_file(words: Phrasing, facts: FileFacts) -> Why:
    path, cause = facts.path, facts.cause
    verdict = f"{words.names(path)} {_status(words, facts)}: {cause_clause(words, path, cause)}."
    remarks = [] if facts.certain else [f"This is not certain. {TIE}"]
    remarks += (*cause_remarks(words, path, cause), *(note_sentence(words, note) for note in facts.notes))
    why = Why(
        path,
        facts.loaded,
        str(facts.reason),
        verdict,
        remarks=tuple(remarks),
        certain=facts.certain,
        loads_after=facts.loads_after,
    )
    return _with_chain(words, why, facts.chain)


def about_line(words: Phrasing, facts: LineFacts) -> Why:
    file, place = about_file(words, facts.file), Place(facts.file.path, facts.line)
    why = replace(
        file,
        loaded=facts.loaded,
        reason=str(facts.reason),
        verdict=f"{words.names.place(place)} {line_outcome(words, facts)}.",
        remarks=(file.verdict, *file.remarks),
        line=facts.line,
        loads_after=facts.loads_after,
    )
    return _with_chain(words, why, (*file.chain, place))


def _status(words: Phrasing, facts: FileFacts) -> str:
    if isinstance(facts.cause, PrintedByHook):
        return "is not the text itself"
    if isinstance(facts.cause, PastHookCap | IgnoredHookText):
        return "has a hook that prints this line, which the model does not get"
    if facts.cause is SimpleCause.ONLY_READ:
        return "is not loaded as instructions"
    return f"is in {words.context}" if facts.loaded else f"is not in {words.context}"


def _with_chain(words: Phrasing, why: Why, places: Iterable[Place]) -> Why:
    chain = tuple(dict.fromkeys(places))
    return replace(why, chain=chain, quotes=tuple((words.names.place(place), _quote(words, place)) for place in chain))


def _quote(words: Phrasing, place: Place) -> str:
    # A line of settings may hold a secret, and answers end up in the logs of CI.
    if place.line is None or paths.extension(place.path) == ".json":
        return ""
    return clipped("".join(words.evidence.lines(place.path)[place.line - 1 : place.line]).strip())
