"""Rows of a table of skills or of an index of files. Such a row is a copy if the thing itself says as much."""

import re
from collections.abc import Iterator, Mapping

from ctxsim import paths
from ctxsim.analysis.loss import pointers
from ctxsim.analysis.loss.reachable import HeldText, Reachable
from ctxsim.analysis.loss.rewordings import stems
from ctxsim.analysis.loss.sentences import Passage, key_of

COVERED = 0.6
"""The share of a row's words that the thing which it describes must have."""
_SUBJECT = re.compile(r"[*_`\[@ ]*([^\s|*`\],]+)[*_`]*(?:\]\([^)]*\))?[*_`]*(?:(?<=:)| *(?:$|[-–—:(<\[→,]))")
"""A name that stands alone, or before its label. One that starts a sentence is no subject of an entry."""
_LINK = re.compile(r"[*_ ]*\[[^]]*\]\(<?([^)#>]+)")
_ORDERS = frozenset(("always", "never", "must", "forbidden", "don", "cannot"))
"""A row with one of these is more than a label, so the thing must have all its words."""


def described(passage: Passage, source: str, after: Reachable, holders: Mapping[str, HeldText]) -> HeldText | None:
    """Return the skill, agent or file that the row names at the start of a cell, if that has the row's words."""
    if not passage.is_entry:
        return None
    cells = passage.text.split("|") if passage.text.startswith("|") else [passage.text]
    names = [found[1].rstrip(":.") for found in map(_SUBJECT.match, cells) if found]
    names += (found[1] for found in map(_LINK.match, cells) if found)
    for name in names:
        for holder in filter(None, map(holders.get, _files(name, source, after))):
            own = stems(key_of(passage.text)) - stems(key_of(f"{name} {holder.path}"))
            needed = 1 if _ORDERS.intersection(key_of(passage.text).split()) else COVERED
            if len(own & stems(key_of(holder.text))) >= needed * len(own):
                return holder
    return None


def _files(name: str, source: str, after: Reachable) -> Iterator[str]:
    yield from (after.callable[key].path for key in (name, f"/{name}") if key in after.callable)
    if "\0" not in name:
        for place in pointers.places(after.world, name, source):
            yield from (place, *(paths.child(place, inner) for inner in ("CLAUDE.md", "AGENTS.md", "SKILL.md")))
