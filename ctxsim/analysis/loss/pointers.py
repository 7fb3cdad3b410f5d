"""Pointers: the paths and links in a text, which the model can follow with a read."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ctxsim import paths
from ctxsim.caches import text_cache
from ctxsim.engine.world import World

_WORD = re.compile(r"(?:[^\s`'\"<>()\[\]{}|*,;=#?!“”‘’（）「」、。，：；]|(?<=\\) )+")
_ENCLOSED = re.compile(r"`([^`\n]+)`|\]\(<?([^)>\n]+)|\"([^\"\n]+)\"")
_UNSPACED = r"^[\u3040-\u9fff]+|[\u3040-\u9fff]+$"  # Slow to compile, so `re` does that at its first use.
"""Chinese and Japanese put no space around a path."""
_AFTER_NAME = re.compile(r"(?::[0-9-]+)*[.:_]*$")
_LONGEST = 1_024


@text_cache(8_192)
def names(text: str) -> tuple[str, ...]:
    """Return all in `text` that may be the path of a file. An import counts, since a reader can follow it too."""
    words = [
        word for chunk in set(re.split(r"(?<!\\)\s", text) if "\\ " in text else text.split()) for word in _words(chunk)
    ]
    # Only what is enclosed can hold a space or a bracket.
    words += (span.partition("#")[0] for groups in _ENCLOSED.findall(text) for span in groups if "." in span)
    cleaned = (
        _AFTER_NAME.sub("", word).removeprefix("@").replace("\\ ", " ") for word in set(words) if len(word) < _LONGEST
    )
    found = {name for name in cleaned if name and "://" not in name}
    return tuple(sorted(name for name in found | {unquote(name) for name in found if "%" in name} if "\0" not in name))


@text_cache(8_192)
def document_names(text: str) -> tuple[str, ...]:
    """Return those `names` that are of prose. Only the lines that can hold one are searched."""
    lines = (line for line in text.split("\n") if "." in line and any(map(line.lower().__contains__, paths.DOCUMENTS)))
    return tuple(name for name in names("\n".join(lines)) if paths.extension(name) in paths.DOCUMENTS)


def places(world: World, name: str, holder: str) -> Iterator[str]:
    """Yield where the model would look for `name`, which it read in the file `holder`."""
    setup = world.setup
    if name.startswith(("/", "~/")):
        yield setup.locate(name)
    folders = [setup.cwd, setup.root]
    if paths.is_absolute(holder):
        folders[:0] = (paths.parent(holder), paths.parent(world.fs.destination(holder)))
        if "/.claude/" in holder:
            folders.append(holder.rpartition("/.claude/")[0] or paths.ROOT)
    # A link may start at the top of the repository, and a path at a variable such as $CLAUDE_PROJECT_DIR.
    relative = name.partition("/")[2] if name.startswith(("/", "$")) else name
    yield from (paths.join(folder, relative) for folder in dict.fromkeys(folders))


def _words(chunk: str) -> list[str]:
    words = _WORD.findall(chunk) if "." in chunk or "/" in chunk or chunk.startswith(("@", "`")) else []
    return words if chunk.isascii() else [*words, *(re.sub(_UNSPACED, "", word) for word in words)]
