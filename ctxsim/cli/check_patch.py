"""Fixes as a patch that `git apply` takes at the top of the repository."""

import re
import sys
from collections.abc import Iterator, Sequence
from difflib import diff_bytes, unified_diff
from os import fsencode

from ctxsim import paths
from ctxsim.api.checking import Rewrite
from ctxsim.cli import output

_STYLES = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}


def write(rewrites: Sequence[Rewrite], root: str) -> None:
    patch = [line for rewrite in rewrites for line in _lines(rewrite, root)]
    if not patch:
        output.complain("There is nothing that --fix would change.")
    elif sys.stdout.isatty():
        shown = (line.decode(errors="replace").rstrip("\r\n").expandtabs() for line in patch)
        output.write([(line, _STYLES.get(line[:1], ""))] for line in shown)
    else:
        sys.stdout.buffer.writelines(patch)


def _lines(rewrite: Rewrite, root: str) -> Iterator[bytes]:
    old, new = (fsencode(paths.relative(path, root)) for path in (rewrite.path, rewrite.new_path))
    left, right = _quoted(b"a/" + old), _quoted(b"b/" + new)
    yield b"diff --git %s %s\n" % (left, right)
    if old != new:
        yield from (b"rename from %s\n" % _quoted(old), b"rename to %s\n" % _quoted(new))
    before, after = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (rewrite.old, rewrite.new))
    for line in diff_bytes(unified_diff, before, after, left, right):
        yield from (line,) if line.endswith(b"\n") else (line + b"\n", b"\\ No newline at end of file\n")


def _quoted(name: bytes) -> bytes:
    """As git writes a name that has odd characters in it."""
    escaped = re.sub(rb'[\x00-\x1f"\\\x7f]', lambda found: b"\\%03o" % found[0][0], name)
    return name if escaped == name and b" " not in name else b'"%s"' % escaped
