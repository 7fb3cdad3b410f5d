"""Keep imports and links pointing at the same things when their text moves to another file."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from ctxsim import paths
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.moving.sections import Headline, Layout
from ctxsim.text.markdown.imports import Import

_TARGET = r"(?:[^\s()<>\\]|\\.|\([^\s()]*+\))++"
_LINK = re.compile(
    r"``.+?``|`[^`]++`"
    rf"|\]\(\s*+(?:<([^<>]*+)>|({_TARGET}))"
    r"""|\s(?:href|src)=(?:"([^"]*+)"|'([^']*+)')"""
)
"""A code span is matched only to pass over it."""
_DEFINITION = re.compile(r" {0,3}\[[^\]^][^\]]*+\]:\s*+(?:<([^<>]*+)>|(\S++))")
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/~${]")


class Respelling(NamedTuple):
    line: int
    column: int
    old: str
    new: str


def of_imports(
    before: Original, imports: Iterable[Import], source: str, folder: str, *, as_mentions: bool
) -> Iterator[Respelling]:
    """Spell each import of the file `source` from `folder`. In a skill, an `@path` is a mention."""
    for token in imports:
        target, old = paths.join(paths.parent(source), token.path), token.path.replace(" ", "\\ ")
        is_meant = token.path.startswith(("./", "../")) or paths.extension(target) in paths.DOCUMENTS
        is_relative = not re.match("[/~]|[A-Za-z]:/", token.path)
        if token.refusal or not token.token.startswith(old) or not (is_meant or before.fs.is_file(target)):
            continue
        new = paths.relative(target, folder) if is_relative and folder != paths.parent(source) else token.path
        if as_mentions and " " in new:
            yield Respelling(token.line, token.column + 1, token.token.partition("#")[0], f'"{new}"')
        elif new != token.path:
            new = new if re.match(r"[A-Za-z0-9.]", new) else f"./{new}"
            yield Respelling(token.line, token.column + 1, old, new.replace(" ", "\\ "))


def of_links(
    before: Original, rows: list[str], layout: Layout, section: range, source: str, target: str, *, holder: str
) -> Iterator[Respelling]:
    """Spell each link of the file `source` for the file `holder`, once the lines of `section` are in `target`."""
    homes = {anchor: target if headline.line in section else source for anchor, headline in _anchors(layout)}
    for number, row in enumerate(rows, 1):
        definition = _DEFINITION.match(row)
        for found in () if number in layout.verbatim else [definition] if definition else _LINK.finditer(row):
            if group := found.lastindex:
                yield Respelling(
                    number, found.start(group), found[group], _link(before, found[group], source, holder, homes)
                )


def _link(before: Original, link: str, source: str, holder: str, homes: dict[str, str]) -> str:
    """Return a link of the file `source` as the file `holder` must write it."""
    written = re.split(r"[#?]", link)[0]
    rest, folder = link[len(written) :], paths.parent(source)
    if not link or _ELSEWHERE.match(link) or "\0" in (name := unquote(re.sub(r"\\(\W)", r"\1", written))):
        return link
    place = was = paths.join(folder, name) if name else source
    if was == source and rest.startswith("#"):
        place = homes.get(unquote(rest[1:]).lower(), source)
    if name and not before.fs.stat(was) and before.fs.stat(paths.join(before.root, name)):
        return link  # It counts from the top of the repository, wherever it stands.
    if place == was and (holder == source or (name and folder == paths.parent(holder))):
        return link
    if place == holder and rest.startswith("#"):
        return rest
    new = paths.relative(place, paths.parent(holder)) or "."
    return re.sub(r"""[\s()<>#?%"']""", lambda found: quote(found[0]), new) + "/" * written.endswith("/") + rest


def _anchors(layout: Layout) -> Iterator[tuple[str, Headline]]:
    """Yield each heading under the name that GitHub gives it in a link."""
    seen = Counter[str]()
    for headline in layout.headlines:
        name = re.sub(r"[^\w -]", "", re.sub(r"\]\([^)]*\)", "", headline.title).lower()).replace(" ", "-")
        yield (f"{name}-{seen[name]}" if seen[name] else name), headline
        seen[name] += 1


def respelled(rows: list[str], changes: Iterable[Respelling]) -> list[str]:
    result = list(rows)
    for line, column, old, new in sorted(set(changes), reverse=True):
        if result[line - 1].startswith(old, column):
            result[line - 1] = result[line - 1][:column] + new + result[line - 1][column + len(old) :]
    return result


def definitions_for(rows: list[str], layout: Layout, users: Iterable[int], held: Collection[int]) -> list[int]:
    """Return the lines of the link definitions that the lines `users` need, and that are not among `held`."""
    text = " ".join(" ".join(rows[number - 1] for number in users if number not in layout.verbatim).upper().split())
    needed = (lines for label, lines in layout.definitions.items() if f"[{label}]" in text and lines[0] not in held)
    return [number for lines in needed for number in lines]
