"""From the text of an instruction file to what Claude Code loads of it, and what it imports."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from ctxsim.caches import text_cache
from ctxsim.text.dialects import TextDialect
from ctxsim.text.javascript import WHITE_SPACE, trim
from ctxsim.text.markdown import comments
from ctxsim.text.markdown.imports import Import, may_hold_token
from ctxsim.text.markdown.source import RawText, Span, fold_line_ends
from ctxsim.text.yaml import frontmatter

if TYPE_CHECKING:
    from ctxsim.text.markdown.block_rules import Block

RemovalKind = Literal["frontmatter", "comment", "definition"]


class Removal(NamedTuple):
    """Lines of the raw file, from 1, that lose text on the way into context."""

    kind: RemovalKind
    first_line: int
    last_line: int


class Document(NamedTuple):
    text: str
    """As loaded, trimmed."""
    altered: bool
    """Whether the loaded text differs from the raw text by more than trimming."""
    imports: tuple[Import, ...]
    """In scan order, refused tokens included."""
    removals: tuple[Removal, ...]
    source_lines: Sequence[int]
    """For each LF-separated line of `text`, its line in the raw file."""
    lead: str = ""
    """What was trimmed from the start, from a byte order mark on. A lazy file keeps it (bytes-bom-lazy)."""


@text_cache(4096)
def prepare(raw: str, dialect: TextDialect) -> Document:
    """Strip frontmatter and block comments from a decoded file, and find its imports.

    Past the bounds of `limits` it raises a CtxsimError, whose message is a clause to follow the file's name.
    """
    body = frontmatter.split(raw)[1]
    body_start = len(raw) - len(body)
    source = RawText(raw, body_start)
    holes: list[tuple[RemovalKind, Span]] = [("frontmatter", (0, body_start))] if body_start else []
    found: tuple[Import, ...] = ()
    folds = False

    has_opener = comments.OPENER in body
    if has_opener or may_hold_token(body):
        from ctxsim.text.markdown import import_search
        from ctxsim.text.markdown.outline import Outline

        outline = Outline(fold_line_ends(body), quote_takes_any_lazy_line=dialect.quote_takes_any_lazy_line)
        found = import_search.find(outline, source, trims_punctuation=dialect.trims_import_punctuation)
        if has_opener:
            top_level = [block for block in outline.blocks if not block.nested]
            holes += (hole for block in top_level for hole in _holes(block, source, dialect))
            folds = dialect.any_comment_folds_line_ends or any(map(_is_comment, top_level))

    kept = comments.around([span for _, span in holes], (0, len(raw)))
    pieces = [(start, raw[start:end]) for start, end in kept]
    loaded = "".join(fold_line_ends(piece) if folds else piece for _, piece in pieces)
    text = trim(loaded)
    margin = loaded[: len(loaded) - len(loaded.lstrip(WHITE_SPACE))]
    skipped = margin.count("\n")
    lines = _source_lines(source, kept, folds)[skipped : skipped + text.count("\n") + 1] if text else (1,)
    removals = tuple(_removal(kind, span, source) for kind, span in holes)
    return Document(text, loaded != raw, found, removals, lines, "".join(margin.partition("\ufeff")[1:]))


def _is_comment(block: "Block") -> bool:
    return block.kind == "html" and comments.is_comment_block(block.text)


def _holes(block: "Block", source: RawText, dialect: TextDialect) -> Iterator[tuple[RemovalKind, Span]]:
    """Yield what a top-level block loses. A block that goes whole takes the line ends after it along."""
    raw = source.raw
    start, end = span = source.span(block.rows)
    following = re.compile(r"[\r\n]*").match(raw, end)
    whole = (start, following.end() if following else end)
    if block.kind == "definition" and dialect.drops_link_definitions:
        yield "definition", whole
    elif _is_comment(block):
        closed = list(comments.find(raw, span))
        has_rest = any(trim(raw[first:last]) for first, last in comments.around(closed, span))
        for hole in closed if has_rest else [whole]:
            yield "comment", hole


def _removal(kind: RemovalKind, span: Span, source: RawText) -> Removal:
    start, end = span
    last = start + len(source.raw[start:end].rstrip(WHITE_SPACE)) - 1
    return Removal(kind, source.line(start), source.line(last))


def _source_lines(source: RawText, kept: list[Span], folds: bool) -> Sequence[int]:
    """Return the raw line on which each line of the kept text starts."""
    if len(kept) == 1 and not folds:
        return range(source.raw.count("\n", 0, kept[0][0]) + 1, source.raw.count("\n") + 2)
    line_end = re.compile(r"\r\n?|\n" if folds else r"\n")
    starts: list[int] = []
    at_line_start = True
    for start, end in kept:
        offsets = [start] if at_line_start else []
        offsets += (found.end() for found in line_end.finditer(source.raw, start, end))
        at_line_start = offsets[-1:] == [end]
        starts += offsets[:-1] if at_line_start else offsets
    return tuple(map(source.line, starts))
