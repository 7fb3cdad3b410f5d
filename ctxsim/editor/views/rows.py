"""The names that only pages.py still imports from here."""

from typing import Any

from ctxsim.editor.views.tree import Json
from ctxsim.report.labels import KINDS
from ctxsim.report.wording import size

__all__ = ["Json", "kind_of", "size"]


def kind_of(item: Any) -> str:
    return KINDS[item.kind].noun
