"""Move one section to a path rule, a nested file or a skill, and find what that does."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.edits import patches, risks
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.edits.risks import Risk
from ctxsim.analysis.edits.simulation import SimulatedEdit, simulate
from ctxsim.analysis.moving import references
from ctxsim.analysis.moving.destinations import Destination
from ctxsim.analysis.moving.sections import Headline, layout
from ctxsim.engine.decisions import Reason
from ctxsim.engine.skills import skill_text
from ctxsim.engine.tools import mentions
from ctxsim.errors import CtxsimError, naming
from ctxsim.text.markdown.document import prepare
from ctxsim.text.yaml import frontmatter

_TRACE = re.compile(r"<!-- Moved to .* -->")


class MoveFacts(NamedTuple):
    """What a move does. Sizes are in tokens."""

    source: str
    headline: Headline
    destination: Destination
    edit: SimulatedEdit
    risks: tuple[Risk, ...]
    read_changes: dict[str, int]
    """For each file whose read adds more than before, or less: how much."""
    on_call: int | None
    """What a call of the skill loads."""
    early: tuple[str, ...]
    """The files that the section imports, and that still load at the start."""
    is_squeezed_out: bool
    """Whether the listing of skills has no room for the description."""


def heading_at(before: Original, path: str, line: int) -> Headline:
    """Raise `CtxsimError` unless `path` is an instruction file that has a heading at `line`."""
    name, text = before.names(path), before.text(path)
    if text is None:
        raise CtxsimError(f"{name} {'is not a readable file' if before.fs.lstat(path) else 'does not exist'}.")
    if before.fs.real(path) not in {*_startup_files(before), *map(before.fs.real, before.reads.lazy_files)}:
        raise CtxsimError(f"{name} is not an instruction file that loads here; `ctxsim why {name}` says more.")
    headlines = layout(text).headlines
    around = next((each for each in reversed(headlines) if each.line <= line <= each.last_line), None)
    if around and around.line == line:
        return around
    hint = f"its section starts at line {around.line}" if around else "`ctxsim show --sections` lists them"
    raise CtxsimError(f"{name}:{line} is not a heading; {hint}.")


def moved(before: Original, path: str, headline: Headline, destination: Destination) -> MoveFacts:
    """Simulate the move. Raise `CtxsimError` if the destination would load at once, or never."""
    source = before.fs.destination(path)
    if source == destination.real:
        raise CtxsimError(f"The section is in {before.names(destination.path)} already.")
    with naming(before.names(path)):
        left, section = _split(before, source, headline, destination)
    if destination.kind == "skill" and (command := skill_text.first_command(section)) is not None:
        raise CtxsimError(f"In a skill, `!` before `{command}` would run it as a command, so change that text first.")
    edit = simulate(before, {source: left, destination.real: _joined(before, source, destination, section)})
    after, is_skill = edit.after, destination.kind == "skill"
    _require_waiting(after, destination)
    start = after.conversation.latest
    attached = _mentioned(before, section) if is_skill else []
    return MoveFacts(
        source,
        headline,
        destination,
        edit,
        tuple(dict.fromkeys((*_risks(edit, source, destination), *risks.of_attaching(before, attached)))),
        _read_changes(before, after),
        _on_call(after, destination) if is_skill else None,
        tuple(_early(after, destination)),
        any(each.reason is Reason.SQUEEZED_OUT and each.path == destination.path for each in start.decisions),
    )


def _split(before: Original, source: str, headline: Headline, destination: Destination) -> tuple[str, str]:
    """Return the text that stays, and the section as the destination must have it."""
    raw, dialect = before.text(source) or "", before.setup.client.text
    rows, parts, first, last = patches.lines(raw), layout(raw), headline.line, headline.last_line
    while not rows[last - 1].strip() or _TRACE.fullmatch(rows[last - 1].strip()):
        last -= 1
    taken = range(first, last + 1)
    staying = [number for number in range(1, len(rows) + 1) if number not in taken]
    going = [*taken, *references.definitions_for(rows, parts, taken, taken)]
    is_skill = destination.kind == "skill"
    folder = before.setup.cwd if is_skill else paths.parent(destination.real)
    imports = references.of_imports(before, prepare(raw, dialect).imports, source, folder, as_mentions=is_skill)
    links = partial(references.of_links, before, rows, parts, taken, source, destination.real)
    there = references.respelled(rows, (*imports, *links(holder=destination.real)))
    here = references.respelled(rows, links(holder=source))
    mark, end = "\ufeff" * (first == 1 and raw.startswith("\ufeff")), _line_end(raw)
    section = _paragraphs(end, "".join(there[first - 1 : last]), "".join(there[n - 1] for n in going[len(taken) :]))
    kept = "".join(here[number - 1] for number in references.definitions_for(rows, parts, staying, set(staying)))
    above, below = mark + "".join(here[: first - 1]), (end + kept if kept else "") + "".join(here[last:])
    # The trace keeps the next heading from taking this line, so the same command cannot move a second section. It is
    # a comment, which the model never gets; but one comment makes some versions drop a file's link definitions.
    trace = f"<!-- Moved to {paths.relative(destination.path, before.root).replace('-->', '')} -->{end}"
    plain, traced = above + end + below, above + trace + below
    is_unseen = prepare(traced, dialect).text.split() == prepare(plain, dialect).text.split()
    return traced if is_unseen else plain, section.removeprefix("\ufeff")


def _joined(before: Original, source: str, destination: Destination, section: str) -> str:
    end = _line_end(destination.saved or before.text(source) or "")
    header, section = (re.sub(r"\r?\n", end, text) for text in (destination.header, section))
    return _paragraphs(end, destination.saved or header, section)


def _paragraphs(end: str, *texts: str) -> str:
    """Join texts with an empty line between them."""
    result = ""
    for text in filter(None, texts):
        result += "" if not result.strip("\ufeff") or re.search(r"\n\r?\n\Z", result) else end
        result += text if text.endswith("\n") or text == "\ufeff" else text + end
    return result


def _line_end(text: str) -> str:
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def _require_waiting(after: Original, destination: Destination) -> None:
    name = after.names(destination.path)
    if destination.real in _startup_files(after):
        raise CtxsimError(f"{name} would load at the start too, so nothing would be saved.")
    if destination.kind == "skill":
        if _listed_path(after, destination) is None:
            raise CtxsimError(f"The model could not call {name}: a setting or a skill of the same name keeps it out.")
        return
    own = [file for path, file in after.reads.lazy_files.items() if after.fs.real(path) == destination.real]
    if not any(file.reach for file in own):
        patterns = ", ".join(f"`{pattern}`" for file in own for pattern in file.written_patterns)
        why = (
            f"no file matches {patterns}" if patterns else "it is outside the launch folder, excluded or ignored by git"
        )
        raise CtxsimError(f"No read would load {name}: {why}.")


def _listed_path(after: Original, destination: Destination) -> str | None:
    callable_paths = (definition.path for definition in after.reachable.callable.values())
    return next((path for path in callable_paths if after.fs.real(path) == destination.real), None)


def _mentioned(side: Original, text: str) -> list[str]:
    names = (token.partition("#")[0] for token in mentions.tokens_in(text) if "\0" not in token)
    return list(dict.fromkeys(side.setup.locate(name, side.setup.cwd) for name in names if name))


def _on_call(after: Original, destination: Destination) -> int:
    """Return the tokens of the skill's body, and of the files that it mentions."""
    body = frontmatter.split(after.fs.text(destination.real) or "")[1]
    return sum(after.setup.counter.count(text) for text in (body, *map(after.fs.text, _mentioned(after, body))) if text)


def _startup_files(side: Original) -> set[str | None]:
    return {side.fs.real(path) for path in side.conversation.latest.context.paths if paths.is_absolute(path)}


def _risks(edit: SimulatedEdit, source: str, destination: Destination) -> Iterator[Risk]:
    before, ends = edit.before, (source, destination.real)
    if before.is_private(source) != before.is_private(destination.real):
        yield Risk("becomes tracked" if before.is_private(source) else "becomes ignored", *ends)
    # A move among the user's own files is theirs to ask for.
    is_own = all(paths.is_within(path, before.fs.destination(before.setup.config_dir)) for path in ends)
    yield from (risk for risk in edit.risks_of_every_read if not (is_own and risk.kind == "outside"))


def _read_changes(before: Original, after: Original) -> dict[str, int]:
    changes = {}
    for group in after.every_read.groups:
        for path in group.files:
            if (was := before.every_read.group_of(path)) and was.tokens != group.tokens:
                changes[path] = group.tokens - was.tokens
    return dict(sorted(changes.items()))


def _early(after: Original, destination: Destination) -> Sequence[str]:
    """What a path rule imports does not wait for the rule."""
    imported = (item for item in after.conversation.latest.context.instructions if item.imported_by)
    return [item.path or "" for item in imported if after.fs.real(item.imported_by[-1].path) == destination.real]
