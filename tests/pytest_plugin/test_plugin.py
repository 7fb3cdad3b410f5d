import runpy

import pytest

# pytester forgets the modules that a run imports. A second copy of a class would match no `case`.
import ctxsim.pytest_plugin.scenario_files
import ctxsim.pytest_plugin.simulation
import ctxsim.pytest_plugin.snapshots
from tests.support.trees import commit, lay_out

FILES = {
    ".gitignore": "CLAUDE.local.md\n",
    "CLAUDE.md": "Money is cents.\n",
    "CLAUDE.local.md": "Mine.\n",
    ".claude/rules/api.md": "---\npaths: src/api/**\n---\nValidate input.\n",
    "src/api/users.ts": "x\n",
    "src/web/CLAUDE.md": "Web.\n",
    "src/web/page.ts": "x\n",
    "pytest.ini": "[pytest]\n",
}
SURVIVES = """
def test_rule_survives_compact(ctxsim):
    session = ctxsim.apply("read:src/api/users.ts", "compact")
    session.assert_loaded(".claude/rules/api.md")
"""
SNAPSHOT = """
def test_it(ctxsim):
    ctxsim.apply("read:src/api/users.ts").assert_snapshot()
"""
STORED = """\
# ctxsim snapshot 1
== instructions CLAUDE.md
    Money is cents.
== instructions .claude/rules/api.md
    Validate input.
"""


@pytest.fixture
def repo(pytester):
    return commit(pytester.path, FILES)


@pytest.fixture
def run(pytester, repo):
    def run(source, *flags):
        pytester.makepyfile(test_context=source)
        return pytester.runpytest_inprocess("-p", "no:hypothesispytest", "-p", "no:benchmark", *flags)

    return run


@pytest.mark.parametrize("flags", [[], ["--ctxsim-client", "2.1.240"]])
def test_a_rule_survives_compact_in_three_lines(run, flags):
    run(SURVIVES, *flags).assert_outcomes(passed=1)


def test_a_failure_prints_the_why_at_the_tests_own_line(run):
    result = run(SURVIVES.replace('"compact"', '"clear"'))
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([">*assert_loaded*", "E*lost at step 2 (clear)*", "E*api.md:2  paths: src/api/*"])
    result.stdout.no_fnmatch_line("*simulation.py*")


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ('assert_not_loaded(".claude/rules/api.md")', 'assert_not_loaded("CLAUDE.md")'),
        ('assert_exactly("CLAUDE.md", "src/web/CLAUDE.md")', "assert_exactly()"),
        ('assert_order("CLAUDE.md", "src/web/CLAUDE.md")', 'assert_order("src/web/CLAUDE.md", "CLAUDE.md")'),
        ('assert_text("is cents")', 'assert_text("Validate")'),
        ('assert_no_text("Validate")', 'assert_no_text("is cents")'),
        ("assert_max_tokens(50)", "assert_max_tokens(1)"),
        ('assert_reach(".claude/rules/api.md", "src/api/")', 'assert_reach(".claude/rules/api.md", "src/")'),
        ('with_files({"CLAUDE.md": None}).assert_exactly("src/web/CLAUDE.md")', 'assert_loaded("CLAUDE.local.md")'),
        ('with_options(cwd="src/api").assert_exactly("../../CLAUDE.md")', 'assert_loaded("CLAUDE.md", "x.md")'),
    ],
)
def test_each_assertion_can_hold_and_fail(run, holds, fails):
    test = 'def test_{}(ctxsim):\n    ctxsim.apply("read:src/web/page.ts").{}\n'
    result = run(test.format("holds", holds) + test.format("fails", fails))
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["E*AssertionError: Expected: *", "FAILED*test_fails*"])


def test_the_machine_and_the_environment_play_no_part(run, repo, monkeypatch):
    lay_out(repo.parent / "home", {".claude/CLAUDE.md": "User.\n"})
    monkeypatch.setenv("HOME", str(repo.parent / "home"))
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1")
    monkeypatch.chdir(repo / "src/web")
    run('def test_it(ctxsim):\n    ctxsim.assert_exactly("CLAUDE.md")', repo).assert_outcomes(passed=1)


def test_the_folder_and_the_client_can_be_configured(run, repo):
    lay_out(repo, {"pytest.ini": "[pytest]\nctxsim_folder = src/web\nctxsim_client = 2.1.240\n"})
    source = """
    def test_it(ctxsim):
        assert ctxsim.project.client == "2.1.240"
        ctxsim.assert_exactly("CLAUDE.md", "../../CLAUDE.md")
    """
    run(source).assert_outcomes(passed=1)


def test_a_suite_that_does_not_use_it_imports_nothing_of_the_engine(pytester):
    pytester.makepyfile("""
    import sys

    def test_it(pytestconfig):
        assert pytestconfig.pluginmanager.has_plugin("ctxsim")
        assert {name for name in sys.modules if name.startswith("ctxsim")} == {"ctxsim", "ctxsim.pytest_plugin"}
    """)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_a_snapshot_is_written_only_on_request_and_then_compared(run, repo):
    stored = repo / "ctxsim_snapshots/test_context/test_it.txt"
    run(SNAPSHOT).stdout.fnmatch_lines(["*no such snapshot yet*"])
    assert not stored.exists()
    run(SNAPSHOT, "--ctxsim-update").assert_outcomes(passed=1)
    assert stored.read_text() == STORED
    lay_out(repo, {".claude/rules/api.md": "---\npaths: lib/**\n---\nValidate input.\n"})
    result = run(SNAPSHOT)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*-== instructions .claude/rules/api.md", "E*waits for a file that matches `lib/*"])


def test_a_snapshot_is_read_however_it_was_saved(run, repo):
    lay_out(repo, {"ctxsim_snapshots/test_context/test_it.txt": "\ufeff" + STORED.replace("\n", " \r\n") + "\r\n"})
    run(SNAPSHOT).assert_outcomes(passed=1)


def test_a_snapshot_of_a_later_format_is_refused(run, repo):
    lay_out(repo, {"ctxsim_snapshots/test_context/test_it.txt": STORED.replace("snapshot 1", "snapshot 2")})
    run(SNAPSHOT).stdout.fnmatch_lines(["*has snapshot format 2*upgrade it*"])


def test_snapshots_have_names_of_their_own_and_no_path_of_the_machine(run, repo):
    source = """
    import pytest
    from ctxsim import Project

    @pytest.fixture(scope="session")
    def ctxsim_project():
        memory = "~/.claude/projects/-home-dev-proj/memory/MEMORY.md"
        return Project.from_files(dict.fromkeys(["/etc/claude-code/CLAUDE.md", "~/.claude/CLAUDE.md", memory], "x"))

    @pytest.mark.parametrize("path", ["a/b", "a:b"])
    def test_it(ctxsim, path):
        ctxsim.assert_snapshot(text=False)
        ctxsim.assert_snapshot(text=False)
        ctxsim.assert_snapshot("named", text=False)
    """
    run(source, "--ctxsim-update").assert_outcomes(passed=2)
    names = ("<managed>/CLAUDE.md", "~/.claude/CLAUDE.md", "<memory>/MEMORY.md")
    stored = [file.read_text().splitlines()[1:] for file in (repo / "ctxsim_snapshots/test_context").iterdir()]
    assert stored == [[f"== instructions {name}" for name in names]] * 6


def test_scenario_files_are_collected(run, repo):
    scenarios = {
        "good.ctxsim.yaml": "- read: src/api/users.ts\n- expect: {exactly: [CLAUDE.md, .claude/rules/api.md]}\n",
        "own.ctxsim.json": '{"files": {"~/.claude/CLAUDE.md": "Hi."}, "expect": {"loaded": "~/.claude/CLAUDE.md"}}',
        "bad.ctxsim.yml": "expect: {loaded: src/web/CLAUDE.md}\n",
        "broken.ctxsim.yaml": "events: [\n",
        "idle.ctxsim.yaml": "events: [compact]\n",
        "other.yaml": "not: ours\n",
    }
    lay_out(repo, scenarios)
    result = run("")
    result.assert_outcomes(passed=2, failed=3)
    result.stdout.fnmatch_lines(
        [
            "Expected at the start: src/web/CLAUDE.md is loaded",
            "*waits for a read*",
            "*not valid YAML*",
            "*tests nothing*",
        ]
    )


def test_a_failure_names_the_launch_folder_when_pytest_starts_in_a_subfolder(pytester, monkeypatch):
    files = {name: text for name, text in FILES.items() if name != "pytest.ini"}
    commit(
        pytester.path,
        files | {"tests/test_it.py": SURVIVES, "tests/a.ctxsim.yaml": "events: []\nexpect: {loaded: CLAUDE.md}"},
    )
    monkeypatch.chdir(pytester.path / "tests")
    output = pytester.runpytest().stdout.str()
    assert output.count(f"launched in {pytester.path / 'tests'}, and relative paths count from there") == 2


def test_the_plugin_loads_in_a_pytest_that_is_too_old_for_scenario_files(monkeypatch):
    monkeypatch.setattr(pytest, "__version__", "6.2.5")
    monkeypatch.delattr(pytest, "Parser")
    plugin = runpy.run_path(ctxsim.pytest_plugin.__file__)
    assert ("ctxsim" in plugin, "pytest_collect_file" in plugin) == (True, False)
