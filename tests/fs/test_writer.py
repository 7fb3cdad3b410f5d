"""Files are written all or none, and stay the files that they were."""

import os
import signal

import pytest

from ctxsim import CtxsimError
from ctxsim.fs import writer
from ctxsim.fs.rewrites import Rewrite
from tests.support.trees import lay_out

FILES = {"a.md": b"A", "b.md": b"Long B", "gone.md": b"Gone", "old.md": b"Old"}
WRITTEN = {"a.md": b"Long A", "b.md": b"B", "deep/er/made.md": b"Made", "rules/new.md": b"New"}


@pytest.fixture
def rewrites(tmp_path):
    lay_out(tmp_path, FILES)
    moves = [("a.md",) * 2, ("b.md",) * 2, ("gone.md",) * 2, ("deep/er/made.md",) * 2, ("old.md", "rules/new.md")]
    return [Rewrite(f"{tmp_path}/{old}", f"{tmp_path}/{new}", FILES.get(old), WRITTEN.get(new)) for old, new in moves]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_file_keeps_its_hard_links_mode_and_owner(tmp_path, rewrites):
    os.link(tmp_path / "a.md", tmp_path / "twin.md")
    (tmp_path / "a.md").chmod(0o751)
    if os.geteuid() == 0:
        os.chown(tmp_path / "a.md", 1234, 4321)
    before = (tmp_path / "a.md").stat()
    writer.write(rewrites)
    assert contents(tmp_path) == WRITTEN | {"twin.md": b"Long A"}
    assert (tmp_path / "a.md").stat()[:6] == before[:6]


@pytest.mark.parametrize(
    ("call", "failing"), [*(("fsync", number) for number in range(4)), ("open", 1), ("rename", 0), ("unlink", 0)]
)
def test_when_any_step_fails_nothing_is_changed(tmp_path, rewrites, monkeypatch, call, failing):
    real, calls = getattr(os, call), iter(range(100))

    def fail_once(*arguments):
        if next(calls) == failing:
            raise OSError(13, "Permission denied")
        return real(*arguments)

    monkeypatch.setattr(os, call, fail_once)
    with pytest.raises(CtxsimError, match=r"\.md cannot be written: permission denied\. No file was changed\.$"):
        writer.write(rewrites)
    assert (contents(tmp_path), sorted(os.listdir(tmp_path))) == (FILES, sorted(FILES))


def test_what_cannot_be_put_back_is_named(tmp_path, rewrites, monkeypatch):
    def fail(*arguments):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(os, "unlink", fail)
    with pytest.raises(CtxsimError, match=r"These could not be put back: .*made\.md"):
        writer.write(rewrites)


def test_a_signal_waits_until_all_is_written(tmp_path, rewrites, monkeypatch):
    seen = []
    earlier = signal.signal(signal.SIGTERM, lambda *_: seen.append(contents(tmp_path)))
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGTERM))
    try:
        writer.write(rewrites)
    finally:
        signal.signal(signal.SIGTERM, earlier)
    assert seen[0] == WRITTEN


@pytest.mark.parametrize("name", ["b.md", "deep/er/made.md", "rules/new.md"])
def test_a_file_that_has_changed_or_appeared_meanwhile_stops_all(tmp_path, rewrites, name):
    before = contents(lay_out(tmp_path, {name: "Newer"}))
    with pytest.raises(CtxsimError, match=r"(?i)no file was changed"):
        writer.write(rewrites)
    assert contents(tmp_path) == before
