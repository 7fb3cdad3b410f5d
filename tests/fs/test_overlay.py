"""An overlay takes over the links that the one below it has followed."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Folder, Link
from ctxsim.fs.memory import Memory

PATHS = ["/a", "/b", "/a/b", "/a/c", "/b/c", "/a/b/c"]
CONTENTS = [b"text", None, Folder(), Link("/a"), Link("b"), Link("../b/c")]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PATHS), st.sampled_from(CONTENTS)), max_size=8))
def test_what_was_looked_up_before_a_change_does_not_go_stale(changes):
    trees = [Memory({})]
    for path, content in changes:
        with suppress(CtxsimError):
            trees.append(trees[-1].overlaid({path: content}))
            trees[-1].real(path)
            trees[-1].real(PATHS[len(trees) % len(PATHS)])
    answers = [[fs.real(path) for path in PATHS] for fs in trees]
    for fs, remembered in zip(trees, answers, strict=True):
        fs._forget_links()
        assert remembered == [fs.real(path) for path in PATHS]
