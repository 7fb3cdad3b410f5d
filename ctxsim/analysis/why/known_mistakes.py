"""The causes that no decision records, and that the checks find: a link checked out as text, say, or a worktree."""

from collections.abc import Iterator
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.checks import all_checks
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.file_index import FileIndex
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.analysis.checks.policy import Policy
from ctxsim.analysis.checks.subjects import files, imports, patterns
from ctxsim.analysis.names import PathNames
from ctxsim.analysis.why import notes
from ctxsim.analysis.why.causes import Arrived, NoReadLoadsIt, SimpleCause
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.facts import FileFacts
from ctxsim.analysis.why.notes import FileNote
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import Item
from ctxsim.engine.world import World, cached_per_world


def about(evidence: Evidence, facts: FileFacts) -> Iterator[FileNote]:
    path, world = facts.path, evidence.world
    if not paths.is_absolute(path):
        return
    found = [mistake for mistake in _candidates(world, facts) if path in (*mistake.explains, *_own(mistake))]
    for mistake in found[:2]:
        names_its_file = mistake.code in ("missing-in-worktree", "memory-not-found") and mistake.path.endswith(".md")
        yield notes.KnownMistake(mistake, mistake.path != path and not names_its_file)
    if isinstance(facts.cause, Arrived) and facts.cause.item.imported_by and not evidence.parent:
        yield from _without_the_import(evidence, facts.cause.item)


def _own(mistake: Mistake) -> tuple[str, ...]:
    """Most findings in a file say nothing of whether that file loads."""
    is_about_its_file = mistake.code in ("link-as-text", "missing-in-worktree", "home-as-project", "memory-not-found")
    return (mistake.path,) if is_about_its_file else ()


def _candidates(world: World, facts: FileFacts) -> Iterator[Mistake]:
    """Run only the checks that may have something to say, since `why` must be quick."""
    checked = _checked(world)
    if facts.loaded:
        yield from filter(None, [files.link_as_text(checked, facts.path)])
        yield from () if paths.is_within(facts.path, checked.root) else _of_surroundings(world)
        return
    yield from (*_of_links(world), *_of_surroundings(world))
    if isinstance(facts.cause, NoReadLoadsIt):
        yield from patterns.check(replace(checked, only=checked.real(facts.path)))
    elif facts.cause in (SimpleCause.NOT_REFERENCED, SimpleCause.ONLY_READ):
        yield from _of_imports(world)


def _checked(world: World) -> CheckedLaunch:
    setup = world.setup
    return CheckedLaunch(setup.launch, world.fs, FileIndex(world.fs, setup.root), Policy(), PathNames.of(setup))


@cached_per_world
def _of_links(world: World) -> list[Mistake]:
    return list(files.links_as_text(_checked(world)))


@cached_per_world
def _of_surroundings(world: World) -> list[Mistake]:
    return [mistake for check in all_checks.OF_PLACES for mistake in check(_checked(world))]


@cached_per_world
def _of_imports(world: World) -> list[Mistake]:
    return list(imports.check(_checked(world)))


def _without_the_import(evidence: Evidence, item: Item) -> Iterator[FileNote]:
    """Play the set-up without the `@`, if Claude Code may come to the file in another way too."""
    checked, path, place = _checked(evidence.world), item.path or "", item.imported_by[-1]
    found_again = (each for each in evidence.decisions if each.reason is Reason.DUPLICATE)
    source = checked.source(place.path)
    if not (source and ("/rules/" in path or any(evidence.is_same(each.path, path) for each in found_again))):
        return
    after = imports.without_imports(checked, source, {checked.real(path)})
    lazy = (file for file in (after.instructions.values() if item.lazy else ()) if not file.patterns)
    chains = [
        *((each.path, each.imported_by) for each in after.start),
        *((each.path, each.imported_by) for each in lazy),
    ]
    for chain in [chain for other, chain in chains if evidence.is_same(other, path)][:1]:
        yield notes.LoadsAnyway(chain[-1] if chain else None, "/rules/" in path)
