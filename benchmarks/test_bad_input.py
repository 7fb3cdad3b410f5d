"""The slowest command and the most memory on each repository that is built to hurt."""

import sys
import time

import pytest

from benchmarks.test_commands import PEAK
from tests.support import hostile
from tests.support.trees import commit, lay_out


@pytest.mark.benchmark(group="bad input, all commands")
@pytest.mark.parametrize("name", hostile.TREES)
def test_hostile_tree(benchmark, process, empty_home, tmp_path, name):
    files = hostile.TREES[name]()
    project = commit(tmp_path / "project", {hostile.TARGET: "x", **files, ".gitignore": ""})
    (project / ".gitignore").unlink()
    lay_out(project, {path: content for path, content in files.items() if path == ".gitignore"})

    def run(words):
        began = time.perf_counter()
        process([sys.executable, "-c", PEAK, tmp_path / "peak", *words, "--managed-dir", empty_home], project)
        seconds, peak = time.perf_counter() - began, int((tmp_path / "peak").read_text()) // 1024
        (tmp_path / "peak").unlink()  # a traceback leaves none
        return seconds, words[0], peak

    runs = benchmark.pedantic(lambda: list(map(run, hostile.COMMANDS)))
    print(f"\n{name}: {max(runs)[0]:.1f} s ({max(runs)[1]}), {max(peak for *_, peak in runs)} MB")
