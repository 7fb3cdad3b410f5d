"""Changed texts as a patch that `git apply` takes."""

import os
import re
from difflib import unified_diff

_PLAIN_NAME = re.compile(r"[!#-\[\]-~]+")


def lines(text: str) -> list[str]:
    """With their ends. Only LF ends a line, as in git."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def patch(relative: str, before: str | None, after: str | None) -> str:
    """For one file, named from the top of the repository. None stands for no file."""
    old, new = _quoted(f"a/{relative}"), _quoted(f"b/{relative}")
    mode = "new file mode 100644\n" if before is None else "deleted file mode 100644\n" if after is None else ""
    names = ("/dev/null" if before is None else old, "/dev/null" if after is None else new)
    rows = unified_diff(lines(before or ""), lines(after or ""), *names)
    body = "".join(row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows)
    return f"diff --git {old} {new}\n{mode}{body}"


def _quoted(name: str) -> str:
    if _PLAIN_NAME.fullmatch(name):
        return name
    spelt = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(spelt)}"'
