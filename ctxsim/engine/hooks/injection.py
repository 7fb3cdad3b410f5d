"""What the injectors of a what-if experiment add."""

from typing import TYPE_CHECKING

from ctxsim.engine.items import Item
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World, cached_per_world

if TYPE_CHECKING:
    from ctxsim.engine.config.injectors import Injector

MODEL = "Injected notes are a model of a memory system, with assumed sizes; they are not recorded."
_PROSE = "- 14:05 Moved the retry limit of the billing worker into its settings, and noted why in the readme. "


def add(state: State, moment: str, file_size: int = 0) -> None:
    for injector in state.setup.launch.assumed.injectors:
        if moment in injector.on and (moment != "read" or file_size >= injector.min_file_size):
            state.add(_item(state.world, injector, moment))
            state.note(MODEL)


@cached_per_world
def _item(world: World, injector: "Injector", moment: str) -> Item:
    """Notes are priced as lines of English prose."""
    from ctxsim.engine.hooks import hook_output

    line = (_PROSE * (injector.size // len(_PROSE) + 1))[: injector.size - 1]
    text = "\n".join([line] * injector.notes)
    kept = hook_output.capped(text) if injector.through_hook else text
    return Item("injected", None, None, world.count(kept), moment, cut=kept != text, name=injector.name)
