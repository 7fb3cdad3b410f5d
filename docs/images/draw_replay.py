"""Draws the picture of `replay --html` from a generated transcript: python -m docs.images.draw_replay"""

import random
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from ctxsim import Project
from ctxsim.cli.main import main
from tests.transcripts.writer import Log

LINE = "const total = orders.reduce(add, 0);\n"


def write(path: Path, billed: list[int]) -> None:
    """Write 160 tool calls, with a compaction and a long pause. The same calls come every time."""
    dice, time = random.Random(1), datetime(2026, 3, 2, 9, tzinfo=UTC)
    with Log(path) as log:
        for index, tokens in enumerate(billed):
            if index == 110:
                log.compact()
            if index in (0, 110):
                log.startup({"CLAUDE.md": LINE * 250})
                log.attach("skill_listing", content="".join(f"- skill-{n}: {LINE * 8}" for n in range(50)))
            if index % 20 == 0:
                log.prompt(LINE * dice.randrange(20, 120))
            time += timedelta(seconds=7_200 if index == 60 else 20)
            log.common["timestamp"] = time.isoformat()
            cache = "creation" if index in (0, 60, 110) else "read"
            usage = {f"cache_{cache}_input_tokens": tokens, "output_tokens": dice.randrange(50, 700)}
            tool = dice.choice(("Read", "Grep", "Grep"))
            call = {"type": "tool_use", "id": f"t{index}", "name": tool, "input": {"file_path": log.at("a.ts")}}
            log.record("assistant", message={"model": "claude-opus-5", "usage": usage, "content": [call]})
            result = LINE * dice.randrange(200 if tool == "Read" else 50)
            log.record(
                "user", message={"content": [{"type": "tool_result", "tool_use_id": call["id"], "content": result}]}
            )


with TemporaryDirectory() as folder, sync_playwright() as playwright:
    path, page = Path(folder, "8288cbcc.jsonl"), Path(folder, "page.html")
    write(path, [1] * 160)
    requests = Project(folder, project_only=True).replay(path).account.requests
    write(path, [round(sum(request.split.values()) * 1.04) for request in requests])
    main(["replay", str(path), "-C", folder, "--project-only", "--html", str(page)])
    tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    tab.set_viewport_size({"width": 1100, "height": 700})
    tab.goto(page.as_uri())
    tab.get_by_role("slider").fill("61")
    tab.screenshot(path=Path(__file__).with_name("replay.png"), clip={"x": 0, "y": 0, "width": 1100, "height": 470})
