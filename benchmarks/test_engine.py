"""One more read, in conversations of several lengths."""

from itertools import cycle

import pytest

from benchmarks import trees
from ctxsim import Project, Read


@pytest.mark.benchmark(group="one more read")
@pytest.mark.parametrize("earlier", [10, 1_000, 15_000])
def test_read(benchmark, standard, empty_home, earlier):
    reads = [Read(name) for name in trees.files() if not name.endswith((".md", ".png"))]
    start = Project(standard, home=empty_home, managed_dir=empty_home, env={}, auto_compact=False).start()
    session, more = start.apply(*reads[:earlier]), reads[-500:]
    start.apply(*more)  # so that the files have been read from the disk
    pending = cycle(more)
    after = benchmark.pedantic(lambda: session.apply(next(pending)), rounds=len(more))
    assert len(after.context) > len(session.context)


@pytest.mark.benchmark(group="one more read")
def test_read_after_100_compactions(benchmark, standard, empty_home):
    names = [name for name in trees.files() if not name.endswith((".md", ".png"))]
    reads = [Read(name, usage=10**6 if number % 20 == 0 else None) for number, name in enumerate(names[:2_000])]
    start, more = (
        Project(standard, home=empty_home, managed_dir=empty_home, env={}).start(),
        list(map(Read, names[-500:])),
    )
    session, pending = start.apply(*reads), cycle(more)
    start.apply(*more)
    benchmark.pedantic(lambda: session.apply(next(pending)), rounds=len(more))
    assert sum(step.automatic for step in session.steps) == 100
