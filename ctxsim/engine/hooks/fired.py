"""What the hooks of one event have given."""

from typing import NamedTuple

from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.items import Item

OBJECTION = "hook_objection"
"""The reason of an item that holds a hook's word against something. Other hook items have their event's name."""
WRAPPING = 15


class Fired(NamedTuple):
    items: tuple[Item, ...] = ()
    refuser: Hook | None = None
    approves: bool = False
