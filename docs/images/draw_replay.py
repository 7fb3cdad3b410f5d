"""Draws the picture of `replay --html`: python docs/images/draw_replay.py TRANSCRIPT. docs/replay.md names it."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from ctxsim.cli.main import main

with TemporaryDirectory() as folder, sync_playwright() as playwright:
    page = Path(folder, "page.html")
    main(["replay", sys.argv[1], "-C", folder, "--project-only", "--html", str(page)])
    tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    tab.set_viewport_size({"width": 1100, "height": 700})
    tab.goto(page.as_uri())
    tab.screenshot(path=Path(__file__).with_name("replay.png"), clip={"x": 0, "y": 0, "width": 1100, "height": 470})
