"""The widgets in a real JupyterLab."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from notebooks.refresh import FOLDER
from tests.transcripts.billed_logs import six_requests
from tests.widgets.lab import started
from tests.widgets.support import FILES

pytestmark = pytest.mark.browser

ODD = "<img src=x onerror=window.ran=1>$a$.$b$<script>"
ODD_FILES = {f"{ODD}/CLAUDE.md": "`<script>window.ran = 1</script>` for $5 or $6.\n", f"{ODD}/odd.ts": ""}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with started(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="module")
def outputs(lab):
    cells = {
        "start": f"from ctxsim import Project\nproject = Project.from_files({FILES | ODD_FILES!r})",
        "explorer": "project.explorer()",
        "timeline": "project.timeline('read:api/orders.ts')",
        "what_if": "project.what_if('.claude/rules/api.md')",
        "kept": "project.what_if()",
        "kept_timeline": "project.timeline()",
        "odd": f"project.explorer('{ODD}/odd.ts')",
        "context": f"project.start().apply('read:{ODD}/odd.ts').context",
        "long": "project.start().apply('read:web/theme.ts', 'read:' + 'long_name/' * 20 + 'x', 'compact')",
        "formula": "from IPython.display import HTML\nHTML('$x$')",
    }
    return dict(zip(cells, lab.run("widgets.ipynb", *cells.values()), strict=True))


def pick(widget, search, label):
    """Search first, and wait for the one match, so that the list does not change under the click."""
    widget.get_by_label(search, exact=True).fill(label)
    expect(widget.get_by_text("1 found", exact=True)).to_be_visible()
    widget.get_by_role("option", name=label).click()


def test_the_explorer(outputs):
    explorer = outputs["explorer"]
    expect(explorer).to_contain_text("At the start")
    explorer.get_by_label("Read", exact=True).fill("cart")
    explorer.get_by_label("Read", exact=True).press("Enter")
    expect(explorer).to_contain_text("After a read of web/Cart.tsx")
    pick(explorer, "Read", "web/theme.ts")
    expect(explorer).to_contain_text("it is on the way to web/theme.ts")
    expect(explorer.locator("pre")).to_contain_text("Every control works with the keyboard alone")
    explorer.get_by_label("Claude Code").select_option("2.1.240")
    expect(explorer).to_contain_text("Claude Code 2.1.240 in ~/proj,")
    explorer.get_by_role("option", name="web", exact=True).click()
    expect(explorer).to_contain_text("Claude Code 2.1.240 in ~/proj/web,")


def test_the_timeline(outputs):
    timeline = outputs["timeline"]
    expect(timeline).to_contain_text("Step 1: read api/orders.ts")
    timeline.get_by_label("Event").select_option("clear")
    expect(timeline.get_by_label("Path")).to_be_hidden()
    timeline.get_by_role("button", name="Add after this step").click()
    expect(timeline).to_contain_text("/clear dropped it")
    timeline.get_by_role("slider").press("ArrowLeft")
    expect(timeline).to_contain_text("Step 1: read api/orders.ts")
    timeline.get_by_label("Claude Code").select_option("2.1.240")
    expect(timeline).to_contain_text("Claude Code 2.1.240 in ~/proj,")


def test_the_what_if_editor(lab, outputs):
    editor = outputs["what_if"]
    expect(editor).to_contain_text("Nothing changes in context.")
    editor.get_by_label("paths").fill("web/**")
    expect(editor).to_contain_text("loses 2 files: api/*.ts")
    editor.get_by_label("Start budget").fill("5")
    expect(editor).to_contain_text("over the budget of 5.")
    editor.get_by_label("Text").press("Control+End")
    editor.get_by_label("Text").press_sequentially("Typed at speed, 100% of it.")
    with lab.page.expect_download() as download:
        editor.get_by_role("button", name="Download the patch").click()
    assert '+  - "web/**"\n' in download.value.path().read_text()
    assert "+Typed at speed, 100% of it." in download.value.path().read_text()
    editor.get_by_label("Read budget").press_sequentially("2k")
    expect(editor.locator("pre").last).to_contain_text("+read = 2000")
    expect(editor.get_by_label("Read budget")).to_be_focused()
    expect(editor.get_by_label("Read budget")).to_have_value("2k")


def test_a_saved_notebook_keeps_the_edits(lab, outputs):
    editor, timeline = outputs["kept"], outputs["kept_timeline"]
    timeline.get_by_label("Event").select_option("write")
    timeline.get_by_label("Path").press_sequentially("theme.ts")
    timeline.get_by_role("button", name="Add after this step").click()
    expect(timeline).to_contain_text("Write(path='theme.ts'")
    editor.get_by_label("Text").fill("Kept in the notebook.\n")
    expect(editor.locator("pre").last).to_contain_text("+Kept in the notebook.")
    expect(editor).to_contain_text("Saved with this notebook: the edits to 1 file")
    lab.page.evaluate("window.jupyterapp.shell.currentWidget.context.save()")
    shutil.copy(lab.folder / "widgets.ipynb", lab.folder / "reopened.ipynb")

    other = replace(lab, page=lab.page.context.new_page())
    other.open("reopened.ipynb")
    other.page.get_by_text("Saved with this notebook: the edits to 1 file").click()
    expect(other.page.locator("pre", has_text="+Kept in the notebook.")).to_be_visible()
    expect(other.page.locator("pre", has_text="Write(path='theme.ts'")).to_have_count(1)
    other.page.close()


def test_names_and_texts_stay_text(lab, outputs):
    expect(outputs["odd"]).to_contain_text(f"After a read of {ODD}/odd.ts")
    expect(outputs["odd"].locator("pre")).to_have_text(ODD_FILES[f"{ODD}/CLAUDE.md"])
    expect(outputs["formula"].locator("mjx-container")).to_have_count(1)  # By now, MathJax has been through the page.
    expect(outputs["context"]).to_contain_text(f"it is on the way to {ODD}/odd.ts")
    expect(lab.page.locator("mjx-container")).to_have_count(1)
    assert lab.page.evaluate("window.ran") is None


def test_a_long_path_does_not_push_the_figures_out_of_sight(outputs):
    table = outputs["long"].locator("table")
    expect(table).to_contain_text("long_name")
    assert table.evaluate("table => table.offsetWidth <= table.parentElement.clientWidth")


def test_a_narrow_widget_wraps(outputs):
    box = outputs["odd"].locator(".ctxsim-explorer")
    assert box.evaluate("box => (box.style.width = '320px') && box.scrollWidth") == 320
    assert box.locator(".ctxsim").evaluate_all("pages => pages.every(page => page.offsetWidth <= 320)")


def test_a_long_run_shows_a_bar_and_takes_it_away(lab):
    other = replace(lab, page=lab.page.context.new_page())
    # `input` holds the work until the bar has been seen.
    source = """
from ctxsim.report import progress
progress.PATIENCE = 0
with progress.bar("Playing") as report:
    report(1, 2)
    input()
"finished"
"""
    (output,) = other.run("progress.ipynb", source)
    expect(output.locator("pre", has_text="Playing")).to_contain_text("50%")
    output.locator("input").press("Enter")
    expect(output).to_contain_text("finished")
    expect(output).not_to_contain_text("Playing")
    other.page.close()


def test_the_chart_of_a_replay_steps_through_its_marks(lab):
    transcript = str(six_requests(lab.folder / "session.jsonl"))
    imports = "from ctxsim import Project\nfrom ctxsim.widgets import replay_chart"
    _, chart = lab.run("replay.ipynb", imports, f"replay_chart(Project(project_only=True).replay({transcript!r}))")
    expect(chart).to_contain_text("6 requests")
    assert chart.locator("img").first.evaluate("picture => picture.decode().then(() => picture.naturalWidth)") > 0
    chart.get_by_role("button", name="Previous mark").click()
    chart.get_by_role("button", name="Previous mark").click()
    expect(chart).to_contain_text("likely after a pause")


def test_a_saved_notebook_shows_its_pictures_before_it_is_trusted(lab):
    saved, other = FOLDER / "1-tour.ipynb", replace(lab, page=lab.page.context.new_page())
    shutil.copy(saved, lab.folder)
    other.open(saved.name)
    expect(other.page.locator(".ctxsim img")).to_have_count(saved.read_text().count("<img "))
    other.page.wait_for_function("[...document.querySelectorAll('.ctxsim img')].every(picture => picture.naturalWidth)")
    other.page.close()
