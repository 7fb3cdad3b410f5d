"""The MEMORY.md that a client makes from topic files when there is none (memory-index-generated)."""

import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.engine.world import World
from ctxsim.errors import naming
from ctxsim.text.javascript import first_units, length
from ctxsim.text.yaml import frontmatter

_MOST_FILES = 140
_LINE_LENGTH = 150
_SKIPPED_FOLDERS = ("logs", "team")


def generate(world: World, folder: str) -> str:
    topics = sorted(_topics(world, folder, folder), key=lambda topic: -topic[0])
    return "".join(_line(world, path, folder) + "\n" for _, path in topics[:_MOST_FILES])


def _topics(world: World, folder: str, top: str) -> Iterator[tuple[int, str]]:
    for name in world.fs.names(folder):
        path = paths.child(folder, name)
        entry = world.fs.lstat(path)
        if entry is None or name.startswith(".") or re.search(r"[\s()\[\]]", name):
            continue
        if entry.kind == "folder" and not (folder == top and name in _SKIPPED_FOLDERS):
            yield from _topics(world, path, top)
        elif entry.kind == "file" and name.endswith(".md") and name != "MEMORY.md":
            yield entry.time, path


def _line(world: World, path: str, folder: str) -> str:
    link = f"- [{paths.name(path).removesuffix('.md')}]({paths.relative(path, folder)})"
    with naming(path):
        description = frontmatter.parse(world.fs.text(path) or "", world.client.yaml).values.get("description")
    if not isinstance(description, str) or not description.strip():
        return link
    description = " ".join(description.split())
    room = _LINE_LENGTH - length(f"{link} — ")
    if length(description) > room:
        kept = first_units(description, max(room - 1, 0))
        description = (kept.rpartition(" ")[0] if kept.rfind(" ") > room / 2 else kept) + "…"
    return f"{link} — {description}"
