"""`ctxsim statusline`, on input in the shape that Claude Code's documentation gives."""

import io
import json
import os
import subprocess
import sys

import pytest

from ctxsim import Project
from ctxsim.api.statusline import answer
from ctxsim.transcripts.glance import blocks
from tests.transcripts import samples
from tests.transcripts.writer import Log

MODEL = "claude-sonnet-4-6"
OPTIONAL = {
    "session_name": "refunds",
    "prompt_id": "0b6f3c1e-2f57-4c0a-8a55-91d7e2b4a6c3",
    "fast_mode": True,
    "effort": {"level": "low"},
    "rate_limits": {name: {"used_percentage": 12.5, "resets_at": 1_790_000_000} for name in ("five_hour", "seven_day")},
    "vim": {"mode": "INSERT"},
    "agent": {"name": "reviewer"},
    "pr": {"number": 7, "url": "https://example.com/shop/pull/7", "review_state": "draft"},
    "worktree": {"name": "a", "path": "/srv/a", "branch": "a", "original_cwd": "/srv", "original_branch": "main"},
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("COLUMNS", raising=False)
    return tmp_path / "cache/ctxsim/statusline"


@pytest.fixture
def project(tmp_path):
    files = {"CLAUDE.md": "Secret recipe.\n", ".claude/settings.json": '{"autoCompactWindow": 150000}'}
    return samples.lay_out(files, tmp_path / "shop", tmp_path)


@pytest.fixture
def log(tmp_path, project):
    with Log(tmp_path / "session.jsonl", cwd=str(project)) as log:
        log.file.reconfigure(line_buffering=True)
        log.prompt("A private question")
        log.startup({"CLAUDE.md": "Secret recipe."})
        bill(log, 20_000)
        log.load("api/CLAUDE.md", "Secret too.")
        log.load(".claude/rules/db.md", "And this.")
        bill(log, 30_000)
        yield log


def bill(log, tokens, **fields):
    usage = {"input_tokens": 5, "cache_read_input_tokens": tokens - 5, "output_tokens": 70}
    log.record("assistant", message={"model": MODEL, "content": [], "usage": usage}, **fields)


def documented(project, path, usage=None, window=200_000, **changes):
    billed = sum(number for name, number in (usage or {}).items() if name != "output_tokens")
    return {
        "cwd": f"{project}/api",
        "session_id": "7d1c0b52-6c0e-4a44-9d0b-3f5e8a1c2b90",
        "transcript_path": str(path),
        "model": {"id": MODEL, "display_name": "Sonnet"},
        "workspace": {"current_dir": f"{project}/api", "project_dir": str(project), "added_dirs": []},
        "version": "2.1.358",
        "output_style": {"name": "default"},
        "cost": {"total_cost_usd": 0.42, "total_duration_ms": 91_000, "total_lines_added": 7},
        "context_window": {
            "total_input_tokens": billed,
            "total_output_tokens": (usage or {}).get("output_tokens", 0),
            "context_window_size": window,
            "used_percentage": round(100 * billed / window) if usage else None,
            "remaining_percentage": round(100 - 100 * billed / window) if usage else None,
            "current_usage": usage,
        },
        "exceeds_200k_tokens": False,
        "thinking": {"enabled": False},
    } | changes


@pytest.fixture
def run(cli, monkeypatch):
    def run(given, *words):
        data = given if isinstance(given, bytes) else json.dumps(given).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        result = cli(*(words or ["statusline"]))
        assert (result.status, result.err, result.out.count("\n")) == (0, "", 1)
        return result.out.rstrip("\n")

    return run


@pytest.fixture
def status(run, project, log):
    return lambda **changes: run(documented(project, log.path, **changes))


@pytest.mark.parametrize("optional", [{}, OPTIONAL], ids=["usual fields", "all fields"])
def test_the_documented_input(status, optional):
    usage = {"input_tokens": 9, "output_tokens": 800, "cache_creation_input_tokens": 991}
    line = status(usage=usage | {"cache_read_input_tokens": 40_000}, **optional)
    assert line == "41,000 tokens in context · next compaction in 76,000 tokens, at 117,000 · 3 instruction files"


def test_the_input_alone_gives_the_tokens_where_its_paths_do_not_exist(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = documented("/no/shop", "/no/log.jsonl", {"input_tokens": 15_000}, version="2.1.90")
    assert run(given).startswith("15,000 tokens in context · next compaction in ")


def test_it_follows_a_compaction_and_what_comes_back(status, log):
    assert status().startswith("30,000 tokens in context · next compaction in 87,000")
    bill(log, 120_000)
    assert "compaction due now, at 117,000" in status()
    log.compact()
    dropped = "1 instruction file · dropped: api/CLAUDE.md and .claude/rules/db.md"
    assert status() == f"tokens in context unknown · next compaction at 117,000 · {dropped}"
    log.startup({"CLAUDE.md": "Secret recipe."})
    log.load("api/CLAUDE.md", "Secret too.")
    bill(log, 25_000)
    assert status().endswith("92,000 tokens, at 117,000 · 2 instruction files · dropped: .claude/rules/db.md")
    log.load(".claude/rules/db.md", "And this.")
    assert status().endswith("3 instruction files")


@pytest.mark.parametrize("version", [samples.OLD, samples.NEW])
@pytest.mark.parametrize("name", samples.NAMES)
def test_it_agrees_with_replay_however_a_recorded_log_arrives(run, tmp_path, home, monkeypatch, name, version):
    files, recorded = samples.case(name)["files"], samples.sessions(name, version)[0]
    project, path = samples.lay_out(files, tmp_path / "proj", home), tmp_path / "growing.jsonl"
    data = recorded.read_bytes().replace(b"/home/dev/proj", bytes(project)).replace(b"/home/dev", bytes(home))
    path.with_name("whole.jsonl").write_bytes(data)
    whole = run(documented(project, path.with_name("whole.jsonl"), version=version))
    monkeypatch.setattr(blocks, "_BLOCK", 700)
    with path.open("wb", buffering=0) as file:
        for start in range(0, len(data), 3001):
            file.write(data[start : start + 3001])
            line = run(documented(project, path, version=version))
    assert line == whole
    context = list(Project(project).replay(path).steps())[-1].context
    assert f"· {len({item.path for item in context.instructions})} instruction file" in line


def test_the_threshold_follows_the_settings_the_environment_and_the_window(status, project, home, monkeypatch):
    assert "at 117,000" in status()
    (project / ".claude/settings.local.json").write_text('{"autoCompactWindow": 400000}')
    assert "at 167,000" in status()
    assert "at 367,000" in status(window=1_000_000)
    monkeypatch.setenv("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "50")
    assert "at 90,000" in status()
    samples.lay_out({"~/.claude/settings.json": '{"autoCompactEnabled": false}'}, project, home)
    assert "next compaction never: it is turned off" in status()


def test_options_count_wherever_the_command_stands(run, project, log):
    given = documented(project, log.path)
    assert "at 87,000" in run(given, "statusline", "--", "--autocompact", "120k")
    assert "at 117,000" in run(given, "--project-only", "statusline")
    assert run(given, "statusline", "--wrong").startswith("ctxsim: Unrecognized")


def test_what_is_not_known_is_said(status, log):
    assert "(unknown model)" in status(model={"id": "another-maker-1"})
    assert "next compaction unknown" in status(model={"id": "no model"})
    assert "next compaction unknown: past the window of 200,000" in status(usage={"input_tokens": 250_000})
    log.reply()
    assert status().startswith("30,000 tokens in context before a reply without usage")
    log.compact()
    log.reply()
    assert status().startswith("tokens in context unknown: the reply has no usage")
    log.compact()
    assert status(version="2.1.100").endswith("at least 1 instruction file · dropped files unknown")


def test_subagents_and_quoted_records_do_not_count(status, log):
    before = status()
    bill(log, 99_000, isSidechain=True)
    log.prompt(json.dumps({"type": "system", "uuid": "1", "subtype": "compact_boundary"}))
    log.call("Grep", {"pattern": "compact_boundary"})
    bill(log, 30_000)
    log.record("assistant", message={"model": "<synthetic>", "usage": {"input_tokens": 0}})
    log.file.write('{"attachment": "nested_memory", broken\n')
    assert status() == before


def test_only_new_bytes_are_read(status, log, monkeypatch):
    log.prompt("x" * 1_000_000)
    status()
    bill(log, 31_000)
    sizes, read = [], blocks.read
    monkeypatch.setattr(blocks, "read", lambda file, start, end: sizes.append(end - start) or read(file, start, end))
    assert status().startswith("31,000")
    assert 0 < sum(sizes) < 10_000


def test_a_half_written_line_waits_and_an_oversize_one_is_skipped(status, log, monkeypatch):
    monkeypatch.setattr(blocks, "LONGEST_LINE", 1000)
    bill(log, 55_000, padding="x" * 300_000)
    line = json.dumps({"type": "assistant", "uuid": "z", "message": {"usage": {"input_tokens": 44_000}}}) + "\n"
    for part, expected in ((line[:50], "30,000"), (line[50:-1], "44,000"), ("\n", "44,000")):
        log.file.write(part)
        log.file.flush()
        assert status().startswith(expected)
        assert status().endswith("the transcript's last line is half written") == (expected == "30,000")


@pytest.mark.parametrize("change", ["truncated", "replaced", "rewritten longer"])
def test_a_log_that_changed_is_read_afresh(status, log, change):
    status()
    lines = log.path.read_text().splitlines(keepends=True)
    if change == "replaced":
        log.path.unlink()
    log.path.write_text("".join(lines[:3]) + ("" if change == "truncated" else lines[0] * 20))
    line = "20,000 tokens in context · next compaction in 97,000 tokens, at 117,000 · 1 instruction file"
    assert [status(), status()] == [f"{line} · the transcript was replaced, and read again", line]


def test_a_deleted_log(status, log, cache):
    status()
    log.path.unlink()
    assert (
        status() == "tokens in context unknown · next compaction at 117,000 · instruction files unknown: no transcript"
    )
    assert not list(cache.glob("log-*"))
    os.mkfifo(log.path)
    assert status(usage={"input_tokens": 7}).endswith(
        "117,000 · instruction files unknown: the transcript cannot be read"
    )


@pytest.mark.parametrize("given", [b"", b"{", b"[]", b"\xff\x00", b"[" * 100_000], ids=range(5))
def test_input_that_is_not_an_object(run, given):
    assert run(given) == "ctxsim: statusline needs Claude Code's JSON on standard input."


@pytest.mark.parametrize("value", [None, 3, [], "a\0b", {"id": 1, "context_window_size": "x", "current_usage": 2}])
def test_fields_of_the_wrong_type(run, project, monkeypatch, value):
    monkeypatch.chdir(project)
    assert run(dict.fromkeys(documented(project, ""), value)).startswith("tokens in context unknown · next compaction")


def test_an_unforeseen_fault_is_one_short_line(status, monkeypatch):
    def fail(*_):
        raise RuntimeError("\x1b[2J\n" * 100)

    monkeypatch.setattr(answer.Tally, "catch_up", fail)
    line = status()
    assert line.startswith("ctxsim: \\x1b[2J\\n")
    assert len(line) <= 100


def test_paths_stay_text_and_fit_the_terminal(status, log, monkeypatch):
    log.load("\x1b]0;x\x07\n\u202e\ud800.md", "x")
    log.compact()
    assert status().endswith(r"and \x1b]0;x\x07\n\u202e\ud800.md")
    monkeypatch.setenv("COLUMNS", "115")
    assert status().endswith("dropped: api/CLAUDE.md and 2 more")
    monkeypatch.setenv("COLUMNS", "80")
    assert status().endswith("· 3 dropped")


def test_the_cache_holds_no_text_and_may_be_damaged_or_missing(status, cache, monkeypatch, log):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "Secret key")
    line, files = status(), list(cache.iterdir())
    assert len(files) == 2
    for file in files:
        stored = file.read_text()
        assert "Secret" not in stored
        assert "private" not in stored.replace("/private/", "")
        file.write_text(stored.replace("30000", "1").replace("117000", '"x"'))
    assert status() == line
    monkeypatch.setenv("XDG_CACHE_HOME", str(log.path))
    assert status() == line


def test_old_cache_files_are_removed(status, cache):
    cache.mkdir(parents=True)
    (cache / "log-old.json").touch()
    os.utime(cache / "log-old.json", (0, 0))
    status()
    assert not (cache / "log-old.json").exists()


def test_a_usual_call_does_not_import_the_engine(project, log):
    script = "import sys; from ctxsim.cli.main import main; assert main() == 0; print(*sys.modules, file=sys.stderr)"

    def modules():
        command = [sys.executable, "-c", script, "statusline", "--project-only"]
        given = json.dumps(documented(project, log.path))
        done = subprocess.run(command, input=given, capture_output=True, check=True, encoding="utf-8")
        assert "at 117,000" in done.stdout
        return set(done.stderr.split())

    assert "ctxsim.engine" in modules()
    log.compact()
    assert not {"ctxsim.engine", "argparse", "dataclasses"} & modules()
