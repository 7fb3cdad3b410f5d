"""Zip files seen as folders."""

import io
import zipfile

import pytest

from ctxsim import CtxsimError
from ctxsim.fs import archives
from ctxsim.fs.memory import Memory


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, text in files.items():
            opened.writestr(name, text)
    return buffer.getvalue()


def mounted(data):
    return archives.WithArchives(Memory({"/p/kit.zip": data}), {"/p/kit.zip!": "/p/kit.zip"})


def test_the_content_is_readable_and_in_no_listing():
    fs = mounted(zipped({"empty/": "", "a/b.md": "text"}))
    assert fs.text("/p/kit.zip!/a/b.md") == "text"
    assert fs.names("/p/kit.zip!") == ["a", "empty"]
    assert fs.files("/p") == ["/p/kit.zip"]


@pytest.mark.parametrize(
    "data",
    [b"text", zipped({"a": "text"})[10:], zipped({"../a": ""}), zipped({"/p/a": ""}), zipped({"a": "", "a/b": ""})],
)
def test_a_damaged_zip_gives_no_folder(data):
    fs = mounted(data)
    assert not fs.stat("/p/kit.zip!")
    assert not fs.stat("/p/a")


def test_a_zip_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 1_000)
    with pytest.raises(CtxsimError, match="too much"):
        mounted(zipped({"a": "x" * 1_001}))
