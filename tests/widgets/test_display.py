"""Values draw themselves, and give records."""

import json
import subprocess
import sys
from typing import get_args

import pandas
import pytest

from ctxsim import Context, CtxsimError, Project, Read, Subagent
from ctxsim.api.workload import Workload
from ctxsim.engine.budget import Budget
from ctxsim.engine.items import Item, Kind
from ctxsim.report.html import charts
from ctxsim.report.html.view import COLOURS
from ctxsim.report.labels import Series, series
from ctxsim.widgets import line_chart, table
from tests.widgets.support import FILES, ROOT, Page, screen

READS = ["read:api/orders.ts", "read:api/users.ts", "read:web/Cart.tsx", "read:web/theme.ts"]


def values(project):
    session = project.start().apply("read:api/orders.ts", "compact")
    workload = Workload([["read:api/orders.ts"]])
    changed = project.with_files({"CLAUDE.md": "@missing.md\n"})
    costs = [workload.run(project), workload.compare({"a": project, "b": changed})]
    return [session.context, session, project.map(), project.diff(changed), *costs, changed.check()]


def test_a_context_lists_each_item_with_its_reason(shop):
    context = shop.start().apply("read:api/orders.ts").context
    page = Page(context)
    tokens = {item.path.removeprefix(f"{ROOT}/"): str(item.tokens) for item in context}
    assert {row[0]: row[-1] for row in page.rows[1:]} == tokens
    assert page.row("docs/style.md")[1] == "CLAUDE.md:3 imports it"
    assert page.row(".claude/rules/api.md")[1] == "its pattern `api/**/*.ts` matches api/orders.ts"
    assert {"instructions at the start", "instructions loaded later", "files read"} <= set(page.labels)
    assert isinstance(context, Context)


def test_an_earlier_step_gives_the_reasons_of_its_own_time(shop):
    steps = shop.start().apply("read:api/orders.ts", "clear", "read:api/users.ts").steps
    assert Page(steps[1].context).row("api/CLAUDE.md")[1] == "it is on the way to api/orders.ts"
    assert Page(steps[3].context).row("api/CLAUDE.md")[1] == "it is on the way to api/users.ts"


def test_the_context_of_a_subagent_draws_itself(shop):
    step = shop.start().apply(Subagent("general-purpose", [Read("web/theme.ts")])).steps[-1]
    assert Page(step.subagent[-1].context).row("web/CLAUDE.md")[1] == "it is on the way to web/theme.ts"


def test_an_unknown_size_is_not_shown_as_zero(shop):
    context = shop.start().apply("compact").context
    assert Page(context).row("summary of the conversation")[-1] == "unknown"
    assert "At least" in Page(context).text
    assert [record["tokens"] for record in context.records() if record["kind"] == "summary"] == [None]


def test_a_timeline_says_what_a_compaction_drops_and_keeps(shop):
    session = shop.start().apply(*READS, "compact")
    page = Page(session)
    size = {item.path.removeprefix(f"{ROOT}/"): item.tokens for item in session.steps[4].context}
    added = ("api/orders.ts", "api/CLAUDE.md", ".claude/rules/api.md")
    assert page.row("1", "read api/orders.ts")[2] == "".join(f"added {path} {size[path]}" for path in added)
    fates = [(fate, label) for _, fate, label, _ in page.marked_rows if fate != "added" and label.endswith(".md")]
    assert fates == [("dropped", "api/CLAUDE.md"), ("dropped", ".claude/rules/api.md"), ("kept", "web/CLAUDE.md")]
    assert f"kept web/CLAUDE.md {size['web/CLAUDE.md']}" in page.row("5", "compact")[2]
    assert "compact" in page.labels
    for record, step in zip(session.records(), session.steps, strict=True):
        assert record["instructions"] == sum(item.tokens for item in step.context.instructions)
        assert record["instructions"] + record["read"] == record["tokens"]


def test_a_timeline_shows_the_steps_of_a_subagent(shop):
    session = shop.start().apply(Subagent("general-purpose", [Read("web/theme.ts")]))
    page, own = Page(session), session.steps[1].subagent
    assert [row[0] for row in page.rows[1:]] == ["0", "1", "1.0", "1.1"]
    assert page.row("1.1", "subagent: read web/theme.ts")[-1].endswith(str(own[1].context.tokens))
    assert ("1", "added", "web/CLAUDE.md", str(own[1].context.instructions[-1].tokens)) in page.marked_rows


def test_a_long_timeline_stays_small_and_keeps_its_peak(shop):
    session = shop.start().apply(*["prompt:go on"] * 500, "read:web/theme.ts", "clear", *["prompt:go on"] * 20)
    page = Page(session)
    assert [row[0] for row in page.rows[1:]] == ["0", "501", "502"]
    assert "left out: 520" in page.text
    assert any(shape.get("fill") == charts.TEAL and float(shape.get("height")) < 10 for shape in page.pictures[0])
    assert len(session._repr_html_()) < 60_000


def test_a_map_gives_the_most_expensive_reads_and_the_unused_rules(shop):
    costs = shop.with_files({".claude/rules/go.md": "---\npaths: '*.go'\n---\nFormat it.\n"}).map()
    page, first = Page(costs), costs.groups[0]
    assert page.rows[1] == [
        "api/*.ts",
        "api/CLAUDE.md and .claude/rules/api.md",
        "2",
        str(first.tokens),
    ]
    assert page.rows[-1] == [".claude/rules/go.md", "*.go", "0", str(costs.lazy_files[1].tokens)]
    assert len(costs.records()) == costs.file_count
    assert costs.records()[0]["loads"] == [f"{ROOT}/api/CLAUDE.md", f"{ROOT}/.claude/rules/api.md"]


def test_a_diff_gives_changes_and_lost_paragraphs(shop):
    diff = shop.diff(shop.with_files({"web/CLAUDE.md": None}))
    page, lost = Page(diff), diff.changes[0].tokens_before
    assert page.rows[1][1:] == ["on a read", str(lost), "", f"-{lost}"]
    assert page.row("1 paragraph removed from web/CLAUDE.md, or rewritten")[-1] == "reached 2 files, now reaches none"
    assert diff.records()[0]["lost"] == [f"{ROOT}/web/Cart.tsx", f"{ROOT}/web/theme.ts"]
    assert "Nothing changes in context." in Page(shop.diff(shop)).text


def test_a_diff_shows_a_skill_that_takes_over_a_paragraph():
    paragraph = "Release by tagging the main branch, and then publish the notes.\n"
    before = Project.from_files({"CLAUDE.md": f"Be brief.\n\n{paragraph}"})
    skill = f"---\ndescription: How to release\n---\n{paragraph}"
    diff = before.diff(before.with_files({"CLAUDE.md": "Be brief.\n", ".claude/skills/release/SKILL.md": skill}))
    assert "listed skill release" in Page(diff).text
    assert "reached 1 file, now loads only when it is called" in Page(diff).text
    assert [record["kind"] for record in diff.records()] == ["instructions", "skill_listing"]


def test_a_check_is_a_list_that_draws_itself():
    assert Project.from_files({"CLAUDE.md": "Be brief.\n"}).check() == []
    findings = Project.from_files({"CLAUDE.md": "Be brief.\n\n@docs/gone.md\n"}).check()
    assert [(record["code"], record["line"]) for record in findings.records()] == [("import-missing", 3)]
    assert findings[0].message in Page(findings).text


def test_records_are_plain_and_make_a_data_frame(shop):
    for value in values(shop):
        records = value.records()
        assert json.loads(json.dumps(records)) == records
        assert len({tuple(record) for record in records}) == 1
        assert pandas.DataFrame(records).shape == (len(records), len(records[0]))


def test_an_empty_project_draws_itself():
    empty = Project.from_files({})
    for value in (empty.start(), empty.start().context, empty.map(), empty.diff(empty), Workload([[]]).run(empty)):
        assert len(Page(value).pictures) == 1


def test_nothing_is_fetched_and_nothing_is_lost_in_an_untrusted_notebook(shop):
    for value in values(shop):
        for tag, attributes in Page(value).elements:
            assert tag not in ("style", "svg", "script", "link")
            assert attributes.get("src", "data:").startswith("data:")


def test_drawing_needs_no_ipywidgets_and_widgets_say_that_they_do():
    program = f"""
import sys
sys.modules["ipywidgets"] = None
from ctxsim import CtxsimError, Project
project = Project.from_files({FILES!r})
values = [project.start().context, project.start(), project.map(), project.diff(project)]
print("ctxsim.widgets" in sys.modules, [value._repr_svg_()[:4] for value in values])
try:
    project.explorer()
except CtxsimError as error:
    print(error)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.startswith("False ['<svg', '<svg', '<svg', '<svg']\nThis needs ipywidgets: ")


def test_a_table_of_your_own():
    page = Page(table([{"name": "a", "tokens": 1200, "share": 0.5}, {"name": "b", "loads": ["x", "y"]}]))
    assert [[cell.strip() for cell in row] for row in page.rows] == [
        ["name", "tokens", "share", "loads"],
        ["a", "1,200", "0.50", ""],
        ["b", "", "", "x, y"],
    ]


def test_a_line_chart_is_to_scale():
    picture = Page(line_chart({"a": {0: 0, 10: 100, 5: 25}})).pictures[0]
    points = next(shape for shape in picture if shape.get("points")).get("points")
    (x0, y0), (x1, y1), (x2, y2) = (map(float, point.split(",")) for point in points.split())
    assert ((x1 - x0) / (x2 - x0), (y1 - y0) / (y2 - y0)) == pytest.approx((0.5, 0.25), abs=0.01)


@pytest.mark.parametrize("series", [{}, {"a": {}}, {"a": {1: -1}}, {"a": {1: float("nan")}}])
def test_a_line_chart_refuses_what_it_cannot_draw(series):
    with pytest.raises(CtxsimError, match="at least one point"):
        line_chart(series)


@pytest.mark.parametrize("kind", get_args(Kind))
def test_a_chart_divides_a_context_as_its_budget_does(kind):
    item = Item(kind, None, None, 1, "")
    budget, drawn = Budget.of([item], 0, 1), series(item)
    assert drawn in COLOURS
    assert (drawn == Series.FILES, drawn == Series.CONVERSATION) == (budget.files_read == 1, budget.conversation == 1)


def test_the_window_is_shown_and_the_step_that_passes_it_is_marked(shop):
    window = shop.start().apply(READS[0]).context.budget.total
    session = shop.with_options(window=window).start().apply(*READS)
    assert f"{session.context.budget.total:,} of {window:,}" in Page(session.context).labels
    assert Page(session).labels.count("over the window") == 1


def test_hooks_are_of_unknown_size_and_injected_notes_are_called_a_model(shop):
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "./recall"}]}]}}
    project = shop.with_files({".claude/settings.json": json.dumps(hooks)}).with_options(inject=["memsearch"])
    page = Page(project.start().context)
    assert page.row("SessionStart hook: ./recall")[-1] == "unknown"
    assert page.row("memsearch (a model)")
    assert Page(Workload([[]]).run(project)).rows[1][1].startswith("at least ")


def test_the_servers_are_one_row_and_every_total_says_that_it_is_unknown(shop):
    servers = json.dumps({"mcpServers": {"one": {"command": "x"}, "two": {"command": "y"}}})
    project = shop.with_files({".mcp.json": servers, ".claude/settings.json": '{"enableAllProjectMcpServers": true}'})
    rows = [row for row in Page(project.start().context).rows if "MCP" in row[0]]
    assert rows == [["2 MCP servers", "the model is told what it can call" + "one and two", "", "unknown"]]
    assert Page(project.start()).row("0")[2].startswith("added 2 MCP servers unknown")
    for page in (Page(project.map()), screen(project.what_if())):
        assert f"at least {project.start().context.tokens}" in page.labels


def test_a_session_gives_its_cost_at_the_users_prices(shop):
    total = shop.start().context.budget.total
    cost = shop.start().cost(3, input=2, cache_write=4, cache_read=1)
    assert (cost.uncached, cost.cached) == pytest.approx((3 * total * 2 / 1e6, (4 + 1 + 1) * total / 1e6))


def test_a_listing_is_one_row(shop):
    skills = {f".claude/skills/s{n}/SKILL.md": f"---\ndescription: Does task {n}.\n---\nSteps.\n" for n in range(3)}
    session = shop.with_files(skills).start()
    assert Page(session.context).row("3 listed skills")[-1] == str(session.context.budget.setup["skill_listing"])
    assert "added 3 listed skills" in Page(session).row("0")[2]


def test_a_measured_size_is_used_and_marked():
    servers = '{"mcpServers": {"tickets": {"command": "x"}}}'
    project = Project.from_files({".mcp.json": servers, "ctxsim.toml": "measured.mcp_servers.tickets = 389\n"})
    assert Page(project.start().context).row("MCP server tickets (measured)")[-1] == "389"
