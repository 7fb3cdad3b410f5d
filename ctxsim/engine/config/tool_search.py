"""Whether the definitions of tools wait until the model searches for them, as ENABLE_TOOL_SEARCH decides."""

import re

from ctxsim.engine.config.permissions import Denials
from ctxsim.engine.config.setup import OFF, Setup
from ctxsim.text.javascript import trim

_USUAL_PERCENT = 10


def is_on(setup: Setup, denials: Denials) -> bool:
    parts, value = setup.client.overhead_parts, trim(setup.variable("ENABLE_TOOL_SEARCH")).lower()
    if value in OFF or setup.bare or not denials.leaves("ToolSearch"):
        return False
    if value and (automatic := re.fullmatch(r"auto(?::([0-9]{1,3}))?", value)):
        own = sum(parts.short.tools.get(tool, 0) for tool in parts.deferred if denials.leaves(tool))
        waiting = own + sum(setup.launch.assumed.mcp_tokens.values())
        return waiting * 100 >= setup.model.window * int(automatic[1] or _USUAL_PERCENT)
    return bool(value) or parts.searches
