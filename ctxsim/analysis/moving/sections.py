"""The headings of a file, and the tokens under each."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ctxsim import paths
from ctxsim.caches import text_cache
from ctxsim.engine.instructions import sources
from ctxsim.engine.items import Item
from ctxsim.engine.world import World
from ctxsim.text.yaml import frontmatter

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKDOWN = ("", ".md", ".markdown", ".mdc", ".mdx")


@dataclass(frozen=True)
class Section:
    """A heading and all below it, up to the next heading of the same level or a higher one."""

    path: str
    line: int
    last_line: int
    level: int
    """From 1 to 6. It is 0 for the text above a file's first heading."""
    heading: str
    tokens: int
    """Of what the model gets of it, with its subsections."""
    imported_tokens: int
    """Of the files that its imports load."""


class Headline(NamedTuple):
    line: int
    last_line: int
    """Of its section."""
    level: int
    title: str


class Layout(NamedTuple):
    """A file as people and Markdown viewers read it. Lines count from 1, and end at LF."""

    headlines: tuple[Headline, ...]
    verbatim: frozenset[int]
    """The lines of code blocks and of the frontmatter."""
    definitions: dict[str, range]
    """The lines of each link definition, by its label in upper case."""


@text_cache(64)
def layout(raw: str) -> Layout:
    body = frontmatter.split(raw)[1]
    head = raw[: len(raw) - len(body)]
    skipped, found = head.count("\n"), dict[str, dict[str, dict[str, list[int]]]]()
    # A lone CR would end a line for the parser, and not for an editor's line numbers here.
    text = "\n" * skipped + body.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", " ")
    tokens, verbatim = _parser().parse(text, found), set(range(1, skipped + 1))
    starts = []
    for token, following in zip(tokens, (*tokens[1:], None), strict=False):
        if token.type == "heading_open" and token.level == 0 and token.map and following:
            starts.append((token.map[0] + 1, int(token.tag[1]), " ".join(following.content.split())))
        elif token.type in ("fence", "code_block") and token.map:
            verbatim.update(range(token.map[0] + 1, token.map[1] + 1))
    ends, headlines = [raw.count("\n") + (not raw.endswith("\n"))] * 7, []
    for line, level, title in reversed(starts):
        headlines.append(Headline(line, ends[level], level, title))
        ends[level:] = [line - 1] * (7 - level)
    places = ((label, about["map"]) for label, about in found.get("references", {}).items())
    definitions = {label: range(first + 1, last + 1) for label, (first, last) in places}
    return Layout(tuple(reversed(headlines)), frozenset(verbatim), definitions)


def in_context(world: World, items: Sequence[Item]) -> list[Section]:
    """Return the sections of these instruction files, in order."""
    imported: dict[str, list[tuple[int, int]]] = {}
    for item in items:
        for place in item.imported_by:
            imported.setdefault(place.path, []).append((place.line or 0, item.tokens))
    files = {item.path or "": item for item in items}
    return [each for path, item in files.items() for each in _of_item(world, item, imported.get(path, []))]


def _of_item(world: World, item: Item, imported: Sequence[tuple[int, int]]) -> Iterator[Section]:
    path = item.path or ""
    source = sources.read(world, path) if paths.is_absolute(path) else None
    if isinstance(source, sources.InstructionFile) and not item.cut and source.document.text in (item.text or ""):
        yield from of_file(world, source, imported)
    else:  # The model has another text than the file: it is cut, comes from a setting, or has changed since.
        yield Section(path, 1, item.lines, 0, "", item.tokens, sum(tokens for _, tokens in imported))


def of_file(world: World, source: sources.InstructionFile, imported: Sequence[tuple[int, int]]) -> Iterator[Section]:
    """`imported` has a line and the tokens for each file that this one's imports load."""
    rows, lines = source.document.text.split("\n"), source.document.source_lines
    headlines = layout(source.raw).headlines if paths.extension(source.path) in _MARKDOWN else ()
    top = Headline(1, headlines[0].line - 1 if headlines else lines[-1], 0, "")
    for line, last_line, level, title in (top, *headlines):
        text = "\n".join(rows[bisect_left(lines, line) : bisect_left(lines, last_line + 1)]).strip()
        if text:
            below = sum(tokens for at, tokens in imported if line <= at <= last_line)
            yield Section(source.path, line, last_line, level, title, world.count(text), below)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "text_join"])
