"""Workloads: many conversations, which show what a layout of the instruction files costs in real work."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, fields
from functools import partial
from typing import TYPE_CHECKING, Self

from ctxsim import paths
from ctxsim.analysis import workloads
from ctxsim.analysis.map.survey import Progress
from ctxsim.api.drawing import Drawn, Record
from ctxsim.api.launch.options import StrPath
from ctxsim.api.project import Project
from ctxsim.api.session import parsed
from ctxsim.engine.events import Event, Read
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.git import commits
from ctxsim.report.labels import tokenizer_notes
from ctxsim.report.progress import bar
from ctxsim.report.wording import counted

if TYPE_CHECKING:
    from ctxsim.report.html.view import View

Events = Iterable[Event | str]


@dataclass(frozen=True, repr=False)
class Footprint(workloads.SetupFigures, Drawn):
    """What the set-up of one layout costs a conversation, at the step where it holds the most."""

    _conversations: tuple[workloads.Played, ...] = field(kw_only=True)
    _about: str = field(kw_only=True)

    def records(self) -> list[Record]:
        """Return one row for each conversation."""
        return [asdict(played) for played in self._conversations]

    def __repr__(self) -> str:
        return f"<Footprint: median {self.median:,}, 95th percentile {self.p95:,}, worst {self.worst:,} tokens>"

    def _view(self) -> "View":
        from ctxsim.report.html import workload

        return workload.view(self, self._conversations, self._about)


class Footprints(Mapping[str, Footprint], Drawn):
    """The cost of each layout, by its name."""

    def __init__(self, costs: Mapping[str, Footprint]) -> None:
        self._costs = costs

    def records(self) -> list[Record]:
        """Return one row for each layout."""
        keys = [figure.name for figure in fields(workloads.SetupFigures)]
        return [{"layout": name} | {key: getattr(cost, key) for key in keys} for name, cost in self.items()]

    def __getitem__(self, name: str) -> Footprint:
        return self._costs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def __repr__(self) -> str:
        return f"<Footprints of {counted(len(self), 'layout')}>"

    def _view(self) -> "View":
        from ctxsim.report.html import workload

        return workload.comparison(self, next(iter(self.values()))._about)


class Workload:
    """Sequences of events, each a conversation. A relative path starts at the top of the repository."""

    def __init__(self, conversations: Iterable[Events] | Mapping[str, Events]) -> None:
        if not isinstance(conversations, Mapping):
            conversations = {f"conversation {number}": events for number, events in enumerate(conversations, 1)}
        if any(isinstance(events, str | Event) for events in conversations.values()):
            raise TypeError(
                "A workload takes a list of events for each conversation, as in [['read:a.py', 'compact']]."
            )
        if not conversations:
            raise CtxsimError("A workload needs at least one conversation.")
        self._conversations = {name: tuple(map(parsed, events)) for name, events in conversations.items()}
        self._about = f"{counted(len(self), 'conversation')}."

    @classmethod
    def from_commits(
        cls, project: Project, count: int = 100, *, max_files: int = 50, within: StrPath | None = None
    ) -> Self:
        """Make a conversation for each of the latest commits. It reads the files of the commit that still exist.

        `within` keeps only the files below a folder.
        """
        _require_positive(count=count, max_files=max_files)
        if not isinstance(project._inputs.tree.base, Disk):
            raise CtxsimError("A project in memory has no commits: use Workload.sample.")
        revision = project._inputs.tree.revision
        found = commits.recent(project.root, revision.name if revision else "HEAD", count)
        small = [commit for commit in found if len(commit.files) <= max_files]
        is_file = project._inputs.fs.is_file
        reads = {each.title: _reads(project, filter(is_file, _below(project, within, each.files))) for each in small}
        kept = {title: events for title, events in reads.items() if events}
        causes = {
            f"with over {counted(max_files, 'file')}": len(found) - len(small),
            f"with no file that is still {'there' if within is None else 'in the folder'}": len(small) - len(kept),
        }
        left_out = " and ".join(f"{number:,} {cause}" for cause, number in causes.items() if number)
        if not kept:
            only = f", only {left_out}" if left_out else ""
            raise CtxsimError(f"The repository has no commit to read{only}.")
        leaving_out = f", leaving out {left_out}" if left_out else ""
        return cls(kept)._described(f"A conversation for each of {counted(len(kept), 'commit')}{leaving_out}.")

    @classmethod
    def sample(
        cls, project: Project, count: int = 100, *, reads: int = 3, seed: int = 0, within: StrPath | None = None
    ) -> Self:
        """Make conversations that each read some files, chosen at random from those that git does not ignore.

        `within` keeps only the files below a folder.
        """
        _require_positive(count=count, reads=reads)
        files, generator = _below(project, within, project._inputs.fs.files(project.root)), random.Random(seed)
        if not files:
            raise CtxsimError(f"The {'project' if within is None else 'folder'} has no file to read.")
        reads = min(reads, len(files))
        chosen = (_reads(project, generator.sample(files, reads)) for _ in range(count))
        about = f"{counted(count, 'conversation')} of {counted(reads, 'read')}, chosen at random with the seed {seed}."
        return cls(chosen)._described(about)

    @classmethod
    def from_transcripts(cls, project: Project, *transcripts: StrPath) -> Self:
        """Make a conversation from each transcript, named by path or session id. The default is all the project's."""
        from ctxsim.api import replaying

        if not (transcripts or isinstance(project._inputs.tree.base, Disk)):
            raise CtxsimError("A project in memory has no transcripts: name their files.")
        inputs, from_top = project._inputs, partial(_from_top, project.root)
        found = [replaying.find(inputs, name) for name in transcripts] or replaying.transcripts(inputs)
        if not found:
            found = [replaying.find(inputs)]  # This raises an error that says where it looked.
        conversations = {}
        with bar("Reading transcripts") as report:
            for done, transcript in enumerate(found, 1):
                events = replaying.events(inputs, transcript.path)
                conversations[transcript.session] = [event.with_paths(from_top) for event in events]
                if report:
                    report(done, len(found))
        return cls(conversations)._described(f"A conversation for each of {counted(len(conversations), 'transcript')}.")

    @property
    def conversations(self) -> Mapping[str, Sequence[Event]]:
        return dict(self._conversations)

    def run(self, project: Project, *, progress: Progress | None = None) -> Footprint:
        """Play the conversations in `project`, and return what its set-up costs."""
        return self.compare({"": project}, progress=progress)[""]

    def compare(self, layouts: Mapping[str, Project], *, progress: Progress | None = None) -> Footprints:
        """Play the same conversations under each of `layouts`, and return the cost of each."""
        counters = list(dict.fromkeys(project.counter for project in layouts.values()))
        if not counters:
            raise CtxsimError("A comparison needs at least one layout.")
        if len(counters) > 1:
            raise CtxsimError(f"Tokens by {counters[0]} cannot be compared with tokens by {counters[1]}.")
        warnings = tokenizer_notes(project._inputs.conversation.state.setup for project in layouts.values())
        costs = {}
        with nullcontext(progress) if progress else bar("Playing conversations") as report:
            for number, (name, project) in enumerate(layouts.items()):
                played = []
                for conversation in self._play(project):
                    played.append(conversation)
                    if report:
                        report(number * len(self) + len(played), len(layouts) * len(self))
                costs[name] = self._cost(project, played, " ".join((*warnings, self._about)))
        return Footprints(costs)

    def __len__(self) -> int:
        return len(self._conversations)

    def __repr__(self) -> str:
        return f"<Workload: {self._about.removesuffix('.')}>"

    def _described(self, about: str) -> Self:
        self._about = about
        return self

    def _play(self, project: Project) -> Iterator[workloads.Played]:
        for name, events in self._conversations.items():
            located = [event.located(project.root, project._inputs.given.home) for event in events]
            yield workloads.play(project._inputs.conversation, name, located)

    def _cost(self, project: Project, played: Sequence[workloads.Played], about: str) -> Footprint:
        setups = [conversation.setup for conversation in played]
        median, p95, worst = (workloads.percentile(setups, share) for share in (50, 95, 100))
        start = workloads.setup_tokens(project.start().context)
        unknown = any(conversation.at_least for conversation in played)
        figures = (project.client, project.counter, start, median, p95, worst, unknown)
        return Footprint(*figures, _conversations=tuple(played), _about=about)


def _below(project: Project, folder: StrPath | None, files: Sequence[str]) -> Sequence[str]:
    if folder is None:
        return files
    real = project._inputs.fs.destination(project._inputs.locate(folder))
    return [path for path in files if paths.is_within(path, real)]


def _reads(project: Project, files: Iterable[str]) -> list[Read]:
    return [Read(_from_top(project.root, path)) for path in files]


def _from_top(root: str, path: str) -> str:
    """Return the path from the top of the repository, so that it works in another checkout too."""
    if not paths.is_within(path, root):
        return path
    relative = paths.relative(path, root)
    return f"./{relative}" if relative[:1] in ("", "~") else relative  # A folder at the top may be named `~`.


def _require_positive(**numbers: int) -> None:
    for name, number in numbers.items():
        if type(number) is not int or number < 1:
            raise CtxsimError(f"`{name}` must be a whole number, 1 or more, not {number!r}.")
