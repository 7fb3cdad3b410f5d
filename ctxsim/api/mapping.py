"""What a read of each file loads and costs."""

from collections.abc import Sequence

from ctxsim.analysis.map import cost_map as analysed
from ctxsim.analysis.map.survey import Progress
from ctxsim.api.inputs import Inputs
from ctxsim.api.options import StrPath
from ctxsim.api.results import CostMap


def cost_map(inputs: Inputs, within: Sequence[StrPath], rule: StrPath | None, progress: Progress | None) -> CostMap:
    chosen = list(map(inputs.locate, within)), None if rule is None else inputs.locate(rule)
    return CostMap._from(analysed.cost_map(inputs.conversation, *chosen, progress))
