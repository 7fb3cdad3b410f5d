"""One more read, in conversations of several lengths."""

from itertools import cycle

import pytest

from benchmarks import trees
from ctxsim import Project, Read


@pytest.mark.benchmark(group="one more read")
@pytest.mark.parametrize("earlier", [10, 1_000, 15_000])
def test_read(benchmark, standard, empty_home, earlier):
    reads = [Read(name) for name in trees.files() if not name.endswith((".md", ".png"))]
    start = Project(standard, home=empty_home, managed_dir=empty_home, env={}).start()
    session, more = start.apply(*reads[:earlier]), reads[-500:]
    start.apply(*more)  # so that the files have been read from the disk
    pending = cycle(more)
    after = benchmark.pedantic(lambda: session.apply(next(pending)), rounds=len(more))
    assert len(after.context) > len(session.context)
