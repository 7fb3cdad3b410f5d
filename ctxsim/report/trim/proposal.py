"""One proposal, with its sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ctxsim.analysis.names import PathNames
from ctxsim.analysis.trim import indexes, pointers, repeats, scopes, unused
from ctxsim.analysis.trim.plans import KINDS, Effect
from ctxsim.analysis.trim.run import Saving
from ctxsim.analysis.trim.unloading import Unloaded
from ctxsim.report.edits import risk_sentence
from ctxsim.report.wording import counted, listed

_FEWEST_TO_SHARE = 3
_LABELS = {True: "Summarised", False: "Referred to"}
_STRICT = "with words such as NEVER or MUST"
_TABLES = {
    "skill_listing": "skills that Claude Code lists anyway",
    "agent_listing": "agents that Claude Code lists anyway",
    "instructions": "files that Claude Code loads by itself",
}


@dataclass(frozen=True)
class TrimProposal:
    """One way to make the start smaller. It has been simulated, and loses no text."""

    id: str
    """It stays the same from run to run."""
    kind: str
    path: str
    """With `line`, the place that it is about."""
    line: int
    saves: int
    """The fall of the start with this patch alone."""
    effect: Effect
    """`same`: the model holds the same guidance. `scoped`: the text loads with the files that it is about.
    `on_demand`: a pointer or a skill leads to it."""
    message: str
    patch: str = field(repr=False)
    """For `git apply` at the top of the repository."""


def proposal_of(saving: Saving, names: PathNames) -> TrimProposal:
    idea, edit = saving.idea, saving.edit
    message = " ".join((*_sentences(idea.evidence, names), *(risk_sentence(risk, names) for risk in saving.risks)))
    return TrimProposal(idea.id, idea.kind, idea.path, idea.line, edit.saves, KINDS[idea.kind], message, edit.patch)


def _sentences(evidence: object, names: PathNames) -> Iterator[str]:
    match evidence:
        case pointers.OnDemand():
            yield from _on_demand(evidence, names)
        case indexes.RuleIndex(rule, unloaded, pointer_in):
            yield f"{names(rule.path)} describes the rules, and loads as one."
            yield f"{_unloading(unloaded, names)}. {names(pointer_in)} points to it."
        case indexes.MovedTable(subject, copies, others, moved_to):
            yield f"These {copies:,} entries describe {_TABLES[subject]}."
            yield f"They move to {names(moved_to)}, behind a pointer."
            if others:
                yield "The other one stays." if others == 1 else f"The other {others:,} stay."
        case scopes.Scoped(rule, key, patterns, matching):
            cause = {None: "It only states its scope", "paths": "Its `paths` cannot be read"}
            yield f"{cause.get(key, f'Claude Code ignores `{key}`')}, so {names(rule.path)} always loads."
            yield f"With `paths`, it loads only for {_reach(patterns, matching)}."
        case scopes.ImportedPathRule(rule, patterns, matching):
            yield f"This import loads {names(rule.path)} at the start, in spite of its `paths`."
            yield f"As a pointer, it loads only for {_reach(patterns, matching)}."
        case repeats.DuplicateRule(rule, original, unloaded):
            yield f"{names(rule.path)} has the same text as {names(original.path)}, which stays."
            yield f"{_unloading(unloaded, names)}." if unloaded else "The copy is deleted."
        case repeats.DroppedFooter(files, keeper):
            yield f"{files:,} startup files end with the same text. Only {names(keeper)} keeps it."
        case unused.TurnedOff():
            yield from _turned_off(evidence, names)
        case _:
            raise AssertionError(evidence)


def _reach(patterns: tuple[str, ...], files: int) -> str:
    globs = listed([f"`{pattern}`" for pattern in patterns], 3)
    return f"{globs} ({counted(files, 'file')})"


def _on_demand(found: pointers.OnDemand, names: PathNames) -> Iterator[str]:
    holder, file = names(found.named_at.path), names(found.file.path)
    yield (
        f"{holder} summarises {file}, and points to it." if found.has_summary else f"{holder} only refers to {file}."
    )
    pointer = "The import becomes a pointer" if found.imports == 1 else f"Its {found.imports:,} imports become pointers"
    if found.imports:
        yield f"{pointer}."
    if found.unloaded:
        yield f"{_unloading(found.unloaded, names)}."
    if found.strict_lines:
        yield f"Check that its {counted(found.strict_lines, 'line')} {_STRICT} can wait."


def in_brief(savings: Sequence[Saving], names: PathNames) -> tuple[list[str], dict[str, str]]:
    """Return the explanations that several proposals share, and by id what is left to say of each of those."""
    shared, rest = [], {}
    for has_summary, label in _LABELS.items():
        group = [(saving, found) for saving, found in _put_on_demand(savings) if found.has_summary == has_summary]
        if len(group) < _FEWEST_TO_SHARE:
            continue
        shared.append(f"{label}: {' '.join(_shared([found for _, found in group], names))}")
        for saving, found in group:
            strict = f", which has {counted(found.strict_lines, 'strict line')}" if found.strict_lines else ""
            moved = [f"{_unloading(found.unloaded, names)}."] if found.unloaded and not _is_excluded(found) else []
            risks = (risk_sentence(risk, names) for risk in saving.risks)
            rest[saving.idea.id] = " ".join((f"{label}: {names(found.file.path)}{strict}.", *moved, *risks))
    return shared, rest


def strict_lines_warning(savings: Sequence[Saving]) -> str | None:
    counts = [found.strict_lines for _, found in _put_on_demand(savings) if found.strict_lines]
    if not counts:
        return None
    return (
        f"Take care: this puts {counted(sum(counts), 'strict line')} on demand, {_STRICT}, in "
        f"{counted(len(counts), 'file')}. The model may never read such a file, so leave out a proposal whose "
        "rules must always hold."
    )


def _put_on_demand(savings: Sequence[Saving]) -> list[tuple[Saving, pointers.OnDemand]]:
    return [(each, each.idea.evidence) for each in savings if isinstance(each.idea.evidence, pointers.OnDemand)]


def _shared(group: Sequence[pointers.OnDemand], names: PathNames) -> Iterator[str]:
    holders = {names(found.named_at.path) for found in group}
    holder, files = holders.pop() if len(holders) == 1 else "Another file", f"each of these {len(group):,} files"
    yield (
        f"{holder} summarises {files}, and points to it."
        if group[0].has_summary
        else f"{holder} only refers to {files}."
    )
    if any(found.imports for found in group):
        yield "An import of it becomes a pointer."
    if any(map(_is_excluded, group)):
        some_move = any(found.unloaded and not _is_excluded(found) for found in group)
        yield f"{'Unless it moves, a' if some_move else 'A'} rule stays in place, and `claudeMdExcludes` skips it."


def _is_excluded(found: pointers.OnDemand) -> bool:
    return found.unloaded is not None and found.unloaded.settings is not None


def _unloading(unloaded: Unloaded, names: PathNames) -> str:
    if unloaded.settings is None:
        return f"The rule moves to {names(unloaded.path)}"
    return "The rule stays in place, and `claudeMdExcludes` skips it"


def _turned_off(found: unused.TurnedOff, names: PathNames) -> Iterator[str]:
    first, sessions = found.unused[0], counted(max(each.sessions for each in found.unused), "conversation")
    if first.kind == "mcp_server":
        yield f"The MCP server {first.name} was never called in {sessions}, where it took {first.tokens:,} tokens."
        yield f"{names(found.settings)} turns it off, so its tools are gone until you turn it on again."
    elif len(found.unused) == 1:
        yield f"The skill {first.name} was never called in {sessions}."
        yield f"{names(found.settings)} lists it by name only, and it can still be called."
    else:
        yield f"The skills {listed([each.name for each in found.unused])} were never called in {sessions}."
        yield f"{names(found.settings)} lists them by name only, and they can still be called."
