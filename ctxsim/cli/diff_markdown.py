"""`diff` as a pull-request comment. Text from the repository stands only in code spans, where it mentions nobody."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ctxsim.analysis.diff.compare import Comparison, Diff
from ctxsim.cli.diff_words import NOTHING, Words, signed
from ctxsim.cli.output import safe

MARKER = "<!-- ctxsim diff -->"
"""The first line, by which a workflow can find its earlier comment."""
MAX_CHARACTERS = 60_000
"""GitHub refuses a comment of more than 65,536."""
ROWS = 40
_CUT = "\nThe rest is too long for a comment; `ctxsim diff --all` shows it."


def comment(found: Diff, limit: int | None) -> str:
    kept, room = list[str](), MAX_CHARACTERS
    for line in _lines(found, limit):
        room -= len(line) + 1
        if room < 0:
            return "\n".join([*kept, _CUT])
        kept.append(line)
    return "\n".join(kept)


def code(text: str) -> str:
    text = safe(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if text != text.strip("` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _lines(found: Diff, limit: int | None) -> Iterator[str]:
    words = Words(found, code)
    yield from (MARKER, f"### Context: {words.title()}", "")
    if all(folder.is_empty for folder in found.folders):
        yield NOTHING
    else:
        yield f"**{words.growth(limit)}**" if limit is not None and found.growth > limit else words.growth(limit)
        for folder in found.folders:
            if launched := words.launched(folder):
                yield from ("", f"#### {launched}")
            yield from ("", NOTHING) if folder.is_empty else _folder(folder, words)
    for note in found.notes:
        yield from ("", code(note))
    yield from ("", f"<sub>ctxsim; {words.method()}</sub>")


def _folder(found: Comparison, words: Words) -> Iterator[str]:
    totals = [
        (label, f"{before:,}", f"{after:,}", signed(after - before)) for label, before, after in words.totals(found)
    ]
    yield from _table(("tokens", "before:", "after:", "change:"), totals)
    changes = [
        (
            words.subject(change),
            f"{change.change}, {'at the start' if change.when == 'startup' else 'on a read'}",
            *words.figures(change),
            "; ".join(words.remarks(change)),
        )
        for change in sorted((*found.changes, *found.other_changes), key=lambda change: change.when == "lazy")
    ]
    yield from _table(("file", "what", "before:", "after:", "change:", "reach"), changes)
    moves = [(words.move(move), f"{move.tokens:,}", words.fate(move)) for move in found.moves]
    yield from _table(("paragraphs", "tokens:", "reach"), moves)
    if moves:
        yield from ("", words.loss(found))
    lost = [(move, one) for move in found.moves if move.is_lost for one in move.paragraphs]
    if lost:
        yield from ("", "<details><summary>Which ones</summary>", "")
        yield from (f"- {words.name(move.source)} {words.paragraph(one)}" for move, one in lost[:ROWS])
        yield from [f"- and {len(lost) - ROWS:,} more"] * (len(lost) > ROWS)
        yield from ("", "</details>")


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A column whose name ends in a colon is aligned to the right."""
    if not rows:
        return
    yield from ("", _row(name.removesuffix(":") for name in columns))
    yield _row("--:" if name.endswith(":") else "---" for name in columns)
    yield from map(_row, rows[:ROWS])
    if len(rows) > ROWS:
        yield _row([f"and {len(rows) - ROWS:,} more"])


def _row(cells: Iterable[str]) -> str:
    # A table is split at its pipes before code spans are looked for.
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
