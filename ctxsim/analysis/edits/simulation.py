"""Try an edit on files in memory."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial

from ctxsim import paths
from ctxsim.analysis.edits import patches, risks
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.edits.risks import Risk
from ctxsim.analysis.loss.reachable import Reachable
from ctxsim.analysis.map.survey import survey
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.instructions import sources
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES, owner
from ctxsim.errors import CtxsimError
from ctxsim.fs.rewrites import Rewrite, as_overlay


class SimulatedEdit:
    """Changes to some files, and their effect. Each answer is computed when it is first asked for."""

    def __init__(self, before: Original, rewrites: Iterable[Rewrite], *, only_syntax: bool = False) -> None:
        """With `only_syntax`, the edit takes out no words but those of a broken import or frontmatter."""
        self.before = before
        changing = (each for each in rewrites if each.old != each.new or each.path != each.new_path)
        self.rewrites = sorted(changing, key=lambda each: each.path)
        changed = {each.path for each in self.rewrites}
        self._losses = partial(risks.of_loss, changed=changed, only_syntax=only_syntax)

    @cached_property
    def after(self) -> Original:
        """The edited files, from which a further edit can start."""
        fs = self.before.fs.overlaid(as_overlay(self.rewrites))
        return Original(Conversation.start(self.before.setup.launch, fs), fs)

    @property
    def saves(self) -> int:
        """The fall of the start. It is negative if the start grows."""
        return self.before.startup_tokens - self.after.startup_tokens

    @cached_property
    def patch(self) -> str:
        return patches.patch_of(self.rewrites, self.before.root)

    @cached_property
    def risks(self) -> list[Risk]:
        """Each reason for a person to look at the edit first."""
        if not self.rewrites:
            return []
        reads = sorted(set(self._telling_reads()))
        was, now = (Reachable(side.conversation, survey(side.conversation, None, reads)) for side in self._sides)
        # A copy that only another read loads is no loss, so each read is played before one is reported.
        return self.risks_of_every_read if self._losses(was, now) else self._besides_loss(was, now)

    @cached_property
    def risks_of_every_read(self) -> list[Risk]:
        """The same as `risks`, found by playing a read of every file."""
        was, now = self.before.reachable, self.after.reachable
        return [*self._besides_loss(was, now), *self._losses(was, now)]

    def _besides_loss(self, was: Reachable, now: Reachable) -> list[Risk]:
        found = (*risks.of_files(self.before, self.rewrites), *risks.of_loading(self.before, self.rewrites, was, now))
        return list(dict.fromkeys(found))

    @property
    def _sides(self) -> tuple[Original, Original]:
        return self.before, self.after

    def _telling_reads(self) -> Iterator[str]:
        """Yield a few files whose reads load the changed files, before the edit or after it."""
        before, changed = self.before, {path for each in self.rewrites for path in (each.path, each.new_path)}
        loaded = {*before.conversation.latest.context.paths, *before.reads.lazy_files}
        if any(_may_affect_others(each, each.path in loaded) for each in self.rewrites):
            yield from (group.files[0] for group in before.reads.groups if group.items)
        rules = {path: owner(path) for path in changed}
        for path, file in before.reads.lazy_files.items():
            if before.fs.real(path) in changed:
                yield from (group.files[0] for group in file.groups[:1])
                rules[path] = file.base or owner(path)
        for path, base in rules.items():
            yield from filter(None, (self._first_read(side, path, base) for side in self._sides))

    def _first_read(self, side: Original, path: str, base: str) -> str | None:
        """Return a file below `base` that the patterns of `path` match, if it has any."""
        source = sources.read(side.conversation.state.world, path) if paths.extension(path) == ".md" else None
        if not isinstance(source, sources.InstructionFile):
            return None
        start, patterns = paths.child(base, ""), source.conditions if "/rules/" in path else None
        # Most patterns start with a folder's name, which saves trying each file of the repository.
        fixed = [re.split(r"[*?\[\\]", each.text.lstrip("/"))[0] for each in patterns.patterns] if patterns else []
        below = (file for first in dict.fromkeys((*fixed, "")) for file in self.before.starting_with(start + first))
        matching = (file for file in below if file != path and (not patterns or patterns.match(file[len(start) :])))
        return next(filter(self.after.fs.is_file, matching), None)


def simulate(
    before: Original, changes: Mapping[str, str | bytes | None], renames: Mapping[str, str] | None = None
) -> SimulatedEdit:
    """Give files new content, or delete them where it is None, and then rename some. All paths are absolute.

    Content goes through a link to its target. Raises `CtxsimError` for what is not a regular file, or is in the way.
    """
    fs, renames, rewrites = before.fs, renames or {}, dict[str, Rewrite]()
    for path in dict.fromkeys((*changes, *renames)):
        real = fs.destination(path)
        old, new = fs.read(real), changes.get(path, fs.read(real))
        if real != fs.in_real_folder(path) and (new is None or path in renames):
            raise CtxsimError(f"{before.names(path)} is a link, so it cannot be deleted or renamed here.")
        if old is None and (fs.lstat(real) or path in renames):
            raise CtxsimError(f"{before.names(path)} is not a readable file.")
        new_path = fs.in_real_folder(renames[path]) if path in renames else real
        is_taken = any(each.new_path == new_path for each in rewrites.values())
        if is_taken or real in rewrites or (new_path != real and fs.lstat(new_path)):
            raise CtxsimError(f"{before.names(new_path)} is in the way of {before.names(path)}.")
        rewrites[real] = Rewrite(real, new_path, old, patches.encoded(new) if isinstance(new, str) else new)
    return SimulatedEdit(before, rewrites.values())


def combined(before: Original, edits: Sequence[SimulatedEdit]) -> SimulatedEdit:
    """Return one edit for several, of which each starts from the files that the one before it leaves."""
    return SimulatedEdit(before, in_one_step(each for edit in edits for each in edit.rewrites))


def in_one_step(rewrites: Iterable[Rewrite]) -> list[Rewrite]:
    """Return one rewrite for each file, from its first state to its last."""
    latest: dict[str, Rewrite] = {}
    for each in rewrites:
        first = latest.pop(each.path, each)
        path = each.new_path if first.old is None else first.path
        new_path = path if each.new is None else each.new_path
        latest[new_path] = Rewrite(path, new_path, first.old, each.new)
    return sorted(latest.values(), key=lambda each: each.path)


def _may_affect_others(rewrite: Rewrite, is_loaded: bool) -> bool:
    """A CLAUDE.md that comes or goes decides whether AGENTS.md loads. A file that does not load may be a setting, or a
    document to which any instruction file points.
    """
    is_named = not {paths.name(rewrite.path), paths.name(rewrite.new_path)}.isdisjoint(INSTRUCTION_NAMES)
    if rewrite.old is None:
        return is_named or paths.extension(rewrite.path) != ".md"
    return not is_loaded or (is_named and rewrite.leaves)
