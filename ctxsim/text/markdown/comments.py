"""HTML comments: which blocks are comments, and what is left of them."""

from collections.abc import Iterator

from ctxsim.text.markdown.source import Span

OPENER = "<!--"
CLOSER = "-->"


def is_comment_block(html: str) -> bool:
    return html.lstrip().startswith(OPENER) and CLOSER in html


def find(text: str, within: Span) -> Iterator[Span]:
    """Yield each closed comment. They do not nest, and `<!-->` closes nothing (comment-unclosed)."""
    position, end = within
    while (start := text.find(OPENER, position, end)) >= 0:
        closer = text.find(CLOSER, start + len(OPENER), end)
        if closer < 0:
            return
        position = closer + len(CLOSER)
        yield start, position


def around(holes: list[Span], within: Span) -> list[Span]:
    """Return what is left of `within` without the `holes`, which are in order and do not overlap."""
    edges = [within[0], *(edge for hole in holes for edge in hole), within[1]]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
