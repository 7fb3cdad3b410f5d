"""`ctxsim replay --follow`. Each test is a generator, which goes on wherever the command would pause."""

import builtins
import json
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from ctxsim import Project
from ctxsim.api.answers import following as answers
from ctxsim.api.answers.replay import ReplayAnswer
from ctxsim.cli import following
from ctxsim.transcripts.following import tail
from tests.support.trees import lay_out
from tests.transcripts import samples
from tests.transcripts.writer import RunningLog

FILES = {"CLAUDE.md": "root\n", "api/CLAUDE.md": "nested\n", "api/x.ts": "x\n", ".git/HEAD": "ref: refs/heads/main\n"}
STARTUP = {"CLAUDE.md": "root"}


@pytest.fixture
def shop(tmp_path):
    return lay_out(tmp_path / "shop", FILES)


@pytest.fixture
def new_log(home, shop):
    with ExitStack() as logs:
        yield lambda folder=shop, **given: logs.enter_context(RunningLog(home, folder, **given))


@pytest.fixture
def follow(cli, capsys, monkeypatch, shop):
    """Each `yield` of the script gives what the command printed next, on one line. Ctrl-C follows the last."""

    def run(script, *words):
        printed = []

        def pause(_):
            printed.append(capsys.readouterr().out)
            if printed[-2:] == ["", ""]:
                text = " ".join("".join(printed).split())
                printed.clear()
                try:
                    script.send(text)
                except StopIteration:
                    raise KeyboardInterrupt from None

        next(script)
        monkeypatch.setattr(following, "time", SimpleNamespace(sleep=pause))
        done = cli("replay", "-C", shop, "--follow", *words)
        assert (done.status, done.out, done.err) == (0, "\nStopped following.\n", "")

    return run


def test_steps_are_printed_once_as_the_log_grows(follow, new_log):
    def script():
        assert "This project has no conversation in" in (yield)
        log = new_log()
        log.prompt()
        assert (yield) == "The model has not replied yet, so nothing is known of its context."
        log.startup(STARTUP)
        log.reply()
        first = yield
        assert re.search("Session s1.* 0 start .* CLAUDE.md .* 1 prompt hello ", first)
        assert first.endswith(
            "Request 1 was billed 30,000 tokens. The next compaction comes in 137,000 tokens, at 167,000."
        )
        assert (yield) == ""
        log.read("api/x.ts")
        log.load("api/CLAUDE.md", "nested")
        log.billed = 170_000
        log.reply()
        assert re.fullmatch(
            r"2 read api/x.ts .* \+ api/CLAUDE.md .* billed 170,000 tokens. A compaction is due.*", (yield)
        )
        log.compact()
        assert "The conversation was compacted, and no request has been billed since." in (yield)
        log.startup(STARTUP)
        log.billed = 21_000
        log.reply()
        assert re.fullmatch("3 .*compact.* - api/CLAUDE.md .* in 146,000 tokens, at 167,000.", (yield))

    follow(script(), "--", "--autocompact", "200k")


@pytest.mark.parametrize("name", samples.NAMES)
def test_a_recording_that_arrives_in_pieces_gives_the_steps_of_a_replay(name, home, tmp_path):
    recorded = samples.sessions(name, samples.NEW)[0]
    project = Project(samples.lay_out(samples.case(name)["files"], tmp_path / "proj", home))
    path, data = tmp_path / recorded.name, recorded.read_bytes()
    if recorded.with_suffix("").is_dir():
        shutil.copytree(recorded.with_suffix(""), path.with_suffix(""))
    whole = list(ReplayAnswer(project, str(recorded), follow_folder=False).steps(None))
    head = data.index(b"\n", data.index(b'"cwd"')) + 1
    path.write_bytes(data[:head])
    answer, steps = answers.FollowAnswer(project, str(path), follow_folder=False), []
    with path.open("ab", buffering=0) as file:
        for start in range(head, len(data), 997):
            file.write(data[start : start + 997])
            steps += answer.news().steps
    while (news := answer.news()).steps or news.has_more:
        steps += news.steps
    assert len(steps) > 1
    assert [(step.number, step.title, step.missing_rules) for step in steps] == [
        (step.number, step.title, step.missing_rules) for step in whole
    ]
    assert [[(row.fate, row.label) for row in step.rows] for step in steps] == [
        [(row.fate, row.label) for row in step.rows] for step in whole
    ]


def test_only_what_is_new_is_read(follow, new_log, monkeypatch):
    def script():
        log = new_log().begin(STARTUP)
        yield
        parsed, parse = [], json.loads
        monkeypatch.setattr(json, "loads", lambda line: parsed.append(line) or parse(line))
        yield
        log.prompt("more")
        log.reply()
        assert "2 prompt more" in (yield)
        assert len(parsed) == 2

    follow(script())


def test_a_whole_last_record_needs_no_newline(tmp_path):
    log, skipped = tmp_path / "log.jsonl", Counter()
    follower = tail.Tail(str(log), skipped)
    for added, expected in (('{"a": {"b": 1}', []), ("}", [{"a": {"b": 1}}]), ('\r\n{"c": 2}\n', [{"c": 2}])):
        with log.open("ab") as file:
            file.write(added.encode())
        assert [*follower.new_records(), *follower.new_records()] == expected
        assert follower.has_half_line == (not expected)
    assert not skipped


def test_a_half_written_line_waits_and_bad_lines_are_counted(follow, new_log, monkeypatch):
    def script():
        log = new_log().begin(STARTUP)
        line = json.dumps({"type": "user", "uuid": "u", "message": {"content": "late"}})
        log.write(line[:30])
        assert "last line is only half written" in (yield)
        log.write(line[30:] + "\n")
        log.reply()
        printed = yield
        assert "2 prompt late" in printed
        assert "Skipped" not in printed
        monkeypatch.setattr(tail, "LONGEST_LINE", 1000)
        log.write("not JSON\n[1]\n" + "x" * 2500)
        yield
        log.write("x" * 100 + "\n")
        log.prompt("after")
        log.reply()
        assert "3 prompt after" in (yield)

    follow(script())


@pytest.mark.parametrize("words", [(), ("s1",)])
def test_a_log_that_is_cut_replaced_or_deleted(follow, new_log, words):
    def script():
        log = new_log().begin(STARTUP)
        start = log.path.read_bytes()
        log.prompt("second")
        log.reply()
        assert "prompt second" in (yield)
        log.path.write_bytes(start)
        printed = yield
        assert re.match("The transcript of session s1 was cut short.* 1 prompt hello", printed)
        assert "second" not in printed
        new_log().begin(STARTUP, "another conversation, and a longer one")
        assert re.match("The transcript of session s1 was replaced.* 1 prompt another", (yield))
        log.path.unlink()
        assert re.match("The transcript of session s1 was deleted.*Waiting for", (yield))
        new_log().begin(STARTUP, "again")
        assert "1 prompt again" in (yield)

    follow(script(), *words)


def test_the_newest_conversation_is_followed_and_none_is_read_twice(follow, new_log, shop):
    def script():
        first = new_log().begin(STARTUP)
        yield
        new_log(shop / "api", session="s2").begin(STARTUP, "other")
        assert re.match("Session s2 is now the newest conversation.* 1 prompt other", (yield))
        first.prompt("back")
        first.reply()
        printed = yield
        assert re.match("Session s1 is now the newest conversation.* 2 prompt back", printed)
        assert "hello" not in printed

    follow(script())


def test_a_named_conversation_is_kept(follow, new_log):
    def script():
        new_log().begin(STARTUP)
        yield
        new_log(session="s2").begin(STARTUP, "other")
        assert (yield) == "Session s2 is newer, and is not followed. Name no transcript to follow the newest."

    follow(script(), "s1")


def test_no_log_of_another_project_is_opened(follow, new_log, shop, monkeypatch):
    def script():
        ours = new_log().begin(STARTUP)
        new_log(shop.with_name("shop-web"), session="s2").begin(STARTUP, "private")
        opened, usual = set(), open
        monkeypatch.setattr(
            builtins, "open", lambda path, *rest, **more: opened.add(path) or usual(path, *rest, **more)
        )
        assert "Session s1" in (yield)
        assert {Path(path) for path in opened if str(path).endswith(".jsonl")} == {ours.path}
        # Only the transcript's first record tells shop-api from shop/api.
        new_log(shop.with_name("shop-api"), session="s3").begin(STARTUP, "private")
        assert (yield) == ""

    follow(script())


def test_a_reply_without_usage_and_an_unknown_model(follow, new_log):
    def script():
        log = new_log(model="acme-1")
        log.billed = None
        log.begin(STARTUP)
        printed = yield
        assert "No reply in the transcript says what was billed." in printed
        assert "The model acme-1 is unknown to Claude Code 2.1.358, so a window of" in printed
        log.billed = 5_000_000
        log.reply()
        assert re.match("Request 1 was billed 5,000,000 tokens. That is more than the window .* is unknown", (yield))
        log.billed = None
        log.reply()
        assert (
            yield
        ) == "The model's latest reply does not say what was billed, so the figures are those of request 1."

    follow(script())


@pytest.mark.parametrize(
    ("words", "settings", "ending"),
    [(("--window", "500000"), {}, "at 467,000."), ((), {"autoCompactEnabled": False}, "compaction is turned off.")],
)
def test_options_and_settings_move_the_next_compaction(follow, new_log, shop, words, settings, ending):
    lay_out(shop, {".claude/settings.json": json.dumps(settings)})

    def script():
        new_log().begin(STARTUP)
        assert (yield).endswith(ending)

    follow(script(), *words)


def test_a_long_log_is_read_in_several_turns(follow, new_log, monkeypatch):
    def script():
        log = new_log().begin(STARTUP)
        for _ in range(3):
            log.read("api/x.ts")
        log.reply()
        monkeypatch.setattr(answers, "_SECONDS", -1)
        printed = yield
        assert re.findall(r"(\d) read api", printed) == ["2", "3", "4"]
        assert re.findall(r"Request \d", printed) == ["Request 5"]

    follow(script())


def test_json_is_refused(cli, shop):
    done = cli("replay", "-C", shop, "--follow", "--json")
    assert (done.status, done.out) == (2, "")
    assert "Leave out --json" in done.err


def test_a_pipe_gets_each_step_at_once_as_plain_text_until_ctrl_c(shop, new_log):
    log = new_log().begin(STARTUP)
    command = [sys.executable, "-m", "ctxsim", "replay", "--follow", "--project-only", "-C", shop]
    # A test run that was started in the background ignores SIGINT, and would hand that down.
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert any("Request 1" in line for line in process.stdout)
            log.prompt("\x1b[2J[red]x")
            log.reply()
            assert r"prompt \x1b[2J[red]x" in next(line for line in process.stdout if "2  prompt" in line)
            process.send_signal(signal.SIGINT)
            assert process.stdout.read().endswith("Stopped following.\n")
            assert (process.wait(), process.stderr.read()) == (0, "")
        finally:
            process.kill()


def test_a_request_past_the_small_window_shows_that_the_model_has_the_large_one(follow, new_log):
    def script():
        log = new_log(model="claude-sonnet-5")
        log.common["version"] = "2.1.240"
        log.begin(STARTUP)
        assert "through a gateway, as shown here" in (yield)
        log.billed = 250_000
        log.read("api/x.ts")
        assert (yield).endswith("billed 250,000 tokens. The next compaction comes in 684,000 tokens, at 934,000.")

    follow(script())
