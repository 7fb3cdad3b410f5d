"""The what-if editor. Its edits stay in memory, and you can take them as a patch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets

from ctxsim.api import exploring
from ctxsim.api.draft import BudgetName, Draft
from ctxsim.api.launch.options import StrPath
from ctxsim.api.project import Project
from ctxsim.api.results import Diff
from ctxsim.api.values import CtxsimError, paths
from ctxsim.report.html import draft as draft_html
from ctxsim.report.html.markup import heading, notes, page
from ctxsim.widgets.panels.budgets import BudgetBoxes
from ctxsim.widgets.panels.controls import SHARED, ModelPicker, control, row
from ctxsim.widgets.panels.download import Download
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
        self._title, self._start = ipywidgets.HTML(layout={"flex": SHARED, "min_width": "0"}), ipywidgets.HTML()
        self._editor, self._editors = ipywidgets.VBox(), dict[str, tuple[Any, Any]]()
        self._budgets = BudgetBoxes()
        for name, box in self._budgets.boxes.items():
            self._follow(box, partial(self._type_budget, name))
        self._before_click: Draft | None = None
        self._undo = self._button("Undo", self._go_back)
        buttons = (
            self._button("New file", self._create),
            self._undoable("Delete", lambda: self.edit(self._file, None)),
            self._undoable("Revert", lambda: self._use(self._draft.without(self._file))),
            self._undo,
        )
        editor = (row(files.box), row(self._title, *buttons), self._editor)
        settings = (row(*self._budgets.boxes.values()), row(self._models.box))
        self._patch, download = ipywidgets.HTML(layout={"flex": SHARED, "min_width": "0"}), Download()
        self._download = self._button(
            "Download the patch", lambda: download.start(draft_html.PATCH_NAME, draft_html.PATCH_KIND, self.patch)
        )
        self._proposals = ProposalPicker()
        self._follow(self._proposals.box, lambda _: self._proposals.describe())
        take = self._undoable("Take", lambda: self.take(self._proposals.box.value))
        self._box.children = [
            *self._proposals.laid_out(take),
            *editor,
            *settings,
            self._problem,
            self._start,
            self._result,
            row(self._patch, self._download, download.box),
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
        draft = self._draft.with_budget(name, tokens)
        self._budgets.forget()
        self._use(draft)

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

    def _undoable(self, title: str, action: Callable[[], object]) -> Any:
        """Return a button that may take typed text away. Undo brings it back, until the next edit."""

        def clicked() -> None:
            before = self._draft
            action()
            if self._draft.changes != before.changes:
                self._before_click, self._undo.disabled = before, False

        return self._button(title, clicked)

    def _go_back(self) -> None:
        if self._before_click:
            self._use(replace(self._before_click, base=self._draft.base))

    def _boxes(self) -> tuple[Any, Any]:
        """Return the boxes for the text and the `paths` of the file.

        Each file has its own, because keys can arrive after the click that chose the next file.
        """
        if (file := self._file) not in self._editors:
            text = control(ipywidgets.Textarea, "Text", rows=10)
            patterns = control(ipywidgets.Textarea, "paths", rows=2, placeholder="One pattern a line")
            patterns.layout.display = None if "/rules/" in file else "none"
            self._follow(text, lambda typed: self._use(self._draft.with_text(file, typed)))
            self._follow(patterns, lambda typed: self._use(self._draft.with_patterns(file, _lines(typed))))
            self._editors[file] = row(text), row(patterns)
        self._editor.children = self._editors[file]
        (text,), (patterns,) = (each.children for each in self._editors[file])
        return text, patterns

    def _type_budget(self, name: BudgetName, _: str) -> None:
        tokens = self._budgets.typed(name, Draft(self._draft.base).budgets[name])
        self._use(self._draft.with_budget(name, tokens))

    def _use(self, draft: Draft) -> None:
        if new := [path for path in draft.changes if path not in self._offered]:
            self._offered[:0] = new
            with self._showing():
                self._files.offer(self._offered)
        if draft.changes != self._draft.changes:
            self._before_click = None
        self._draft = draft
        self._changed()
        try:
            self._start.value = self._preview.start(draft)
        except CtxsimError:
            self._start.value = ""  # The result says why.
        self._pause.slow_work(self._show_result)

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
        self._patch.value = exploring.draft_patch(draft)
        self._download.layout.display = None if draft.patch else "none"
        self._undo.disabled = self._before_click is None
        text_box, paths_box = self._boxes()
        text_box.value = text or ""
        try:
            patterns, budgets = draft.patterns(self._file), draft.budgets
        except CtxsimError:
            return  # The text is half typed. The result says what is wrong with it.
        if _lines(paths_box.value) != patterns:
            paths_box.value = "\n".join(patterns)
        self._budgets.show(budgets)
        try:
            self._budgets.check()
        except CtxsimError as error:
            self._problem.value = error_page(error)

    def _static_html(self) -> str:
        return f"{page(notes(['As it was when the cell ran:']))}{self._start.value}{self._result.value}"

    def _copy(self) -> str:
        return exploring.saved_patch(self._draft)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]
