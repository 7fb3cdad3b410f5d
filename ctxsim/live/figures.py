"""Measuring a client's own wording, for its rows in engine/tables/versions.py and models.py."""

import json
import re

from ctxsim.engine.tables.models import LATEST_LINEUP, Extra
from ctxsim.engine.tables.versions import Figures
from ctxsim.errors import CtxsimError
from ctxsim.live import playing, recorder, requests
from ctxsim.live.requests import Request
from ctxsim.tokens import Counter

_LISTING = re.compile(r"^The following skills are available[^\n]*\n\n(- .*?)(?:\n\n|\n</|\Z)", re.M | re.S)
# The built-in commands come after the user's skills, so their descriptions take no room from those.
_LATE_DESCRIPTIONS = re.compile(r"(?:(?<=^- init)|(?<=^- security-review)): .*", re.M)


def measure(version: str, counter: Counter, model: str | None = None) -> Figures:
    """Measure the first request of an empty project, in both modes."""
    printed, terminal = (
        recorder.first_request({"mode": mode, "model": model}, version) for mode in ("print", "terminal")
    )
    rest = [text for text in requests.prompts({"messages": printed["messages"]}) if text != playing.START.text]
    listing = _LISTING.search("\n\n".join(rest))
    if listing is None:
        raise CtxsimError(f"The first request of {version} has no listing of skills that the recorder knows.")
    return Figures(
        print_prompt=counter.count(_system_prompt(printed)),
        terminal_prompt=counter.count(_system_prompt(terminal)),
        print_tools=counter.count(_tools(printed)),
        terminal_tools=counter.count(_tools(terminal)),
        first_request=sum(map(counter.count, rest)),
        bundled_listing=len(_LATE_DESCRIPTIONS.sub("", listing[1])),
    )


def measure_extra(version: str, counter: Counter, model: str, usual: Figures) -> Extra:
    """Measure how a model's wording differs from `usual`, which is that of the default model."""
    known = LATEST_LINEUP.rows.get(model)
    own = measure(version, counter.for_tokenizer(known.tokenizer) if known else counter, model)
    return Extra(
        prompt=own.print_prompt - usual.print_prompt,
        print_tools=own.print_tools - usual.print_tools,
        terminal_tools=own.terminal_tools - usual.terminal_tools,
        first_request=own.first_request - usual.first_request,
    )


def table_row(version: str, figures: Figures) -> str:
    """Return the row for `VERSIONS`. The behaviours that the version changes go into its empty braces."""
    return f'"{version}": Release(Figures{tuple(figures)}, {{}}),'


def _system_prompt(request: Request) -> str:
    return "".join(block["text"] for block in request["system"])


def _tools(request: Request) -> str:
    return json.dumps(request["tools"], ensure_ascii=False, separators=(",", ":"))
