"""What loads instruction files once the model has read a file."""

from collections.abc import Callable

from ctxsim.engine.instructions import agents_md, lazy
from ctxsim.engine.state.state import State


def loaders(state: State) -> tuple[Callable[[State, str], None], ...]:
    """Return them in the order in which the model gets their files."""
    in_order = (lazy.trigger, agents_md.on_read)
    return in_order[::-1] if state.model.row.gets_agents_md_first else in_order
