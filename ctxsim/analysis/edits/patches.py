"""The one patch writer: it turns changed texts into a patch that `git apply` takes."""

import os
import re
from collections.abc import Iterable
from difflib import unified_diff

from ctxsim import paths
from ctxsim.fs.rewrites import Rewrite

_PLAIN_NAME = re.compile(r"[!#-\[\]-~]+")


def lines(text: str) -> list[str]:
    """Split a text into lines that keep their ends. Only LF ends a line, as in git."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def decoded(data: bytes) -> str:
    """Return a text from which `encoded` gives the same bytes, even if they are not UTF-8."""
    return data.decode(errors="surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def patch_of(rewrites: Iterable[Rewrite], root: str) -> str:
    """Return one patch for `git apply` at `root`. It cannot hold the files outside `root`, and leaves them out."""
    return "".join(
        patch(
            paths.relative(path, root),
            None if old is None else decoded(old),
            None if new is None else decoded(new),
            renamed_to=paths.relative(new_path, root),
        )
        for path, new_path, old, new in rewrites
        if paths.is_within(path, root) and paths.is_within(new_path, root)
    )


def patch(relative: str, before: str | None, after: str | None, *, renamed_to: str | None = None) -> str:
    """Return the patch for one file. Paths start at the top of the repository, and None stands for no file.

    Bytes that are not UTF-8 pass through if the texts are decoded, and the patch encoded, with `surrogateescape`.
    """
    new_relative = renamed_to or relative
    old, new = _quoted(f"a/{relative}"), _quoted(f"b/{new_relative}")
    header = f"diff --git {old} {new}\n"
    if before is None:
        header += "new file mode 100644\n"
    elif after is None:
        header += "deleted file mode 100644\n"
    elif new_relative != relative:
        header += f"rename from {_quoted(relative)}\nrename to {_quoted(new_relative)}\n"
    names = ("/dev/null" if before is None else old, "/dev/null" if after is None else new)
    rows = unified_diff(lines(before or ""), lines(after or ""), *names)
    body = "".join(row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows)
    return header + body


def _quoted(name: str) -> str:
    """Quote a name that has unusual characters, as git does."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    escaped = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(escaped)}"'
