"""Draws the pictures of the widgets in JupyterLab: python -m docs.images.draw_widgets"""

from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from playwright.sync_api import expect

from tests.widgets.lab import started

FOLDER = Path(__file__).parent
FILES = yaml.safe_load((FOLDER.parent / "examples/monorepo.yaml").read_text("utf-8"))["files"]
CELLS = {
    "explorer": "project.explorer('packages/api/src/orders.ts')",
    "timeline": """
parts = {f"packages/api/src/part{n}.ts": "const total = orders.reduce(add, 0);\\n" * 1400 for n in range(11)}
timeline = project.with_files(parts).timeline("read:packages/web/src/Cart.tsx", *(f"read:{path}" for path in parts))
timeline.model = "claude-sonnet-4-6"
timeline.step = next(number for number, step in enumerate(timeline.session.steps) if step.automatic)
timeline
""",
    "what-if": "project.what_if('.claude/rules/api.md')",
}

with TemporaryDirectory() as scratch, started(Path(scratch)) as lab:
    lab.page.set_viewport_size({"width": 1280, "height": 1400})
    start = f"from ctxsim import Project\nproject = Project.from_files({FILES!r})"
    outputs = dict(zip(CELLS, lab.run("pictures.ipynb", start, *CELLS.values())[1:], strict=True))
    outputs["what-if"].get_by_label("paths").fill("packages/**")
    outputs["what-if"].get_by_label("Read budget").fill("100")
    expect(outputs["what-if"]).to_contain_text("read-budget")
    outputs["what-if"].get_by_label("Read budget").blur()
    for name, output in outputs.items():
        output.locator(".widget-vbox").first.screenshot(path=FOLDER / f"notebook-{name}.png")
