"""Tell a folder's own README or table of contents from the rules or commands beside it."""

import re

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.fs.interface import FileSystem

NAMES = ("readme.md", "index.md", "_index.md", "context.md", "contents.md", "overview.md", "toc.md")
_LEAST_UNDER_OTHER_NAMES = 4


def is_index(fs: FileSystem, path: str, text: str) -> bool:
    """A README is one. So is a file with an index's name that names its neighbours, and one that does little else."""
    name = paths.name(path)
    if name.lower() == "readme.md":
        return True
    if name.lower() not in NAMES and text.count(".md") < _LEAST_UNDER_OTHER_NAMES:
        return False
    others = [other for other in fs.names(paths.parent(path)) if other != name]
    named = [other for other in others if _is_named(other, text)]
    if name.lower() in NAMES:
        return len(named) >= min(2, len(others) or 2)
    parts = [paragraph.text for paragraph in paragraphs.split(text)] if len(named) >= _LEAST_UNDER_OTHER_NAMES else []
    return bool(parts) and sum(any(other in part for other in named) for part in parts) >= 0.7 * len(parts)


def _is_named(name: str, text: str) -> bool:
    """A command goes by `/name`, and a folder by `name/`."""
    stem = name.removesuffix(".md")
    if stem not in text:
        return False
    return re.search(rf"(?<![\w-]){re.escape(stem)}(?:\.md|/)|[/`]{re.escape(stem)}(?![\w.-])", text) is not None
