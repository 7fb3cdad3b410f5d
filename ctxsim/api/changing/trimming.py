"""The result of `Project.trim`."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ctxsim.analysis.edits import patches
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.edits.simulation import SimulatedEdit
from ctxsim.analysis.trim.run import Saving, Savings
from ctxsim.analysis.trim.unused import NeverCalled
from ctxsim.api import checking
from ctxsim.api.changing import applying
from ctxsim.api.launch.inputs import Inputs
from ctxsim.errors import CtxsimError
from ctxsim.fs.rewrites import as_overlay
from ctxsim.report.edits import harm
from ctxsim.report.trim import summary as words
from ctxsim.report.trim.proposal import TrimProposal, proposal_of
from ctxsim.report.trim.summary import TrimReport

if TYPE_CHECKING:
    from ctxsim.analysis.map.survey import Progress

ALL = "all"
_RECORD_KEYS = ("id", "kind", "path", "line", "saves", "effect", "message")


class Trim:
    """Some proposals as one edit. It has been simulated as a whole. Only `apply` writes to the disk."""

    def __init__(self, inputs: Inputs, chosen: Sequence[Saving], edit: SimulatedEdit) -> None:
        self._inputs, self._chosen, self._edit = inputs, chosen, edit
        self.ids = tuple(saving.idea.id for saving in chosen)

    @property
    def saves(self) -> int:
        """The fall of the start."""
        return self._edit.saves if self.ids else 0

    @property
    def patch(self) -> str:
        """For `git apply` at the top of the repository. Save it with `patch.encode(errors="surrogateescape")`."""
        return self._edit.patch

    @property
    def changes(self) -> dict[str, str | None]:
        """The text of each changed file, or None for one that is gone, as `Project.with_files` takes them."""
        files = as_overlay(self._edit.rewrites)
        return {path: None if data is None else patches.decoded(data) for path, data in files.items()}

    @property
    def cautions(self) -> list[str]:
        """What the edit does besides its purpose, in sentences."""
        return list(words.cautions(self._chosen, self._inputs.names))

    def apply(self) -> None:
        """Write all of the files, or raise `CtxsimError` and write none. Refresh the project to see them."""
        applying.apply(self._inputs, self._edit.rewrites)

    def summary(self) -> list[str]:
        """Return the sentences that say what `apply` does."""
        files = [self._inputs.names(rewrite.new_path) for rewrite in self._edit.rewrites]
        return words.applied(self._chosen, self._edit.before.startup_tokens, self.saves, files)

    def __repr__(self) -> str:
        return f"<Trim of {', '.join(self.ids) or 'nothing'}: saves {self.saves:,} tokens>"


class Proposals(list[TrimProposal]):
    """A list of the ways to make the start smaller, the largest first. It draws itself in Jupyter."""

    def __init__(self, inputs: Inputs, savings: Savings) -> None:
        super().__init__(proposal_of(saving, inputs.names) for saving in savings.found)
        self._inputs, self._savings = inputs, savings
        self.startup_tokens = savings.before.startup_tokens

    @property
    def notes(self) -> list[str]:
        return list(words.notes(self._savings))

    def choose(self, *ids: str) -> Trim:
        """Return the proposals with these ids as one edit. With none, or `all`, take all that fit together."""
        known = {saving.idea.id: saving for saving in self._savings.found}
        for wrong in (name for name in ids if name not in known and name != ALL):
            raise CtxsimError(_unknown(wrong, known))
        if not ids or ALL in ids:
            return self._everything
        return self._together([known[name] for name in dict.fromkeys(ids)])

    def report(self) -> TrimReport:
        """Return the words that the command prints."""
        given = self._inputs.given
        return words.trim_report(self._savings, self, self._everything.saves, given.client.version, given.counter.name)

    def records(self) -> list[dict[str, Any]]:
        """Return one plain row for each proposal, as `pandas.DataFrame` takes them."""
        return [{key: getattr(proposal, key) for key in _RECORD_KEYS} for proposal in self]

    def __repr__(self) -> str:
        return f"<Proposals: {', '.join(proposal.id for proposal in self) or 'none'}>"

    def _repr_html_(self) -> str:
        from ctxsim.report.html.trim import html

        return str(html(self.report()))

    @cached_property
    def _everything(self) -> Trim:
        return self._together(self._savings.fitting)

    def _together(self, chosen: Sequence[Saving]) -> Trim:
        edit = self._savings.together(chosen)
        for risk in (risk for risk in edit.risks if all(risk not in saving.risks for saving in chosen)):
            raise CtxsimError(f"These proposals do not fit together: they would {harm(risk, self._inputs.names)}.")
        return Trim(self._inputs, chosen, edit)


def proposals(inputs: Inputs, *, unused: bool, progress: "Progress | None") -> Proposals:
    """Find the proposals. With `unused`, also read the project's transcripts."""
    never_called = _never_called(inputs, progress) if unused else []
    checked = checking.checked_launch(inputs)
    before = Original(inputs.conversation, inputs.fs)
    return Proposals(inputs, Savings(checked, before, never_called, progress))


def _never_called(inputs: Inputs, progress: "Progress | None") -> list[NeverCalled]:
    from ctxsim.api import replaying
    from ctxsim.transcripts.billing.entries import server_key

    # A transcript has a server's name as it is spelled in the names of its tools.
    servers = {("mcp_server", server_key(name)): name for name in _server_names(inputs)}
    found = replaying.project_usage(inputs, progress).listings.unused
    return [NeverCalled(kind, servers.get((kind, name), name), tokens, count) for kind, name, tokens, count, _ in found]


def _server_names(inputs: Inputs) -> list[str]:
    return [item.name or "" for item in inputs.conversation.latest.context if item.kind == "mcp_server"]


def _unknown(wrong: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    if nearest := get_close_matches(wrong.lower(), list(known), n=1, cutoff=0.75):
        return f"There is no proposal {wrong!r}; did you mean `{nearest[0]}`?"
    from_logs = wrong.startswith(("skill-", "server-", "unused-")) and not wrong.startswith("skill-table")
    return f"There is no proposal {wrong!r}; `ctxsim trim{' --unused' if from_logs else ''}` lists them."
