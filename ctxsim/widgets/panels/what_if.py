"""The what-if editor. Its edits stay in memory, and you can take them as a patch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

import ipywidgets

from ctxsim.api import exploring
from ctxsim.api.draft import BudgetName, Draft
from ctxsim.api.launch.options import StrPath
from ctxsim.api.project import Project
from ctxsim.api.results import Diff
from ctxsim.api.values import CtxsimError, paths
from ctxsim.report.html.markup import heading, page
from ctxsim.widgets.panels.controls import ModelPicker, control, row
from ctxsim.widgets.panels.panel import Panel, error_page
from ctxsim.widgets.panels.picker import Picker
from ctxsim.widgets.panels.proposals import ProposalPicker


class WhatIf(Panel):
    """Edits instruction files and budgets in memory, and shows what would change.

    You can read and set `model`, and `file`, the file in the editor. Paths start at the launch folder.
    """

    def __init__(self, project: Project, file: StrPath | None) -> None:
        super().__init__()
        self._draft, self._preview = Draft(project), exploring.DraftPreview(project)
        self._base, self._models = project, ModelPicker(project)
        self._model: str | None = None
        self._follow(self._models.box, lambda name: setattr(self, "model", name or None))
        self._locate = partial(exploring.locate, project)
        own = [path for path in self._preview.instruction_files if paths.is_within(path, project.root)]
        self._offered = [*own, *self._preview.instruction_files, *exploring.files(project)]
        files = Picker("File", self._offered, exploring.path_labels(project), "Search files, or type a new path")
        self._files = self._picker(files, lambda path: setattr(self, "file", path))
        self._title, self._start = ipywidgets.HTML(layout={"flex": "1 1 0"}), ipywidgets.HTML()
        self._text = control(ipywidgets.Textarea, "Text", rows=10)
        self._paths = control(ipywidgets.Textarea, "paths", rows=2, placeholder="One pattern a line")
        self._follow(self._text, lambda text: self._use(self._draft.with_text(self._file, text), typed=True))
        self._follow(
            self._paths, lambda text: self._use(self._draft.with_patterns(self._file, _lines(text)), typed=True)
        )
        self._budgets = {
            name: control(ipywidgets.Text, f"{name.capitalize()} budget", placeholder="none")
            for name in get_args(BudgetName)
        }
        for name, box in self._budgets.items():
            self._follow(box, partial(self._type_budget, name))
        buttons = (
            self._button("New file", self._create),
            self._button("Delete", lambda: self.edit(self._file, None)),
            self._button("Revert", lambda: self._use(self._draft.without(self._file))),
        )
        editor = (row(files.box), row(self._title, *buttons), row(self._text), row(self._paths))
        settings = (row(*self._budgets.values()), row(self._models.box))
        self._proposals = ProposalPicker()
        self._follow(self._proposals.box, lambda _: self._proposals.describe())
        take = self._button("Take", lambda: self.take(self._proposals.box.value))
        self._box.children = [
            *self._proposals.laid_out(take),
            *editor,
            *settings,
            self._problem,
            self._start,
            self._result,
        ]
        first = (path for path in own if self._draft.can_edit(path))
        self.file = next(first, "CLAUDE.md") if file is None else file
        self._use(self._draft)

    @property
    def file(self) -> str:
        return self._file

    @file.setter
    def file(self, path: StrPath) -> None:
        self._draft.text(self._locate(path))  # This raises an error if the file cannot be edited.
        self._file = self._locate(path)
        self._changed()

    @property
    def model(self) -> str:
        """The id of the model. Set it to an alias or an id, or to None for the project's own."""
        return self.project.model

    @model.setter
    def model(self, name: str | None) -> None:
        base = exploring.with_model(self._base, name)
        self._preview, self._model = exploring.DraftPreview(base), name
        self._use(replace(self._draft, base=base))

    @property
    def changes(self) -> Mapping[str, str | None]:
        """The text of each changed file, or None for a deleted one, as `Project.with_files` takes them."""
        return dict(self._draft.changes)

    @property
    def project(self) -> Project:
        """The project with the changes."""
        return self._draft.project

    @property
    def diff(self) -> Diff:
        return self._draft.base.diff(self.project)

    @property
    def patch(self) -> str:
        """The changes inside the repository, for `git apply` at its top."""
        return self._draft.patch

    def edit(self, path: StrPath, text: str | None) -> None:
        """Give a file this text. None deletes it."""
        self._use(self._draft.with_text(self._locate(path), text))

    def set_paths(self, rule: StrPath, patterns: Sequence[str]) -> None:
        """Set the `paths` of a rule. With no pattern, the rule loads at the start."""
        if isinstance(patterns, str):
            raise TypeError("`patterns` takes a list of patterns, not one string.")
        self._use(self._draft.with_patterns(self._locate(rule), patterns))

    def set_budget(self, name: BudgetName, tokens: int | None) -> None:
        """Set the `start` or the `read` budget of the configuration. None removes it."""
        self._use(self._draft.with_budget(name, tokens))

    def take(self, *ids: str) -> None:
        """Add proposals of `Project.trim` to the changes. With no id, take all that fit together."""
        draft = self._draft
        for path, text in self._proposals.of(draft.project).choose(*ids).changes.items():
            draft = draft.with_text(path, text)
        self._use(draft)

    def __repr__(self) -> str:
        return f"<WhatIf with changes to {len(self.changes):,} of its files>"

    def _create(self) -> None:
        typed = self._files.search.value.strip()
        if not typed or "\0" in typed:
            raise CtxsimError("Type the path of the new file into the search box first.")
        if self._draft.text(self._locate(typed)) is None:
            self.edit(typed, "")
        self.file = typed

    def _type_budget(self, name: BudgetName, text: str) -> None:
        self._use(self._draft.with_budget(name, _tokens(text)), typed=True)

    def _use(self, draft: Draft, *, typed: bool = False) -> None:
        if new := [path for path in draft.changes if path not in self._offered]:
            self._offered[:0] = new
            with self._showing():
                self._files.offer(self._offered)
        self._draft = draft
        self._changed()
        try:
            self._start.value = self._preview.start(draft)
        except CtxsimError:
            self._start.value = ""  # The result says why.
        self._after_pause(self._show_result, wait=typed)

    def _show_result(self) -> None:
        try:
            self._result.value = self._preview.result(self._draft)
            with self._showing():
                self._proposals.offer(self._draft.project)
        except CtxsimError as error:
            self._result.value = error_page(error)

    def _show(self) -> None:
        """Update the controls. A box that has the right value keeps its text, since the user may be typing in it."""
        draft, text = self._draft, self._draft.text(self._file)
        self._files.mark(self._file)
        self._models.mark(self._model)
        if draft.is_changed(self._file):
            state = "deleted" if text is None else "changed"
        else:
            state = "no such file" if text is None else ""
        self._title.value = page(heading(draft.names(self._file), state))
        self._text.value = text or ""
        self._paths.layout.display = None if "/rules/" in self._file else "none"
        try:
            patterns, budgets = draft.patterns(self._file), draft.budgets
        except CtxsimError:
            return  # The text is half typed. The result says what is wrong with it.
        if _lines(self._paths.value) != patterns:
            self._paths.value = "\n".join(patterns)
        for name, box in self._budgets.items():
            written = "" if budgets[name] is None else str(budgets[name])
            if _digits(box.value) != written:
                box.value = written

    def _static_html(self) -> str:
        return f"{self._start.value}{self._result.value}"


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _digits(text: str) -> str:
    return text.replace(",", "").strip()


def _tokens(text: str) -> int | None:
    digits = _digits(text)
    if digits and not (digits.isdecimal() and len(digits) < 13):
        raise CtxsimError(f"A budget is a whole number of tokens, not {text!r}.")
    return int(digits) if digits else None
