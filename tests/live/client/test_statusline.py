"""`ctxsim statusline` on what a real client gives its status line, and on its log as it was at that moment."""

import io
import json
import sys
import time

import pytest

from ctxsim.engine import events
from ctxsim.live import builds, case, playing, recorder, sandbox

pytestmark = pytest.mark.client

GIVEN = f"{case.HOME}/given.json"
SETTINGS = {
    "autoCompactWindow": 150_000,
    "statusLine": {"type": "command", "command": f"cat > {GIVEN}.new && mv {GIVEN}.new {GIVEN}"},
}
CASE = {
    "mode": "terminal",
    "files": {
        ".claude/settings.json": json.dumps(SETTINGS),
        "CLAUDE.md": "Run the tests.\n",
        "api/CLAUDE.md": "Money is cents.\n",
        "api/users.ts": "x\n",
    },
}


def test_it_follows_a_read_and_a_compaction(version, cli, monkeypatch, tmp_path):
    binary = builds.binary(version)
    with sandbox.laid_out(case.parse(CASE).files) as box, recorder.launched_in(box, CASE, binary) as (client, api):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

        def status_after(event, expected):
            playing.play(client, api, event)
            deadline, line = time.monotonic() + 20, ""
            while expected not in line and time.monotonic() < deadline:
                time.sleep(0.2)
                if box.outside(GIVEN).exists():
                    given = box.outside(GIVEN).read_bytes().replace(case.HOME.encode(), bytes(box.outside(case.HOME)))
                    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
                    line = cli("statusline", "--project-only").out
            assert expected in line

        playing.play(client, api, events.Read(f"{case.PROJECT}/api/users.ts"))
        figures = "40,000 tokens in context · next compaction in 77,000 tokens, at 117,000"
        status_after(events.Prompt("go on", usage=40_000), f"{figures} · 2 instruction files\n")
        box.put(f"{case.PROJECT}/api/CLAUDE.md", None)  # so that the compaction cannot bring it back
        status_after(events.Compact(), f"1 instruction file · dropped: {case.PROJECT}/api/CLAUDE.md\n")
