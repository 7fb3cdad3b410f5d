"""The call behind `Project.map`, and the forms in which front ends show its result."""

from collections.abc import Mapping, Sequence
from typing import Any

from ctxsim.analysis.map.cost_map import NeverLoaded, map_files
from ctxsim.analysis.map.survey import Progress
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.launch.options import StrPath
from ctxsim.api.results import CostMap
from ctxsim.errors import CtxsimError
from ctxsim.report.map import MapReport, never_loaded


def cost_map(inputs: Inputs, within: Sequence[StrPath], rule: StrPath | None, progress: Progress | None) -> CostMap:
    """Map the files at or below the paths in `within`, and of these only the ones whose read loads `rule`."""
    rule_path = None if rule is None else inputs.locate(rule)
    try:
        return CostMap._of(map_files(inputs.conversation, list(map(inputs.locate, within)), rule_path, progress))
    except NeverLoaded as error:
        raise CtxsimError(never_loaded(error.path, error.decision, inputs.names)) from None


def report(result: CostMap) -> MapReport:
    return MapReport(result._facts)


def document(result: CostMap) -> Mapping[str, Any]:
    """Return the JSON of `ctxsim map`."""
    from ctxsim.formats.cost_map import map_json

    return map_json(result._facts)


def page(result: CostMap) -> str:
    """Return one HTML page with a treemap. It loads nothing else."""
    from ctxsim.report.html import map_page

    return map_page.page(result._facts)
