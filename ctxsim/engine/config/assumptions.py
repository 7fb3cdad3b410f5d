"""What the user supplies where the files cannot tell: sizes, samples, and models of memory systems."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from ctxsim.engine.config.measured import MeasuredSizes

if TYPE_CHECKING:
    from ctxsim.engine.config.injectors import Injector


class Assumptions(NamedTuple):
    window: int | None = None
    auto_compact: bool | None = None
    """None leaves it to Claude Code's settings, unless `window` is given."""
    summary_tokens: int | None = None
    hook_outputs: Mapping[str, str] = MappingProxyType({})
    """By a part of a hook's command, or by an event's name."""
    hook_stderr: Mapping[str, str] = MappingProxyType({})
    hook_status: Mapping[str, int] = MappingProxyType({})
    mcp_tokens: Mapping[str, int] = MappingProxyType({})
    injectors: "tuple[Injector, ...]" = ()
    measured: MeasuredSizes = MeasuredSizes()
