"""Bounds on the work that one document may cause. Past them it is refused, never read wrongly."""

from ctxsim.errors import CtxsimError

MAX_DEPTH = 100
"""How deeply lists and quotes may nest, and likewise emphasis and links."""
MAX_STEPS = 750_000
"""A step is a few microseconds: a line in each list or quote that holds it, or an inline mark near an import."""
STEPS_PER_AT_SIGN = 10
CHARACTERS_PER_STEP = 100


class WorkLimit:
    def __init__(self) -> None:
        self._left = MAX_STEPS

    def spend(self, steps: int, *, characters: int = 0) -> None:
        self._left -= steps + characters // CHARACTERS_PER_STEP
        if self._left < 0:
            raise CtxsimError("it holds too many lines, Markdown marks or @ signs to be read in reasonable time.")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise CtxsimError(f"its Markdown is nested more than {MAX_DEPTH} levels deep.")
