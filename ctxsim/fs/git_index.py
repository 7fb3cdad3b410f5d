"""Where git's index and the files of a checkout differ, though nobody has changed them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

LINK_MODE, SUBMODULE_MODE, FOLDER_MODE = "120000", "160000", "040000"


class StoredFile(NamedTuple):
    mode: str
    digest: str
    size: int | None = None


class GitIndex(NamedTuple):
    """All paths are absolute."""

    absent: Mapping[str, StoredFile] = MappingProxyType({})
    """The files outside a sparse checkout."""
    text_links: frozenset[str] = frozenset()
    """The links that git has checked out as files with the target for their text, as `core.symlinks=false` asks."""
    submodules: Mapping[str, str] = MappingProxyType({})
    """The commit of each."""
    untracked: frozenset[str] = frozenset()
    """The files that git neither tracks nor ignores."""
