"""Asking a client what it assumes of each model, for the table in engine/tables/models.py.

It answers the Agent SDK's documented requests `set_model` and `get_context_usage`, so one launch covers many models.
"""

from collections.abc import Sequence
from typing import TypedDict

from ctxsim.live import playing, recorder
from ctxsim.live.case import WrittenCase
from ctxsim.live.print_client import ClientError, PrintClient


class ReportedLimits(TypedDict):
    id: str
    """As the request names the model."""
    window: int
    compacts_at: int | None


def measure(written: WrittenCase, version: str, names: Sequence[str]) -> dict[str, ReportedLimits]:
    """Return what a client reports for each name, after one prompt. `written` says how to launch it."""
    reported: dict[str, ReportedLimits] = {}
    with recorder.launched({**written, "mode": "print"}, version) as (client, api):
        assert isinstance(client, PrintClient)
        for name in names:
            client.ask("set_model", model=name)
            client.say("/clear")
            request = playing.play(client, api, playing.START)
            usage, totals = client.ask("get_context_usage"), client.last_result.get("modelUsage", {})
            if len(totals) != 1:
                raise ClientError(f"Claude Code {version} reported no window for {name}.")
            # It names a threshold even where it waits for the API to refuse, and then calls its source `auto`.
            has_threshold = usage.get("isAutoCompactEnabled") and usage.get("autocompactSource") != "auto"
            reported[name] = {
                "id": request["model"],
                "window": next(iter(totals.values()))["contextWindow"],
                "compacts_at": usage["autoCompactThreshold"] if has_threshold else None,
            }
    return reported
