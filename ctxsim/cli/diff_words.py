"""What the terminal and the Markdown view of `diff` both say."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ctxsim.analysis.diff.compare import Comparison, Diff, FileChange, Version
from ctxsim.analysis.diff.moves import Move, Paragraph
from ctxsim.cli.figures import where
from ctxsim.report.labels import KINDS
from ctxsim.report.wording import counted

NOTHING = "Nothing changes at the start, or at the first read of any file."
EXCERPT = 100
TARGETS = 3


@dataclass(frozen=True)
class Words:
    diff: Diff
    quote: Callable[[str], str]
    """Is applied to all text that comes from the repository."""

    def name(self, path: str) -> str:
        return self.quote(self.diff._names(path))

    def title(self) -> str:
        before, after = self.diff.before, self.diff.after
        if before.revision == after.revision and before.client != after.client:
            return f"Claude Code {before.client} → {after.client}"
        return f"{self._version(before)} → {self._version(after)}"

    def method(self) -> str:
        same = self.diff.before.client == self.diff.after.client
        return f"Claude Code {self.diff.after.client}; " * same + f"tokens by {self.diff.counter}"

    def launched(self, found: Comparison) -> str | None:
        """None where there is no other folder to mistake it for."""
        if found.folder != self.diff.root:
            return f"Launched in {self.name(found.folder)}"
        return "Launched at the top" if len(self.diff.folders) > 1 else None

    def totals(self, found: Comparison) -> Iterator[tuple[str, int, int]]:
        yield "at the start", found.startup_before, found.startup_after
        if found.other_before != found.other_after:
            yield "of that, outside instruction files", found.other_before, found.other_after
        yield "added by the dearest read", found.dearest_read_before, found.dearest_read_after

    def subject(self, change: FileChange) -> str:
        if change.kind == "instructions":
            return self.name(change.path)
        return f"{KINDS[change.kind].noun} {self.quote(change.name or '')}"

    def figures(self, change: FileChange) -> tuple[str, str, str]:
        before, after = change.tokens_before, change.tokens_after
        was, now = (f"{tokens:,}" if change.size_known else "?" for tokens in (before, after))
        difference = signed(after - before) if change.size_known else "?"
        return was * (change.change != "added"), now * (change.change != "removed"), difference

    def remarks(self, change: FileChange) -> Iterator[str]:
        if change.kind != "instructions" and change.path:
            yield f"from {self.name(change.path)}"
        for verb, files in (("gains", change.gained), ("loses", change.lost)):
            if files and not change.same_reach:
                yield f"{verb} {counted(len(files), 'file')}: {self.quote(where(files, self.diff._names))}"
        if change.when == "lazy" and change.change == "added" and not change.gained:
            yield "reaches no file"

    def move(self, move: Move) -> str:
        count, source = counted(len(move.paragraphs), "paragraph"), self.name(move.source)
        others = [path for path in move.targets if path != move.source]
        if not move.targets:
            return f"{count} removed from {source}, or rewritten"
        if not others:
            return f"{count} still in {source}"
        more = f" and {len(others) - TARGETS:,} more" if len(others) > TARGETS else ""
        reworded = sum(paragraph.reworded for paragraph in move.paragraphs)
        remark = " (reworded)" if reworded == len(move.paragraphs) else f" ({reworded:,} reworded)" * bool(reworded)
        return f"{count}{remark} from {source} to {', '.join(map(self.name, others[:TARGETS]))}{more}"

    def fate(self, move: Move) -> str:
        now = f"now {move.reach_after:,}" if move.reach_after else "now reaches none"
        now = "now waits to be called" if move.on_demand else now
        return f"reached {counted(move.reach_before, 'file')}, {now}"

    def paragraph(self, paragraph: Paragraph) -> str:
        text = paragraph.text if len(paragraph.text) <= EXCERPT else f"{paragraph.text[: EXCERPT - 1]}…"
        return f"line {paragraph.line}: " * (paragraph.line is not None) + self.quote(text)

    def loss(self, found: Comparison) -> str:
        lost = sum(len(move.paragraphs) for move in found.moves if move.is_lost)
        if lost:
            return f"{counted(lost, 'paragraph')} no longer {'reaches' if lost == 1 else 'reach'} any file."
        return "No paragraph is lost."

    def growth(self, limit: int | None) -> str:
        found = max(self.diff.folders, key=lambda one: one.growth, default=None)
        allowed = (
            "" if limit is None else f", {'over' if self.diff.growth > limit else 'within'} the limit of {limit:,}"
        )
        if any(not change.size_known for one in self.diff.folders for change in one.other_changes):
            allowed += "; what is of unknown size is not counted"
        if found is None or found.growth <= 0:
            return f"Context does not grow (at the start, or with any one read){allowed}."
        when = f"with a read of {self.name(found.growth_at)}" if found.growth_at else "at the start"
        launched = f", launched in {self.name(found.folder)}" if found.folder != self.diff.root else ""
        return f"Context grows by up to {counted(found.growth, 'token')} ({when}{launched}){allowed}."

    def _version(self, version: Version) -> str:
        name = "working tree" if version.revision is None else self.quote(version.revision)
        return name if self.diff.before.client == self.diff.after.client else f"{name} on {version.client}"


def signed(number: int) -> str:
    return f"{number:+,}" if number else "0"
