"""Another platform, simulated on files in memory. `tests/cases/windows` has what is recorded."""

import json

import pytest

from ctxsim import CtxsimError, Project
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.launch.tree import Tree
from ctxsim.engine.tables.platforms import WINDOWS
from ctxsim.fs.interface import Link, Overlay
from ctxsim.fs.memory import Memory
from ctxsim.fs.named import Named
from tests.transcripts.writer import Log

ROOT = "/home/dev/proj"
MIXED = {"claude.md": "Top. @DOCS/a.md", "docs/a.md": "A.", "src/Claude.MD": "Nested.", "src/a.ts": "x"}
NESTED = {"api/CLAUDE.md": "Api.", "api/x.ts": "const x = 1;\n"}
TEAM = {"ctxsim.toml": 'platforms = ["linux", "windows"]', ".git/HEAD": "ref: refs/heads/main\n"}


def loaded(session):
    return [path.removeprefix(f"{ROOT}/") for path in session.context.paths]


def results(session):
    return [item.text for item in session.context if item.kind == "tool_result"]


def on_windows(files, **options):
    """A project as on a real Windows machine, launched in C:\\work."""

    class WindowsTree(Tree):
        host = WINDOWS

    given = {"home": "/C:/Users/dev", "managed_dir": "/C:/managed", "env": {}} | options
    memory = Memory({path: text.encode() for path, text in files.items()})
    return Project._of(Inputs(WindowsTree(memory), "/C:/work", given))


@pytest.mark.parametrize("platform", ["macos", "windows"])
def test_a_disk_that_ignores_case(platform):
    project = Project.from_files(MIXED, platform=platform)
    session = project.start().apply("read:src/a.ts")
    assert (project.platform, loaded(session)) == (platform, ["CLAUDE.md", "DOCS/a.md", "src/CLAUDE.md"])
    for name in ("claude.md", "CLAUDE.md", "docs/a.md", "src/Claude.MD"):
        assert session.why(name).loaded
    assert "ignores letter case" in str(session.why("claude.md"))
    assert project.with_options(cwd="/HOME/dev/Proj/SRC").folder == f"{ROOT}/src"
    assert project.with_files({"CLAUDE.md": "New."}).start().context.instructions[0].text == "New."
    assert loaded(project.with_options(platform="linux").start().apply("read:src/a.ts")) == []


def test_macos_is_said_not_to_be_recorded_and_takes_either_form_of_an_accent():
    files = {
        "CLAUDE.md": "@caf\u00e9.md",
        "cafe\u0301.md": "A.",
        "/Library/Application Support/ClaudeCode/CLAUDE.md": "B.",
    }
    session = Project.from_files(files, platform="macos").start()
    assert loaded(session) == ["/etc/claude-code/CLAUDE.md", "CLAUDE.md", "caf\u00e9.md"]
    assert any("not recorded" in note for note in session.steps[0].notes)
    assert loaded(Project.from_files(files).start()) == ["CLAUDE.md"]


def test_the_option_beats_the_configuration():
    files = MIXED | {"ctxsim.toml": 'platform = "windows"'}
    assert loaded(Project.from_files(files).start()) == ["CLAUDE.md", "DOCS/a.md"]
    assert loaded(Project.from_files(files, platform="linux").start()) == []


def test_an_unknown_platform():
    with pytest.raises(CtxsimError, match="no platform 'mac'; did you mean `macos`"):
        Project.from_files({}, platform="mac")
    with pytest.raises(CtxsimError, match=r'`platforms\[0\]` must be one of "linux", "macos", "windows", not "wsl"'):
        Project.from_files({"ctxsim.toml": 'platforms = ["wsl"]'}).check()


@pytest.mark.parametrize("path", ["/c/home/dev/proj/api/x.ts", "C:/home/dev/proj/api/x.ts", "'api\\x.ts'"])
def test_git_bash_names_a_drive_by_its_letter(path):
    session = Project.from_files(NESTED, platform="windows").start().apply(f"bash:cat {path}")
    assert loaded(session) == ["api/CLAUDE.md"]
    assert results(session.apply("bash:cd /c/home/dev/proj/api", "bash:pwd")) == [
        "const x = 1;",
        "",
        "/c/home/dev/proj/api",
    ]


def test_powershell_is_on_only_on_windows_and_most_output_is_unknown():
    def played(command, **options):
        return Project.from_files(NESTED, **options).start().apply(f"powershell:{command}")

    assert results(played("gc api/x.ts")) == []
    assert results(played("gc api/x.ts", platform="windows", env={"CLAUDE_CODE_USE_POWERSHELL_TOOL": "0"})) == []
    assert results(played("gc api/x.ts", env={"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"})) == ["const x = 1;"]
    assert results(played("gc api/x.ts | Measure-Object", platform="windows")) == [None]
    assert "a PowerShell command loads nothing" in str(played("gc api/x.ts", platform="windows").why("api/CLAUDE.md"))


def test_the_powershell_tool_adds_to_the_overhead():
    def overhead(**options):
        return Project.from_files({}, **options).start().context.overhead

    assert overhead(platform="windows") > overhead() + 1000
    assert overhead(platform="windows", args=["--disallowedTools", "PowerShell"]) == overhead()


def test_windows_has_bash_only_with_git():
    files = {f"/C:/work/{name}": text for name, text in NESTED.items()}
    assert on_windows(files).start().apply("bash:cat api/x.ts").context.paths == ()
    with_git = on_windows(files | {"/D:/tools/git.exe": ""}, env={"Path": "C:\\Windows;D:\\tools"})
    assert with_git.start().apply("bash:cat /c/work/api/x.ts").context.paths == ("/C:/work/api/CLAUDE.md",)
    with pytest.raises(CtxsimError, match="refuses to start"):
        on_windows(files, env={"CLAUDE_CODE_USE_POWERSHELL_TOOL": "0"}).start()


def test_a_share_is_opened_only_if_the_user_has_named_it():
    settings = json.dumps({"env": {"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1"}})
    files = {"/C:/work/.claude/settings.json": settings, "/server:share:/CLAUDE.md": "Shared."}
    assert on_windows(files).start().apply("read:\\\\server\\share\\CLAUDE.md").context.tokens == 0
    assert on_windows(files, args=["--add-dir", "\\\\SERVER\\share"]).start().context.paths == (
        "/server:share:/CLAUDE.md",
    )


def test_a_file_that_is_deleted_in_memory_is_gone_in_every_spelling():
    disk = Named(Memory({"/work/claude.md": b"A."}), WINDOWS.naming)
    fs = Named(Overlay(disk, {"/work/claude.md": None}, time=9), WINDOWS.naming)
    assert (disk.read("/work/CLAUDE.md"), fs.read("/work/CLAUDE.md")) == (b"A.", None)


def test_a_link_does_not_lead_to_a_share():
    class Watched(Memory):
        def entry(self, path):
            asked.append(path)
            return super().entry(path)

    asked = []
    files = {"/C:/work/docs": Link("/server:share:"), "/server:share:/a/b.md": b"B."}
    fs = Named(Watched(files), WINDOWS.naming)
    asked.clear()
    assert (fs.read("/C:/work/DOCS/a/b.md"), fs.stored("/C:/work/DOCS/a/b.md")) == (None, "/C:/work/docs/a/b.md")
    assert [path for path in asked if "server" in path or "docs/" in path] == []


def test_linux_on_a_disk_that_ignores_case():
    files = {"/C:/work/claude.md": "Top."}
    assert on_windows(files).start().context.paths == ("/C:/work/CLAUDE.md",)
    assert on_windows(files, platform="linux").start().context.paths == ()


def findings(files, **options):
    found = Project.from_files(files, **options).check()
    return {
        (one.path.removeprefix(f"{ROOT}/"), one.line): one.message for one in found if one.code == "differs-on-platform"
    }


def test_check_says_what_linux_would_not_load():
    found = findings(
        {".Claude/Rules/r.md": "R.", "CLAUDE.md": "\n@DOCS/a.md", "docs/a.md": "A."} | NESTED, platform="macos"
    )
    assert found.keys() == {(".Claude/Rules/r.md", 1), ("CLAUDE.md", 2)}
    assert all("loads on macOS and Windows, but not on Linux" in message for message in found.values())
    assert "Rename it to .claude/rules/r.md" in found[".Claude/Rules/r.md", 1].replace("\\", "/")
    assert findings(MIXED | {"ctxsim.toml": 'platforms = ["macos", "windows"]'}, platform="macos") == {}


def test_check_says_what_windows_would_not_load():
    rooted = {"CLAUDE.md": f"@{ROOT}/a.md", "a.md": "A."}
    linked = {
        "CLAUDE.md": Link("docs/ai.md"),
        "docs/ai.md": "A.",
        ".claude/rules": Link("../docs/rules"),
        "docs/rules/r.md": "R.",
    }
    assert "loads on Linux, but not on Windows" in findings(rooted | TEAM)["CLAUDE.md", 1]
    assert "unless `core.symlinks` is on" in findings(linked | TEAM)["CLAUDE.md", 1]
    assert findings(linked | TEAM).keys() == {("CLAUDE.md", 1), (".claude/rules", 1)}
    assert findings(rooted) == findings(linked) == findings(linked, platform="macos") == {}


def test_the_top_of_a_drive_gives_skills_and_no_instruction_file():
    top = {"/C:/CLAUDE.md": "A.", "/C:/.claude/rules/r.md": "R.", "/C:/.claude/skills/s/SKILL.md": "Skill."}
    context = on_windows(top | {"/C:/work/CLAUDE.md": "B."}).start().context
    assert [item.path for item in context] == ["/C:/work/CLAUDE.md", "/C:/.claude/skills/s/SKILL.md"]


@pytest.mark.parametrize("folder", ["/c/work/shop", "C:/work/shop"])
def test_a_log_from_windows_may_spell_its_folder_as_git_bash_does(tmp_path, folder):
    with Log(tmp_path / "log.jsonl", cwd="C:\\work\\shop") as log:
        log.prompt()
        log.call("Bash", {"command": f"cat {folder}/api/x.ts"}, "const x = 1;")
        log.call("Read", {"file_path": f"{folder}/api/x.ts"})
    events = [str(step.event) for step in Project.from_files(NESTED).replay(log.path).steps()]
    assert events[-2:] == [f"bash:cat {ROOT}/api/x.ts", f"read:{ROOT}/api/x.ts"]


def test_a_move_leaves_an_import_with_a_drive_alone():
    files = {"CLAUDE.md": f"# Shop\n\nCents.\n\n## Web\n\n@C:{ROOT}/a.md\n", "a.md": "A.", "web/cart.ts": ""}
    patch = Project.from_files(files, platform="windows").move("CLAUDE.md", 5, "web/CLAUDE.md").patch
    assert f"\n+@C:{ROOT}/a.md\n" in patch
