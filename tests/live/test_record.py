"""The recorder's commands, with the simulation of a version standing in for its build."""

import json
from pathlib import Path

import pytest

from ctxsim.engine.tables import versions
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Link
from ctxsim.live import builds, case, record, recorder, terminal_client
from ctxsim.live.print_client import ClientError
from ctxsim.live.recorded_steps import first_difference
from ctxsim.live.sandbox import Sandbox
from tests.support import recordings

OLD, NEW = "2.1.240", "2.1.358"
AGENTS = {"about": "Only AGENTS.md.", "files": {"AGENTS.md": "é\n", "a.ts": "MARK_A"}, "events": [{"read": "a.ts"}]}


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    def simulate(written, version, keep=None):
        return recordings.simulated(written, client=version)

    def main(*words):
        return record.main([str(word) for word in words]), *capsys.readouterr()

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(builds, "binary", builds.number)
    monkeypatch.setattr(recorder, "record", simulate)
    return main


@pytest.fixture
def path(tmp_path):
    (tmp_path / "agents.json").write_text(json.dumps(AGENTS))
    return tmp_path / "agents.json"


def clients(path):
    return [group["clients"] for group in json.loads(path.read_bytes())["recorded"]]


def test_a_case_is_printed_and_stored_only_on_request(run, path):
    status, out, _ = run("case", path, "--client", OLD, "--client", NEW)
    assert status == 0
    assert [line.strip() for line in out.splitlines()[-3:]] == [NEW, "start: AGENTS.md", "read:a.ts: AGENTS.md MARK_A"]
    assert json.loads(path.read_bytes()) == AGENTS
    run("case", path, "--write")
    assert len(clients(path)) == 2
    assert AGENTS.items() <= json.loads(path.read_bytes()).items()


def test_clients_that_behave_alike_share_a_recording(run, path):
    for version in ("2.1.1000", OLD, NEW, NEW):
        run("case", path, "--client", version, "--write")
    assert clients(path) == [[OLD], [NEW, "2.1.1000"]]


def test_the_corpus_lists_what_changed_since_the_nearest_older_recording(run, path):
    run("case", path, "--client", OLD, "--write")
    assert run("corpus", OLD, path.parent)[:2] == (0, f"{OLD}: 0 of 1 cases changed.\n")
    status, out, _ = run("corpus", NEW, path.parent, "--write")
    assert status == 1
    assert f"Only AGENTS.md.\n  Against {OLD}: step 0, files: expected [], got ['/home/dev/proj/AGENTS.md']" in out
    assert run("corpus", "2.1.1000", path)[0] == 0


def test_a_client_that_stops_is_a_change_and_stores_nothing(run, path, monkeypatch):
    def stop(written, version):
        raise ClientError("The client stopped.")

    monkeypatch.setattr(recorder, "record", stop)
    status, out, _ = run("corpus", NEW, path, "--write")
    assert (status, "The client stopped." in out, json.loads(path.read_bytes())) == (1, True, AGENTS)


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("{", [], "agents.json"),
        ("[]", [], "is not a case"),
        ('{"events": [{"fly": 1}]}', [], "fly"),
        ("{}", ["--client", "../x"], "is not a client version"),
    ],
)
def test_bad_input_gets_a_sentence(run, path, text, words, cause):
    path.write_text(text)
    status, out, err = run("case", path, *words)
    assert (status, out) == (2, "")
    assert cause in err


def test_remove_deletes_one_build(run):
    for version in (OLD, NEW):
        (builds.cache() / version).mkdir(parents=True)
    assert [run("remove", version)[0] for version in (OLD, OLD, "..")] == [0, 2, 2]
    assert [build.name for build in builds.cache().iterdir()] == [NEW]


def test_a_case_reads_back_as_it_was_written():
    written = recordings.load("lifecycle/compact-size-limit")
    assert json.loads(case.dumps(written)) == written


def test_the_first_difference_is_found_inside_a_subagent():
    step = {"files": [{"path": "/a", "text": "a"}]}
    changed = {"files": [{"path": "/a", "text": "b"}]}
    assert first_difference([step], [step]) is None
    assert first_difference([step], [step, step]) == "steps: expected 1, got 2"
    difference = first_difference([step | {"subagent": [step]}], [step | {"subagent": [changed]}])
    assert difference == "step 0, subagent step 0, /a text: expected 'a', got 'b'"


def test_a_case_cannot_write_outside_its_sandbox(tmp_path):
    box = Sandbox(tmp_path / "box")
    box.put("/home/out", Link(str(tmp_path)))
    box.put("/home/file", Link(str(tmp_path / "file")))
    box.put("/home/file", b"x")
    for path in ("/home/out/x", "/usr/x"):
        with pytest.raises(CtxsimError, match=path):
            box.put(path, b"x")
    assert list(tmp_path.iterdir()) == [tmp_path / "box"]


def test_a_terminal_case_keeps_its_own_state():
    state = json.loads(terminal_client.onboarded('\ufeff{"projects": {"/p": {}}}'))
    assert (state["projects"], state["hasCompletedOnboarding"]) == ({"/p": {}}, True)


def test_figures_prints_a_row_for_the_table_of_versions(monkeypatch, capsys):
    monkeypatch.setattr(record.figures, "measure", lambda version, counter: versions.VERSIONS[version].figures)
    assert record.main(["figures", OLD, "--counter", "estimate"]) == 0
    assert f"    {capsys.readouterr().out}" in Path(versions.__file__).read_text()
