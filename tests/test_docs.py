"""What the top conftest.py cannot check by running a block: the tests that the docs show, and the links."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"
PAGES = [*(DOCS.parent / name for name in ("README.md", "CHANGELOG.md", "extension/README.md")), *DOCS.glob("*.md")]
PLUGINS_OFF = ("-p", "no:hypothesispytest", "-p", "no:benchmark")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture
def shop(pytester, monkeypatch):
    folder = pytester.path / "shop"
    subprocess.run([sys.executable, DOCS / "examples/make_monorepo.py", folder], check=True)
    monkeypatch.chdir(folder)
    return folder


def test_the_tests_in_the_manual_pass_on_the_example_monorepo(pytester, shop):
    tests = "\n".join(blocks("testing.md", "python"))
    [scenario] = [block for block in blocks("testing.md", "yaml") if "expect:" in block]
    (shop / "test_it.py").write_text(tests, "utf-8")
    (shop / "it.ctxsim.yaml").write_text(scenario, "utf-8")
    result = pytester.runpytest_inprocess(*PLUGINS_OFF, "--ctxsim-update")
    result.assert_outcomes(passed=tests.count("def test_") + 1)


@pytest.mark.parametrize(("key", "outcome"), [("paths", "passed"), ("globs", "failed")])
def test_the_test_in_the_tutorial_passes_only_after_the_fix(pytester, shop, key, outcome):
    [test] = blocks("tutorial.md", "python")
    (shop / "test_context.py").write_text(test, "utf-8")
    (shop / ".claude/rules/web.md").write_text(f"---\n{key}: packages/web/**\n---\nAlt text.\n", "utf-8")
    pytester.runpytest_inprocess(*PLUGINS_OFF).assert_outcomes(**{outcome: 1})


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.relative_to(DOCS.parent).as_posix())
def test_each_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []
