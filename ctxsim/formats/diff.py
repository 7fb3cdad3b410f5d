"""The JSON of `diff`."""

from typing import Literal, Self

from ctxsim.analysis.diff import compare
from ctxsim.analysis.diff import moves as diff_moves
from ctxsim.formats.document import Document, Model
from ctxsim.paths.native import outer


class Version(Model):
    revision: str | None
    """Null for the working tree."""
    client: str


class Change(Model):
    path: str
    change: Literal["added", "removed", "changed"]
    when: Literal["startup", "lazy"]
    tokens_before: int
    tokens_after: int
    gained: list[str]
    """For a lazy change, the files whose read loads it now and did not before."""
    lost: list[str]
    folder: str
    """The launch folder."""

    @classmethod
    def of(cls, change: compare.FileChange, folder: str) -> Self:
        plain = {name: getattr(change, name) for name in cls.model_fields if name != "folder"}
        plain.update(path=outer(change.path), gained=[*map(outer, change.gained)], lost=[*map(outer, change.lost)])
        return cls(**plain, folder=outer(folder))


class OtherChange(Change):
    """Of what is in context and is no instruction file. `path` is the file that defines it, or empty."""

    kind: str
    """As in `show`. Only a `skill_listing` can be lazy."""
    name: str | None
    """Of a skill, agent, style or server. For a hook, its event."""
    size_known: bool
    """If false, the tokens leave out what only running something would tell."""


class Paragraph(Model):
    text: str
    """As it was, with its white space folded."""
    line: int | None
    reworded: bool


class Move(Model):
    """The paragraphs that left one file for the same others, or for none."""

    source: str
    targets: list[str]
    paragraphs: list[Paragraph]
    tokens: int
    reach_before: int
    """For how many files they were in context. Text of the start counts for all."""
    reach_after: int
    on_demand: bool
    """No read brings them now, but a skill or an agent that is called does."""
    folder: str

    @classmethod
    def of(cls, move: diff_moves.Move, folder: str) -> "Move":
        return cls(
            source=outer(move.source),
            targets=list(map(outer, move.targets)),
            paragraphs=[Paragraph(text=one.text, line=one.line, reworded=one.reworded) for one in move.paragraphs],
            tokens=move.tokens,
            reach_before=move.reach_before,
            reach_after=move.reach_after,
            on_demand=move.on_demand,
            folder=outer(folder),
        )


class Totals(Model):
    """For one launch folder, in tokens."""

    folder: str
    startup_before: int
    startup_after: int
    other_before: int
    """What the start holds besides instruction files, such as the listing of skills."""
    other_after: int
    dearest_read_before: int
    dearest_read_after: int
    growth: int
    """The most that the start grows by, alone or together with one read."""
    growth_at: str | None
    """The file whose read grows that much, or null if the start alone does."""

    @classmethod
    def of(cls, found: compare.Comparison) -> "Totals":
        plain = {name: getattr(found, name) for name in cls.model_fields}
        plain.update(folder=outer(found.folder), growth_at=found.growth_at and outer(found.growth_at))
        return cls(**plain)


class Diff(Document):
    """`client` is that of `after`."""

    before: Version
    after: Version
    growth: int
    """The largest of any launch folder, which `--max-growth` limits."""
    folders: list[Totals]
    changes: list[Change]
    """Of instruction files."""
    other_changes: list[OtherChange]
    moves: list[Move]
    notes: list[str]

    @classmethod
    def of(cls, found: compare.Diff) -> "Diff":
        return cls(
            client=found.after.client,
            counter=found.counter,
            before=Version(revision=found.before.revision, client=found.before.client),
            after=Version(revision=found.after.revision, client=found.after.client),
            growth=found.growth,
            folders=list(map(Totals.of, found.folders)),
            changes=[Change.of(change, one.folder) for one in found.folders for change in one.changes],
            other_changes=[OtherChange.of(change, one.folder) for one in found.folders for change in one.other_changes],
            moves=[Move.of(move, one.folder) for one in found.folders for move in one.moves],
            notes=list(found.notes),
        )
