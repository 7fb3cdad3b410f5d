"""Text that one context holds twice: paragraphs, footers, stubs, and tables that copy a listing."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.analysis.paragraphs import Paragraph
from ctxsim.caches import text_cache
from ctxsim.engine.items import LISTING_KINDS

SHORTEST_BYTES = 60
"""Shorter paragraphs repeat by chance. Bytes weigh Chinese and English about alike."""
WARNING_TOKENS = 200
"""Cheaper repeats are one note together."""
TABLE_WARNING_TOKENS = 500
STUB_COPIES = 5
STUB_LINES = 15
_MOST_HOLDERS = 20
"""Of one paragraph's earlier copies, those that each further copy is compared with."""
_Repeats = dict[tuple[CheckedFile, CheckedFile], list[tuple[Paragraph, Paragraph]]]


class IdenticalStubs(NamedTuple):
    copies: int
    tokens: int


class RepeatedText(NamedTuple):
    paragraphs: int
    tokens: int
    other_path: str | None
    """None if the first copy is in the same file."""
    other_line: int


class FooterCopies(NamedTuple):
    files: int
    tokens: int
    """What the context that holds the most copies would save with only one."""


class CopiedListing(NamedTuple):
    file: CheckedFile
    kind: str
    entries: int
    tokens: int


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    files = [file for file in checked.instructions.values() if paths.extension(file.path) == ".md"]
    stubs = set[CheckedFile]()
    for copies in _stubs(files):
        stubs.update(copies)
        evidence = IdenticalStubs(len(copies), copies[0].tokens)
        yield from (Mistake("identical-stubs", file.real, 1, evidence, file.tokens, cause=file.text) for file in copies)
    others = [file for file in files if file not in stubs]
    if repeats := _repeats(checked, others):
        yield from _footers(checked, others, repeats)
        yield from (_paragraphs_of(checked, *pair, repeated) for pair, repeated in repeats.items() if repeated)
    yield from _copied_listings(checked)


def _repeat(
    file: CheckedFile, first: Paragraph, other: CheckedFile, evidence: RepeatedText | FooterCopies, cause: str
) -> Mistake:
    line, subject = file.source.document.source_lines[first.row], f"{other.real}:{first.text}"
    mistake = Mistake("repeated-paragraph", file.real, line, evidence, evidence.tokens)
    mistake = mistake._replace(subject=subject, cause=cause, repeated=first.text)
    return mistake if evidence.tokens >= WARNING_TOKENS else mistake._replace(lowered="note", cause="small")


def _paragraphs_of(
    checked: CheckedLaunch, file: CheckedFile, other: CheckedFile, repeated: list[tuple[Paragraph, Paragraph]]
) -> Mistake:
    (first, original), texts = repeated[0], [paragraph.text for paragraph, _ in repeated]
    other_line = other.source.document.source_lines[original.row]
    evidence = RepeatedText(
        len(texts), sum(map(checked.count, texts)), None if other is file else other.real, other_line
    )
    return _repeat(file, first, other, evidence, f"{other.real}:{texts}")


def _footers(checked: CheckedLaunch, files: list[CheckedFile], repeats: _Repeats) -> Iterator[Mistake]:
    """Yield each further copy of a footer, and take its paragraphs out of `repeats`."""
    from ctxsim.analysis import restatements

    by_path = {file.path: file for file in files}
    for footer in restatements.shared_footers({path: file.text for path, file in by_path.items()}):
        copies: dict[CheckedFile, tuple[Paragraph, CheckedFile]] = {}
        for (file, other), repeated in repeats.items():
            rows = footer.places.get(file.path, ())
            if inside := [paragraph for paragraph, _ in repeated if paragraph.row in rows]:
                copies.setdefault(file, (inside[0], other))
                repeated[:] = [pair for pair in repeated if pair[0].row not in rows]
        if copies:
            savings = {file: _saving(checked, file, [*footer.places[file.path]]) for file in copies}
            evidence = FooterCopies(len(footer.places), _in_one_context(checked, savings))
            yield from (_repeat(file, first, other, evidence, footer.text) for file, (first, other) in copies.items())


def _saving(checked: CheckedLaunch, file: CheckedFile, rows: list[int]) -> int:
    """Return what the file would cost less without these rows of its text."""
    dropped = set(rows)
    rest = "\n".join(line for row, line in enumerate(file.text.split("\n")) if row not in dropped)
    return checked.count(file.text) - checked.count(rest.strip())


def _in_one_context(checked: CheckedLaunch, savings: Mapping[CheckedFile, int]) -> int:
    """Return the largest sum over the start and one read."""
    lazy = {file.path: tokens for file, tokens in savings.items() if not file.at_start}
    of_every_file = any(file.patterns for file in savings) and checked.only is None
    groups = (checked.whole if of_every_file else checked.sample).groups
    reads = (sum(lazy.get(path, 0) for path in group.loads) for group in groups)
    return sum(savings.values()) - sum(lazy.values()) + max((*reads, *lazy.values()), default=0)


def _copied_listings(checked: CheckedLaunch) -> Iterator[Mistake]:
    start = checked.conversation.latest.context.items
    if not any(item.kind in LISTING_KINDS for item in start):
        return
    from ctxsim.analysis import restatements

    for file in checked.wanted:
        for kind, table in restatements.listing_copies(file.text, start):
            rows = [row for entry in table.copies for row in entry.rows] if table.others else [*table.rows]
            evidence = CopiedListing(file, kind, len(table.copies), _saving(checked, file, rows))
            is_for_people = paths.name(file.path).upper().startswith("README")
            yield Mistake(
                "copied-listing",
                file.real,
                file.source.document.source_lines[table.rows.start],
                evidence,
                evidence.tokens,
                lowered=None if evidence.tokens >= TABLE_WARNING_TOKENS and not is_for_people else "note",
                subject=kind,
            )


def _stubs(files: list[CheckedFile]) -> Iterator[list[CheckedFile]]:
    by_text: dict[str, list[CheckedFile]] = {}
    for file in files:
        is_nested = not (file.at_start or file.is_rule or file.imported_by)
        if is_nested and file.path == file.real and not file.source.document.imports:
            by_text.setdefault(file.text, []).append(file)
    return (same for text, same in by_text.items() if len(same) >= STUB_COPIES and text.count("\n") < STUB_LINES)


@text_cache(4096)
def _paragraphs(text: str) -> list[Paragraph]:
    """Tables and code are left out: they repeat so that each can be read alone."""
    long = (each for each in paragraphs.split(text) if len(each.text.encode(errors="replace")) >= SHORTEST_BYTES)
    return [paragraph for paragraph in long if not paragraph.text.startswith(("|", "```", "~~~"))]


def _repeats(checked: CheckedLaunch, files: list[CheckedFile]) -> _Repeats:
    """Return, for each file and an earlier one that one context holds with it, the paragraphs that they share."""
    holders: dict[str, list[tuple[CheckedFile, Paragraph]]] = {}
    found: _Repeats = {}

    @cache
    def reads_that_load(path: str, of_every_file: bool) -> set[int]:
        lazy_file = (checked.whole if of_every_file else checked.sample).lazy_files.get(path)
        return set(map(id, lazy_file.groups)) if lazy_file else set()

    def load_together(file: CheckedFile, other: CheckedFile) -> bool:
        # Only a read of every file can tell whether a path rule ever loads together with another lazy file.
        of_every_file = bool(file.patterns or other.patterns) and checked.only is None
        return other.at_start or not reads_that_load(file.path, of_every_file).isdisjoint(
            reads_that_load(other.path, of_every_file)
        )

    for file in files:
        for paragraph in _paragraphs(file.text):
            earlier = holders.setdefault(paragraph.text, [])
            for other, original in earlier[:_MOST_HOLDERS]:
                if other is file or (other.real != file.real and load_together(file, other)):
                    found.setdefault((file, other), []).append((paragraph, original))
                    break
            earlier.append((file, paragraph))
    return found
