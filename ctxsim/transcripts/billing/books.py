"""The books that a replay keeps beside the simulation."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from ctxsim.engine.config.model import with_id
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.fs.interface import FileSystem
from ctxsim.transcripts.billing import account
from ctxsim.transcripts.billing.account import Account
from ctxsim.transcripts.billing.entries import LedgerEntry, TokenCause
from ctxsim.transcripts.billing.ledger import RequestLedger
from ctxsim.transcripts.billing.subagents import SubagentRequests
from ctxsim.transcripts.records import Record


class Books:
    def __init__(self, setup: Setup, fs: FileSystem, replies_of_subagents: Callable[[], Iterable[Record]]) -> None:
        counter = setup.launch.counter.for_tokenizer(setup.model.tokenizer)
        tokenizer_of = cache(lambda model: with_id(setup, model).tokenizer)
        self.ledger = RequestLedger(counter, tuple(unlogged(setup, fs)), tokenizer_of)
        self._subagents, self._replies_of_subagents = SubagentRequests(), replies_of_subagents

    def take(self, record: Record) -> Record:
        """Book a record of the main log, and return it."""
        self.ledger.take(record)
        self._subagents.take_from_main_log(record)
        return record

    @cached_property
    def subagents(self) -> SubagentRequests:
        """Ask only at the end of the log."""
        for record in self._replies_of_subagents():
            self._subagents.take(record)
        return self._subagents

    @cached_property
    def account(self) -> Account:
        """Ask only at the end of the log."""
        return account.of(self.ledger, self.subagents)


def unlogged(setup: Setup, fs: FileSystem) -> Iterator[LedgerEntry]:
    """Yield what the simulation knows of every request, and a log may not show."""
    start = Conversation.start(setup.launch, fs).latest.context
    # The log has the listings and reminders that come with the first prompt.
    logged = setup.model.figures.first_request + sum(item.wrapping for item in start)
    yield LedgerEntry(TokenCause.OWN, "prompt_and_tools", "", max(0, start.overhead - logged))
    for item in start.instructions:
        yield LedgerEntry(TokenCause.INSTRUCTIONS, "startup_file", item.path or "", item.tokens)
