"""What a command imports, and when. Imports are most of its time, so these tests guard its speed without a clock."""

import subprocess
import sys

import pytest

from tests.support.trees import commit

FILES = {
    "CLAUDE.md": "# Notes\n\n@conventions.md\n",
    "conventions.md": "Keep handlers small.\n",
    ".claude/rules/api.md": '---\npaths:\n  - "src/**/*.{ts,py}"\n---\nValidate the input.\n',
    "src/CLAUDE.md": "Name each test.\n",
    "src/a.ts": "",
}
HEAVY = {"ctok", "difflib", "frontmatter", "ipywidgets", "markdown_it", "pathspec", "pydantic", "pygls", "regex"}
HEAVY |= {"rich.console", "tiktoken", "tomlkit", "tomllib", "yaml"}
RUN = "from ctxsim.cli.main import main; assert main() == 0"
AT_THE_END = f"import sys; {RUN}; print(*sys.modules, file=sys.stderr)"
AT_THE_LISTING = f"""
import sys
from ctxsim.fs.disk import Disk
Disk.start_listing = lambda disk, root: print(*sys.modules, file=sys.stderr)
{RUN}
"""


def modules(script, words, folder):
    commit(folder, FILES)
    command = [sys.executable, "-c", script, *words.split(), "--project-only", "-C", folder]
    return set(subprocess.run(command, capture_output=True, check=True, text=True).stderr.split())


@pytest.mark.parametrize("words", ["show", "show src/a.ts --json", "check", "map"])
def test_a_plain_set_up_needs_no_heavy_library(tmp_path, words):
    imported = modules(AT_THE_END, words, tmp_path)
    assert "ctxsim.engine.state.state" in imported
    assert not HEAVY & imported


def test_a_start_needs_no_kind_of_event(tmp_path):
    assert not {"ctxsim.engine.events", "json", "rich"} & modules(AT_THE_END, "show", tmp_path)


@pytest.mark.parametrize("words", ["check", "map"])
def test_git_starts_to_list_the_files_before_the_engine_is_imported(tmp_path, words):
    imported = modules(AT_THE_LISTING, words, tmp_path)
    assert "ctxsim.api.project" in imported
    assert not {"ctxsim.engine.state.state", "ctxsim.analysis.map.survey"} & imported


@pytest.mark.parametrize(("words", "status"), [("show", 0), ("why", 2)])
def test_the_command_ends_with_its_status_and_all_its_output(tmp_path, words, status):
    script = "import sys; from ctxsim.cli.main import main; sys.argv[0] = sys.argv.pop(1); sys.exit(main())"
    folder = commit(tmp_path, FILES)
    as_command, as_script = (
        subprocess.run([sys.executable, "-c", script, name, words, "--project-only"], cwd=folder, capture_output=True)
        for name in ("ctxsim", "script.py")
    )
    assert as_command.returncode == as_script.returncode == status
    assert as_command.stdout + as_command.stderr == as_script.stdout + as_script.stderr != b""
