"""The boxes in which the what-if editor takes budgets."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import get_args

import ipywidgets

from ctxsim.api.draft import BudgetName
from ctxsim.api.values import CtxsimError
from ctxsim.widgets.panels.controls import control

_WHOLE = re.compile(r"\d{1,12}|\d{1,3}(?:[,_ ]\d{3}){1,3}")
_THOUSANDS = re.compile(r"(\d{1,9}(?:\.\d{1,3})?) ?[kK]")


class BudgetBoxes:
    def __init__(self) -> None:
        self.boxes = {
            name: control(ipywidgets.Text, f"{name.capitalize()} budget", placeholder="none, or such as 2k")
            for name in get_args(BudgetName)
        }
        self._meant: dict[BudgetName, int | None] = {}

    def typed(self, name: BudgetName, saved: int | None) -> int | None:
        """Return the budget in a box. What is no number means the `saved` one, never the digits typed so far."""
        try:
            self._meant[name] = _tokens(self.boxes[name].value)
        except CtxsimError:
            self._meant[name] = saved
        return self._meant[name]

    def forget(self) -> None:
        """Let the next `show` replace what was typed."""
        self._meant.clear()

    def show(self, budgets: Mapping[BudgetName, int | None]) -> None:
        """A box that means the right value keeps its text, since the user may be typing in it."""
        for name, tokens in budgets.items():
            if (name, tokens) not in self._meant.items():
                self._meant[name], self.boxes[name].value = tokens, "" if tokens is None else str(tokens)

    def check(self) -> None:
        """Raise `CtxsimError` if a box holds what is no number."""
        for box in self.boxes.values():
            _tokens(box.value)


def _tokens(text: str) -> int | None:
    text = text.strip()
    if thousands := _THOUSANDS.fullmatch(text):
        return int(Decimal(thousands[1]) * 1000)
    if text and not _WHOLE.fullmatch(text):
        raise CtxsimError(f"A budget is a whole number of tokens, not {text!r}.")
    return int(re.sub(r"\D", "", text)) if text else None
