"""Many conversations, so that layouts are priced on the work that is really done."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from ctxsim.analysis import workloads
from ctxsim.analysis.survey import Progress
from ctxsim.analysis.wording import counted
from ctxsim.api.drawing import Drawn, Record, reporting
from ctxsim.api.project import Project
from ctxsim.api.session import parsed
from ctxsim.engine.events import Event, Read
from ctxsim.errors import CtxsimError
from ctxsim.fs import commits, paths
from ctxsim.fs.disk import Disk

Events = Iterable[Event | str]


@dataclass(frozen=True, repr=False)
class Cost(Drawn):
    """What the set-up of one layout costs a conversation, at the step where it holds the most."""

    client: str
    counter: str
    start: int
    median: int
    p95: int
    worst: int
    at_least: bool
    """Whether these leave out something of unknown size."""
    _conversations: tuple[workloads.Played, ...] = field(kw_only=True)
    _about: str = field(kw_only=True)

    def records(self) -> list[Record]:
        """One for each conversation."""
        return [dict(vars(played)) for played in self._conversations]

    def __repr__(self) -> str:
        return f"<Cost: median {self.median:,}, 95th percentile {self.p95:,}, worst {self.worst:,} tokens>"


class Costs(Mapping[str, Cost], Drawn):
    """The cost of each layout, by its name."""

    def __init__(self, costs: Mapping[str, Cost]) -> None:
        self._costs = costs

    def records(self) -> list[Record]:
        """One for each layout."""
        return [
            {"layout": name} | {key: value for key, value in vars(cost).items() if not key.startswith("_")}
            for name, cost in self.items()
        ]

    def __getitem__(self, name: str) -> Cost:
        return self._costs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def __repr__(self) -> str:
        return f"<Costs of {counted(len(self), 'layout')}>"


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
    def from_commits(cls, project: Project, count: int = 100, *, max_files: int = 50) -> Self:
        """For each of the latest commits, a conversation that reads those of its files that are still there."""
        _require_positive(count=count, max_files=max_files)
        if not isinstance(project._tree.base, Disk):
            raise CtxsimError("A project in memory has no commits: use Workload.sample.")
        revision = project._tree.revision
        found = commits.recent(project.root, revision.name if revision else "HEAD", count)
        small = [commit for commit in found if len(commit.files) <= max_files]
        reads = {
            commit.title: [_read(name) for name in commit.files if project._fs.is_file(paths.child(project.root, name))]
            for commit in small
        }
        kept = {title: events for title, events in reads.items() if events}
        left_out = {f"with over {counted(max_files, 'file')}": len(found) - len(small)}
        left_out["with no file that is still there"] = len(small) - len(kept)
        said = " and ".join(f"{number:,} {cause}" for cause, number in left_out.items() if number)
        if not kept:
            raise CtxsimError(f"The repository has no commit to read{f', only {said}' * bool(said)}.")
        about = f"A conversation for each of {counted(len(kept), 'commit')}{f', leaving out {said}' * bool(said)}."
        return cls(kept)._described(about)

    @classmethod
    def sample(cls, project: Project, count: int = 100, *, reads: int = 3, seed: int = 0) -> Self:
        """Conversations that each read some files, drawn evenly from all that git does not ignore."""
        _require_positive(count=count, reads=reads)
        files, chance = project._fs.files(project.root), random.Random(seed)
        if not files:
            raise CtxsimError("The project has no file to read.")
        reads = min(reads, len(files))
        drawn = (
            [_read(paths.relative(path, project.root)) for path in chance.sample(files, reads)] for _ in range(count)
        )
        about = f"{counted(count, 'conversation')} of {counted(reads, 'read')}, drawn at random with the seed {seed}."
        return cls(drawn)._described(about)

    @property
    def conversations(self) -> Mapping[str, Sequence[Event]]:
        return dict(self._conversations)

    def run(self, project: Project, *, progress: Progress | None = None) -> Cost:
        return self.compare({"": project}, progress=progress)[""]

    def compare(self, layouts: Mapping[str, Project], *, progress: Progress | None = None) -> Costs:
        """The same conversations under each of `layouts`."""
        counters = list(dict.fromkeys(project.counter for project in layouts.values()))
        if not counters:
            raise CtxsimError("A comparison needs at least one layout.")
        if len(counters) > 1:
            raise CtxsimError(f"Tokens by {counters[0]} cannot be compared with tokens by {counters[1]}.")
        costs = {}
        with reporting(progress, "Playing conversations") as report:
            for number, (name, project) in enumerate(layouts.items()):
                played = []
                for one in self._play(project):
                    played.append(one)
                    report(number * len(self) + len(played), len(layouts) * len(self))
                costs[name] = self._cost(project, played)
        return Costs(costs)

    def __len__(self) -> int:
        return len(self._conversations)

    def __repr__(self) -> str:
        return f"<Workload: {self._about.removesuffix('.')}>"

    def _described(self, about: str) -> Self:
        self._about = about
        return self

    def _play(self, project: Project) -> Iterator[workloads.Played]:
        for name, events in self._conversations.items():
            located = [event.located(project.root, project._given.home) for event in events]
            yield workloads.play(project._conversation, name, located)

    def _cost(self, project: Project, played: Sequence[workloads.Played]) -> Cost:
        median, p95, worst = (workloads.percentile([one.setup for one in played], share) for share in (50, 95, 100))
        start, unknown = workloads.setup_tokens(project.start().context), any(one.at_least for one in played)
        figures = (project.client, project.counter, start, median, p95, worst, unknown)
        return Cost(*figures, _conversations=tuple(played), _about=self._about)


def _read(relative: str) -> Read:
    """A folder at the top may be named `~`."""
    return Read(f"./{relative}" if relative.startswith("~") else relative)


def _require_positive(**numbers: int) -> None:
    for name, number in numbers.items():
        if type(number) is not int or number < 1:
            raise CtxsimError(f"`{name}` must be a whole number, 1 or more, not {number!r}.")
