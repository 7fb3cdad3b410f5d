"""Whole processes, beside a bare Python, the peers and the real client. `make bench` installs the peers."""

import shutil
import sys
import threading
from contextlib import ExitStack

import pytest

from benchmarks import processes, trees
from benchmarks.processes import CTXSIM
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.live import builds, case, recorder, sandbox

FILE = next(name for name in trees.files() if name.endswith(".test.ts"))
ROUNDS = 15

# The peak that getrusage gives starts at that of the parent process.
PEAK = """
import re, sys
from ctxsim.cli.main import main
status = main(sys.argv[2:])
open(sys.argv[1], "w").write(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
sys.exit(status)
"""


def timed(benchmark, process, command, folder, rounds=ROUNDS):
    return benchmark.pedantic(process, (command, folder), rounds=rounds, warmup_rounds=1)


@pytest.mark.benchmark(group="show")
def test_bare_python(benchmark, process, standard):
    assert timed(benchmark, process, [sys.executable, "-c", "pass"], standard) == 0


@pytest.mark.benchmark(group="show")
@pytest.mark.parametrize("words", [[], [FILE]], ids=["start", "file"])
def test_show(benchmark, process, standard, empty_home, words):
    assert timed(benchmark, process, [CTXSIM, *words, "--managed-dir", empty_home], standard) == 0


@pytest.mark.benchmark(group="show")
@pytest.mark.skipif(not shutil.which("bwrap"), reason="the client runs only in a bubblewrap sandbox")
def test_the_client_to_its_first_request(benchmark):
    """The clock starts once the sandbox is there, which favours the client."""
    parsed, binary = case.parse({"files": trees.files()}), builds.binary(CLIENTS[-1].version)

    def launch():
        running.close()
        return (recorder._Recording(parsed, binary, machine, running),), {}

    def first_request(recording):
        asked, reply = threading.Event(), recording.api.reply
        recording.api.reply = lambda request: asked.set() or reply(request)
        prompt = threading.Thread(target=recording.client.say, args=["hello"])
        prompt.start()
        running.callback(prompt.join)
        return asked.wait(60)

    with sandbox.laid_out(parsed.files) as machine, ExitStack() as running:
        assert benchmark.pedantic(first_request, setup=launch, rounds=ROUNDS, warmup_rounds=1)


@pytest.mark.benchmark(group="20,000 files")
@pytest.mark.parametrize("command", ["check", "map"])
def test_standard_tree(benchmark, process, standard, empty_home, command):
    assert timed(benchmark, process, [CTXSIM, command, "--managed-dir", empty_home], standard) == 0


@pytest.mark.benchmark(group="20,000 files")
@pytest.mark.parametrize("peer", processes.PEER_NAMES)
def test_peer(benchmark, process, standard, peer):
    assert timed(benchmark, process, processes.peer(peer), standard) in (0, 1)


@pytest.mark.benchmark(group="200,000 files")
@pytest.mark.parametrize("command", ["check", "map"])
def test_large_tree(benchmark, process, large, empty_home, tmp_path, command):
    measured = [sys.executable, "-c", PEAK, tmp_path / "peak", command, "--managed-dir", empty_home]
    assert timed(benchmark, process, measured, large, rounds=3) == 0
    benchmark.extra_info["peak_mb"] = int((tmp_path / "peak").read_text()) // 1024
    print(f"\n{command}: at most {benchmark.extra_info['peak_mb']} MB")
