"""The world of a replay keeps a result across a write only if the write cannot change it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxsim import Project
from ctxsim.engine.tracking_world import TrackingWorld
from ctxsim.engine.world import World, cached_per_world
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Link

TOP = "/home/dev/proj"
FILES = {"docs/notes.txt": "old", "src/a.ts": "a", "link": {"symlink": "docs"}, "dangling": {"symlink": "new/deep"}}
FIRST = Project.from_files(FILES)._inputs.conversation.state.world
PATHS = ["docs", "docs/notes.txt", "link/notes.txt", "link/b", "src/a.ts", "new", "new/deep/x", "dangling/x", "."]


@cached_per_world
def look(world, method, path):
    """The list is a new object each time that it is computed."""
    return [getattr(world.fs, method)(TOP if path == "." else f"{TOP}/{path}")]


@cached_per_world
def through_another(world, method, path):
    return [*look(world, method, path)]


def start(kind=TrackingWorld):
    return kind(FIRST.setup, FIRST.fs)


def write(world, path, content=b"new"):
    return world.changed({f"{TOP}/{path}": content}, world.fs.horizon)


@pytest.mark.parametrize("function", [look, through_another])
@pytest.mark.parametrize(
    ("method", "path", "written", "is_kept"),
    [
        ("text", "docs/notes.txt", "src/a.ts", True),
        ("text", "docs/notes.txt", "docs/other.md", True),
        ("names", "docs", "docs/notes.txt", True),
        ("text", "docs/notes.txt", "docs/notes.txt", False),
        ("text", "docs/notes.txt", "link/notes.txt", False),
        ("text", "link/notes.txt", "docs/notes.txt", False),
        ("names", "docs", "docs/below/new.txt", False),
        ("is_folder", "new", "new/deep/x", False),
        ("files", ".", "src/b.ts", False),
    ],
)
def test_a_write_drops_only_the_results_that_looked_at_it(function, method, path, written, is_kept):
    world = start()
    look(world, method, path)  # The outer function must depend on this stored result's paths too.
    before = function(world, method, path)
    after = function(write(world, written), method, path)
    assert (after is before, after == before) == (is_kept, is_kept)


def test_an_earlier_world_does_not_share_later_results():
    world = start()
    later = write(world, "docs/notes.txt")
    assert (look(world, "text", "docs/notes.txt"), look(later, "text", "docs/notes.txt")) == (["old"], ["new"])


@given(st.lists(st.tuples(st.sampled_from(PATHS[:-1]), st.sampled_from([b"1", b"22", None, Link("src")])), max_size=4))
def test_it_answers_as_a_plain_world_does(changes):
    def answers(world):
        return [through_another(world, method, path) for method in ("text", "names", "stat") for path in PATHS]

    tracking, plain = start(), start(World)
    assert answers(tracking) == answers(plain)
    for path, content in changes:
        try:
            plain = write(plain, path, content)
        except CtxsimError:  # A folder stands there, or a file is in the way.
            continue
        tracking = write(tracking, path, content)
        assert answers(tracking) == answers(plain)
