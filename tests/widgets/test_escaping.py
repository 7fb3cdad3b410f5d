"""A file's name and text stay text in every display."""

from xml.etree import ElementTree

import ipywidgets
import pytest

from ctxsim import Project, Prompt, Read
from ctxsim.api.workload import Workload
from ctxsim.widgets import line_chart, table
from tests.widgets.support import Page, control, screen, walk

SCRIPT = "<script>\"'&lt;"
TAGS = {"div", "span", "b", "img", "table", "thead", "tbody", "tr", "th", "td", "pre", "details", "summary", "a"}
ATTRIBUTES = {"class", "style", "src", "alt", "href", "download", "data-fate", "data-label", "data-size"}


def displays(name):
    text = f"Keep `{name}` as it is. </pre></td><img src=x onerror=alert(1)> <script>alert(1)</script>\n"
    files = {
        ".git/HEAD": "ref: refs/heads/main\n",
        f"{name}/CLAUDE.md": text,
        f"{name}/{name}/CLAUDE.md": f"Nested. {text}",
        f"{name}/.claude/rules/{name}.md": f"---\npaths: '*script*'\n---\nRule. {text}",
        f"{name}/.claude/rules/{name}-idle.md": "---\npaths: <script>/*.go\n---\nIdle.\n",
        f"{name}/{name}/{name}.ts": text,
    }
    project = Project.from_files(files, cwd=name)
    changed = project.with_files(
        {f"{name}/CLAUDE.md": None, f".claude/rules/{name}2.md": f"---\nglobs: x\n---\n{text}"}
    )
    events = [Read(f"{name}/{name}.ts"), Prompt(name), Read(f"{name}.gone"), "compact"]
    session, workload = project.start().apply(*events), Workload({name: events})
    editor, timeline = project.what_if(f".claude/rules/{name}.md"), project.timeline(*events)
    editor.edit(f"{name}/{name}.md", text)
    editor.edit(editor.file, f"---\nglobs: x\n---\n{text}")
    control(editor, "Start budget").value = name
    timeline.step = 1
    return {
        "context": session.steps[1].context,
        "session": session,
        "map": project.map(),
        "diff": project.diff(changed),
        "findings": changed.check(),
        "cost": workload.run(project),
        "costs": workload.compare({name: project}),
        "table": table([{name: name}]),
        "chart": line_chart({name: {0: 1, 1: 2}}, x=name, y=name),
        "explorer": project.explorer(f"{name}/{name}.ts"),
        "timeline": timeline,
        "what-if": editor,
    }


def pages(shown):
    if hasattr(shown, "widget"):
        return [screen(shown), Page(shown._repr_mimebundle_()["text/html"])]
    return [Page(shown)]


def test_a_script_stays_text():
    for title, shown in displays(SCRIPT).items():
        for page in pages(shown):
            assert {tag for tag, _ in page.elements} <= TAGS, title
            assert {key for _, attributes in page.elements for key in attributes} <= ATTRIBUTES, title
            shapes = {shape.tag.partition("}")[2] for picture in page.pictures for shape in picture.iter()}
            assert shapes <= {"svg", "rect", "text", "line", "polyline"}, title
            assert SCRIPT in page.text + "".join(page.labels), title


def test_the_text_of_a_file_is_shown_whole():
    shown = displays(SCRIPT)
    for name in ("explorer", "what-if"):
        assert "</pre></td><img src=x onerror=alert(1)> <script>alert(1)</script>" in screen(shown[name]).text


def test_no_name_reaches_a_label_of_a_control():
    """Jupyter typesets a description, and never the options or the value of a control."""
    for shown in displays(SCRIPT).values():
        for widget in walk(getattr(shown, "widget", ipywidgets.Box())):
            assert "script" not in getattr(widget, "description", "")


@pytest.mark.parametrize("name", ["esc\x1b[31m", "turn\u202egnp", "line\nbreak", "caf\udce9"])
def test_a_name_that_cannot_be_printed_is_spelt_out(name):
    for title, shown in displays(name).items():
        for page in pages(shown):
            assert ascii(name)[1:-1] in page.text + "".join(page.labels), title
            page.text.encode()
        if chart := getattr(shown, "_repr_svg_", lambda: None)():
            ElementTree.fromstring(chart)
