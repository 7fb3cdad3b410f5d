"""A set-up and the files at one moment, with what has been worked out from them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from ctxsim.engine.config.excludes import Excludes
from ctxsim.engine.config.permissions import Denials
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.tables.clients import Client
from ctxsim.fs.interface import Content, FileSystem

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class World:
    setup: Setup
    fs: FileSystem
    memo: dict[Hashable, object] = field(default_factory=dict, repr=False)

    @property
    def client(self) -> Client:
        return self.setup.client

    @cached_property
    def excludes(self) -> Excludes:
        return Excludes(self.setup.settings, self.fs)

    @cached_property
    def denials(self) -> Denials:
        return Denials(self.setup, self.fs)

    def count(self, text: str) -> int:
        return self.setup.launch.counter.count(text)

    def changed(self, changes: Mapping[str, Content | None], time: int) -> "World":
        return World(self.setup, self.fs.overlaid(changes, time))


def cached_per_world(function: Callable[Concatenate[World, P], T]) -> Callable[Concatenate[World, P], T]:
    """Work a result out once per world. A world never changes, so it cannot go stale."""

    @wraps(function)
    def recall(world: World, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, args, *kwargs.items())
        if key not in world.memo:
            world.memo[key] = function(world, *args, **kwargs)
        return cast(T, world.memo[key])

    return recall
