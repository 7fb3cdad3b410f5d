"""The JSON of `diff`. These are plain dicts, so that printing one does not wait for pydantic's import."""

from typing import Literal

from typing_extensions import TypedDict

from ctxsim.analysis.diff.compare import Comparison, DiffFacts, FileChange
from ctxsim.analysis.diff.moves import Move
from ctxsim.analysis.loss.fates import TextOutcome
from ctxsim.paths.native import outer


class DiffVersionJson(TypedDict):
    revision: str | None
    """Null for the working tree."""
    client: str


class FileChangeJson(TypedDict):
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


class OtherChangeJson(FileChangeJson):
    """A change to something in context that is not an instruction file. `path` is the file that defines it, if any."""

    kind: str
    """As in `show`. Only a `skill_listing` can be lazy."""
    name: str | None
    """The name of a skill, agent, style or server, or the event of a hook."""
    size_known: bool
    """If false, the tokens leave out text that is known only when something runs."""


class MovedParagraphJson(TypedDict):
    text: str
    """Its earlier text, with all white space as single spaces."""
    line: int | None
    reworded: bool


class MoveJson(TypedDict):
    """Paragraphs that left one file and went to the same places, or were removed."""

    source: str
    targets: list[str]
    paragraphs: list[MovedParagraphJson]
    tokens: int
    reach_before: int
    """For how many files they were in context. Text of the start counts for all."""
    reach_after: int
    on_demand: bool
    """Whether they now load only when a skill or an agent is called, or a pointer is followed."""
    folder: str
    outcome: TextOutcome
    """`copy` means that another file said it already. Text that is `deleted` or `unreachable` is lost."""
    left_in: list[str]
    """The files that still have them, but do not load and are named by no pointer."""
    other_sources: list[str]
    """The other files that they left in the same way, as a shared footer does."""


class ComparisonJson(TypedDict):
    """The totals for one launch folder, in tokens."""

    folder: str
    startup_before: int
    startup_after: int
    other_before: int
    """What the start holds besides instruction files, such as the listing of skills."""
    other_after: int
    dearest_read_before: int
    """What the most expensive read adds."""
    dearest_read_after: int
    growth: int
    """The most that the start grows by, alone or together with one read."""
    growth_at: str | None
    """The file whose read grows that much, or null if the start alone does."""


class DiffJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that was simulated for `after`."""
    model: str
    """The id of the model that was simulated."""
    counter: str
    """What counted the tokens."""
    before: DiffVersionJson
    after: DiffVersionJson
    growth: int
    """The largest growth of any launch folder. `--max-growth` limits it."""
    lost_paragraphs: int
    """How many paragraphs, or parts of one, can no longer reach the model. `--fail-on-loss` fails if any."""
    folders: list[ComparisonJson]
    changes: list[FileChangeJson]
    """The changes to instruction files."""
    other_changes: list[OtherChangeJson]
    moves: list[MoveJson]
    notes: list[str]


def diff_json(facts: DiffFacts) -> DiffJson:
    folders = [(outer(comparison.folder), comparison) for comparison in facts.folders]
    return DiffJson(
        schema=1,
        client=facts.after.client,
        model=facts.after.model,
        counter=facts.counter,
        before=DiffVersionJson(revision=facts.before.revision, client=facts.before.client),
        after=DiffVersionJson(revision=facts.after.revision, client=facts.after.client),
        growth=facts.growth,
        lost_paragraphs=sum(len(move.paragraphs) for move in facts.lost),
        folders=list(map(_totals, facts.folders)),
        changes=[_change(change, folder) for folder, comparison in folders for change in comparison.changes],
        other_changes=[
            {**_change(change, folder), "kind": change.kind, "name": change.name, "size_known": change.size_known}
            for folder, comparison in folders
            for change in comparison.other_changes
        ],
        moves=[_move(move, folder) for folder, comparison in folders for move in comparison.moves],
        notes=list(facts.notes),
    )


def _totals(comparison: Comparison) -> ComparisonJson:
    return ComparisonJson(
        folder=outer(comparison.folder),
        startup_before=comparison.startup_before,
        startup_after=comparison.startup_after,
        other_before=comparison.other_before,
        other_after=comparison.other_after,
        dearest_read_before=comparison.dearest_read_before,
        dearest_read_after=comparison.dearest_read_after,
        growth=comparison.growth,
        growth_at=comparison.growth_at and outer(comparison.growth_at),
    )


def _change(change: FileChange, folder: str) -> FileChangeJson:
    return FileChangeJson(
        path=outer(change.path),
        change=change.change,
        when=change.when,
        tokens_before=change.tokens_before,
        tokens_after=change.tokens_after,
        gained=list(map(outer, change.gained)),
        lost=list(map(outer, change.lost)),
        folder=folder,
    )


def _move(move: Move, folder: str) -> MoveJson:
    return MoveJson(
        source=outer(move.source),
        targets=list(map(outer, move.targets)),
        paragraphs=[
            MovedParagraphJson(text=paragraph.text, line=paragraph.line, reworded=paragraph.reworded)
            for paragraph in move.paragraphs
        ],
        tokens=move.tokens,
        reach_before=move.reach_before,
        reach_after=move.reach_after,
        on_demand=move.on_demand,
        folder=folder,
        outcome=move.outcome,
        left_in=list(map(outer, move.left_in)),
        other_sources=list(map(outer, move.other_sources)),
    )
