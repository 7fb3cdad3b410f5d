"""Edits to a project that exist only in memory."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, get_args

from ctxsim import paths
from ctxsim.analysis.edits import patches, rewriting
from ctxsim.analysis.names import PathNames
from ctxsim.api.launch import config
from ctxsim.api.project import Project
from ctxsim.errors import CtxsimError, naming, suggestion
from ctxsim.fs.rewrites import Rewrite

BudgetName = Literal["start", "read"]


@dataclass(frozen=True, eq=False)
class Draft:
    """A project and some edits to it.

    Paths are absolute. The methods take and return texts with LF, but each file keeps its own line endings.
    """

    base: Project
    changes: Mapping[str, str | None] = field(default_factory=dict)
    """The text that each changed file would be saved with, by its real path. None deletes a file."""

    @cached_property
    def project(self) -> Project:
        return self.base.with_files(self.changes) if self.changes else self.base

    @property
    def names(self) -> PathNames:
        return self.base._inputs.names

    @property
    def config_path(self) -> str:
        return config.location(self.project._inputs.fs, self.base.root) or paths.child(self.base.root, "ctxsim.toml")

    @property
    def budgets(self) -> Mapping[BudgetName, int | None]:
        configured = self.project._inputs.config.budgets
        return {"start": configured.start, "read": configured.read}

    @property
    def outside(self) -> list[str]:
        """The changed files that a patch of the repository cannot hold."""
        return [path for path in self.changes if not paths.is_within(path, self.base.root)]

    @property
    def rewrites(self) -> list[Rewrite]:
        fs = self.base._inputs.tree.fs
        texts = sorted(self.changes.items())
        return [
            Rewrite(path, path, fs.read(path), None if text is None else patches.encoded(text)) for path, text in texts
        ]

    @cached_property
    def patch(self) -> str:
        return patches.patch_of(self.rewrites, self.base.root)

    def text(self, path: str) -> str | None:
        real = self._real(path)
        raw = self.changes[real] if real in self.changes else self._saved(real)
        return None if raw is None else rewriting.as_typed(raw)

    def is_changed(self, path: str) -> bool:
        return self._real(path) in self.changes

    def can_edit(self, path: str) -> bool:
        with suppress(CtxsimError):
            return self.text(path) is not None
        return False

    def patterns(self, path: str) -> list[str]:
        with naming(self.names(path)):
            return rewriting.paths_of(self.text(path) or "", self.base._inputs.given.client.yaml)

    def with_text(self, path: str, text: str | None) -> "Draft":
        real = self._real(path)
        if text is None and real != path and (entry := self.base._inputs.fs.lstat(path)) and entry.kind == "link":
            raise CtxsimError(f"{self.names(path)} is a link: delete {self.names(real)}, or edit the text.")
        saved = self._saved(real)
        wanted = None if text is None else rewriting.as_saved(text, saved or "")
        draft = self.without(path) if wanted == saved else replace(self, changes={**self.changes, real: wanted})
        draft.project  # noqa: B018 - raises an error for a path that cannot be a file
        return draft

    def with_patterns(self, path: str, patterns: Sequence[str]) -> "Draft":
        if list(patterns) == self.patterns(path):
            return self
        with naming(self.names(path)):
            text = rewriting.with_paths(self.text(path) or "", patterns, self.base._inputs.given.client.yaml)
        return self.with_text(path, text)

    def with_budget(self, name: BudgetName, tokens: int | None) -> "Draft":
        if name not in get_args(BudgetName):
            raise CtxsimError(f"There is no budget {name!r}; {suggestion(name, get_args(BudgetName))}")
        if tokens is not None and (type(tokens) is not int or tokens < 0):
            raise CtxsimError(f"A budget is a whole number of tokens, not {tokens!r}.")
        path = self.config_path
        table = "budgets" if paths.name(path) == "ctxsim.toml" else "tool.ctxsim.budgets"
        with naming(self.names(path)):
            text = rewriting.with_number(self.text(path) or "", table, name, tokens)
        # A table that was added only for this budget is removed with it.
        is_undone = text.removesuffix(f"[{table}]\n").split() == (Draft(self.base).text(path) or "").split()
        return self.without(path) if is_undone else self.with_text(path, text)

    def without(self, path: str) -> "Draft":
        real = self._real(path)
        return replace(self, changes={other: text for other, text in self.changes.items() if other != real})

    def _real(self, path: str) -> str:
        return self.base._inputs.fs.destination(path)

    def _saved(self, path: str) -> str | None:
        fs = self.base._inputs.tree.fs
        if fs.stat(path) is None:
            return None
        if self.base._inputs.fs.stat(path) is None:
            raise CtxsimError(f"{self.names(path)} is left out by `project_only`, so an edit would change nothing.")
        data = fs.read(path)
        if data is None:
            raise CtxsimError(f"{self.names(path)} is not a readable file.")
        try:
            return data.decode()
        except UnicodeDecodeError:
            raise CtxsimError(f"{self.names(path)} is not UTF-8, so it cannot be edited here.") from None
