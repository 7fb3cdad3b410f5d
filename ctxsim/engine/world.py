"""A set-up and the files at one moment, with the results that have been computed from them."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec, TypedDict, TypeVar, Unpack, cast

from ctxsim import paths
from ctxsim.engine.config.excludes import Excludes
from ctxsim.engine.config.permissions import Denials
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Place
from ctxsim.engine.items import Item, Kind, Scope
from ctxsim.engine.tables.clients import Client
from ctxsim.fs.interface import Content, FileSystem

P = ParamSpec("P")
T = TypeVar("T")


class ItemFields(TypedDict, total=False):
    """The fields of an item that have defaults, or that follow from its text."""

    tokens: int
    size_known: bool
    measured: bool
    certain: bool
    wrapping: int
    scope: Scope | None
    cut: bool
    lazy: bool
    imported_by: tuple[Place, ...]
    name: str | None
    decision: Decision


class World:
    """It never changes: a write makes a new world."""

    def __init__(self, setup: Setup, fs: FileSystem) -> None:
        self.setup, self.fs = setup, fs
        self.cache: dict[Hashable, object] = {}

    @property
    def client(self) -> Client:
        return self.setup.client

    @cached_property
    def excludes(self) -> Excludes:
        return Excludes(self.setup.settings, self.fs, self.setup.launch.syntax)

    @cached_property
    def denials(self) -> Denials:
        return Denials(self.setup, self.fs)

    def count(self, text: str) -> int:
        return self.setup.counter.count(text)

    def item(self, kind: Kind, path: str | None, text: str | None, reason: str, **given: Unpack[ItemFields]) -> Item:
        """Make an item, and count its tokens. Without `text` or `tokens`, its size is unknown."""
        given.setdefault("size_known", text is not None or "tokens" in given)
        if "tokens" not in given:
            given["tokens"] = self.count(text) if text else 0
        root = self.setup.root
        relative = paths.relative(path, root) if path and paths.is_within(path, root) else None
        return Item(kind, path, text, reason=reason, relative_path=relative, **given)

    def item_for(self, decision: Decision, /, kind: Kind, text: str | None, **given: Unpack[ItemFields]) -> Item:
        """Make the item that `decision` puts in context."""
        given["decision"], given["certain"] = decision, decision.certain
        return self.item(kind, decision.path, text, decision.reason, **given)

    def compute(self, key: Hashable, function: Callable[["World"], T]) -> T:
        """Compute a result that `cache` lacks. A `TrackingWorld` may still have it from before a write."""
        return function(self)

    def changed(self, changes: Mapping[str, Content | None], time: int) -> "World":
        return World(self.setup, self.fs.overlaid(changes, time))


def cached_per_world(function: Callable[Concatenate[World, P], T]) -> Callable[Concatenate[World, P], T]:
    """Compute a result once for each world. A world never changes, so the result cannot go stale.

    The result must not keep the world or its file system for later use: a replay carries it over to later worlds.
    """

    @wraps(function)
    def cached(world: World, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, args, *kwargs.items())
        if key not in world.cache:
            world.cache[key] = world.compute(key, lambda given: function(given, *args, **kwargs))
        return cast(T, world.cache[key])

    return cached
