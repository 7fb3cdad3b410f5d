"""Text that is paid for twice."""

from collections.abc import Iterator
from functools import lru_cache

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.paragraphs import Paragraph
from ctxsim.report.wording import counted

SHORTEST_BYTES = 60
"""Shorter paragraphs repeat by chance. Bytes weigh Chinese and English about alike."""
WARNING_TOKENS = 25
STUB_COPIES = 5
STUB_LINES = 15
_MOST_HOLDERS = 20
"""Of one paragraph's earlier copies, those that each further one is set against."""


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    files = [file for file in checked.instructions.values() if paths.extension(file.path) == ".md"]
    stubs = set[CheckedFile]()
    for copies in _stubs(files):
        stubs.update(copies)
        problem = f"{len(copies):,} nested files hold the same few lines, and each loads on any read below it "
        problem += f"({counted(copies[0].tokens, 'token')})."
        remedy = "Delete them if a tool made them, or say it once further up."
        for file in copies:
            yield Finding("identical-stubs", file.real, 1, problem, remedy, tokens=file.tokens, cause=file.text)
    for (file, other), repeated in _repeats(checked, [file for file in files if file not in stubs]).items():
        (first, original), tokens = repeated[0], sum(checked.count(paragraph.text) for paragraph, _ in repeated)
        what = "This paragraph is" if len(repeated) == 1 else f"This paragraph and {len(repeated) - 1:,} more are"
        line = other.source.document.source_lines[original.row]
        where = f"on line {line}" if other is file else f"in {checked.names(other.real)}:{line}"
        yield Finding(
            "repeated-paragraph",
            file.real,
            file.source.document.source_lines[first.row],
            f"{what} also {where}, so one context pays twice for {counted(tokens, 'token')}.",
            "Keep one copy.",
            tokens=tokens,
            lowered=None if tokens >= WARNING_TOKENS else "note",
            subject=f"{other.real}:{first.text}",
            cause=f"{other.real}:{[paragraph.text for paragraph, _ in repeated]}",
        )


def _stubs(files: list[CheckedFile]) -> Iterator[list[CheckedFile]]:
    by_text: dict[str, list[CheckedFile]] = {}
    for file in files:
        is_nested = not (file.at_start or file.is_rule or file.imported_by)
        if is_nested and file.path == file.real and not file.source.document.imports:
            by_text.setdefault(file.text, []).append(file)
    return (same for text, same in by_text.items() if len(same) >= STUB_COPIES and text.count("\n") < STUB_LINES)


@lru_cache(maxsize=4096)
def _paragraphs(text: str) -> list[Paragraph]:
    """Tables and code are left out: they repeat so that each can be read alone."""
    long = (one for one in paragraphs.split(text) if len(one.text.encode(errors="replace")) >= SHORTEST_BYTES)
    return [one for one in long if not one.text.startswith(("|", "```", "~~~"))]


def _repeats(
    checked: CheckedLaunch, files: list[CheckedFile]
) -> dict[tuple[CheckedFile, CheckedFile], list[tuple[Paragraph, Paragraph]]]:
    holders: dict[str, list[tuple[CheckedFile, Paragraph]]] = {}
    found: dict[tuple[CheckedFile, CheckedFile], list[tuple[Paragraph, Paragraph]]] = {}
    for file in files:
        for paragraph in _paragraphs(file.text):
            earlier = holders.setdefault(paragraph.text, [])
            for other, original in earlier[:_MOST_HOLDERS]:
                if other is file or (other.real != file.real and _load_together(checked, file, other)):
                    found.setdefault((file, other), []).append((paragraph, original))
                    break
            earlier.append((file, paragraph))
    return found


def _load_together(checked: CheckedLaunch, file: CheckedFile, other: CheckedFile) -> bool:
    """At the start, or on one read. Whether two path rules ever meet takes a read of every file to say."""
    if other.at_start:
        return True
    reads = checked.whole if (file.patterns or other.patterns) and checked.only is None else checked.sample
    one, two = (reads.lazy_files.get(path) for path in (file.path, other.path))
    return bool(one and two and not set(map(id, one.groups)).isdisjoint(map(id, two.groups)))
