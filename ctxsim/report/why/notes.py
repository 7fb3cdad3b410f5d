"""The notes of an answer about a file, as sentences."""

import json
from collections.abc import Mapping, Sequence
from typing import assert_never

from ctxsim.analysis.why import notes
from ctxsim.analysis.why.notes import FileNote, SimpleNote
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import Prompt
from ctxsim.engine.items import public_name
from ctxsim.report.checks.finding import finding_of
from ctxsim.report.reasons import hook_shape_advice
from ctxsim.report.why.phrasing import Phrasing
from ctxsim.report.wording import counted, size
from ctxsim.text.markdown.document import Removal

REMOVED: Mapping[str, str] = {
    "frontmatter": "the frontmatter",
    "comment": "an HTML comment",
    "definition": "a link definition",
}
_SIMPLE: Mapping[SimpleNote, str] = {
    SimpleNote.CHANGED_SINCE_LOADING: "The file has changed since, and the model holds the text that it had then.",
    SimpleNote.PATHS_OUTSIDE_A_RULE: "Its `paths` has no effect, since only a rule can wait for a file.",
    SimpleNote.BROKEN_FRONTMATTER: "Its frontmatter is not valid YAML, so it has no `paths` and waits for no file.",
    SimpleNote.ONLY_PARENT_HAS_IT: "Its parent has it, but a subagent's context is its own.",
    SimpleNote.ONLY_NAMED_BY_COMPACTION: "The latest compaction gave the model its name, but not its text.",
    SimpleNote.NO_FILE_TRIGGERS_SKILL: "No read of a file that is here now would trigger it.",
    SimpleNote.LOADS_WITH_APPROVED_IMPORTS: (
        "It would load once the user has approved outside imports (try --approve-imports)."
    ),
}
_CUT_BY: Mapping[str, str] = {"skill": "the compaction", "hook": "the cap on a hook's output"}
_MOST_REMOVALS = 5


def note_sentence(words: Phrasing, note: FileNote) -> str:
    names = words.names
    match note:
        case SimpleNote():
            return _SIMPLE[note]
        case notes.SeenInOtherCase(path):
            return f"This disk ignores letter case, and the model sees it as {names(path)}."
        case notes.SeenThroughLink(path):
            return f"Through a link, the model sees it as {names(path)}."
        case notes.HeldCopies(item, copies):
            return f"It costs {size([item])}" + (f", and the model holds {copies} copies of it." if copies > 1 else ".")
        case notes.CutShort(item):
            limit = _CUT_BY.get(item.kind, "the cutoff")
            return f"Of its text, {limit} leaves only the first {counted(item.lines, 'line')}."
        case notes.IndexCut(by, first_lost, last):
            lost = f"the end of line {last}" if first_lost is None else _lines(first_lost, last)
            verb = "is" if first_lost in (None, last) else "are"
            return f"Only its first {words.index_limit(by)} load, so {lost} {verb} cut off."
        case notes.RemovedText(removals):
            return _removed_text(removals)
        case notes.PathsMatchEverything(line):
            return f"Its `paths` (line {line}) gives no pattern, or only `**`, so it does not wait."
        case notes.IgnoredKeys(keys):
            ignored = ", ".join(f"`{key}`" for key in keys)
            return f"Only `paths` makes a rule wait for a file; Claude Code ignores {ignored}."
        case notes.ImporterWaits(rule):
            return (
                f"The rule {names(rule)} waits for a matching file, but what it imports does not: "
                "move this text into the rule to make it wait too."
            )
        case notes.LoadsAnyway(importer, is_rule):
            how = (
                f"since {names.place(importer)} imports it too"
                if importer
                else "as a rule"
                if is_rule
                else "by its name"
            )
            return f"Without this import it would load anyway, {how}."
        case notes.FromFolderAbove(folder):
            return f"Claude Code looks in every folder above the launch folder, and {names.from_home(folder)} is one."
        case notes.KnownMistake(mistake, needs_place):
            finding = finding_of(mistake, names)
            place = f"{names(finding.path)}:{finding.line}: " if needs_place else ""
            return f"{place}{finding.problem} {finding.remedy}"
        case notes.LimitedAt(step, decision):
            cure = "A read with `offset` and `limit` gives any part of it."
            got = "only its start" if decision.reason is Reason.READ_IN_PART else "none of it"
            return f"At {words.step(step)} the model got {got}, because {decision.detail}. {cure}"
        case notes.FailedImport(decision, place):
            return f"The import of `{names(decision.path)}` at {names.place(place)} fails: {words.clause(decision)}."
        case notes.MissedStep(step, decision):
            cause = decision.detail if decision.reason is Reason.NO_TRIGGER else words.clause(decision)
            return f"It did not come with {words.step(step)}: {cause}."
        case notes.OnlyNamedAt(step, trigger):
            if isinstance(words.evidence.steps[step].event, Prompt):
                cause = f"{names(trigger)} has no `@` before it"
            else:
                cause = f"Claude Code does not count this command as a view of {names(trigger)}"
            return f"It did not come with {words.step(step)}: {cause}."
        case notes.SubagentDiffers(step, parent_has_it, ended_with_it):
            if not parent_has_it:
                return f"The subagent of {words.step(step)} had it, but a subagent's context is its own."
            later = ", and loaded it by a call of its own" if ended_with_it else ""
            return f"The subagent of {words.step(step)} started without it{later}."
        case notes.ModelOpenedIt(step, loaded):
            return (
                f"The model has seen it at {words.step(step)}, which loaded {words.files(loaded) or 'no instructions'}."
            )
        case notes.EventsLoadIt(events, item, other_triggers, new_file_in):
            how = ", then ".join(f"`{words.event(event)}`" for event in events)
            how = f"A read of a new file in {words.folder(new_file_in)}" if new_file_in else how
            others = f", as would a read of {counted(other_triggers, 'other file')}" if other_triggers else ""
            return f"{how} would load it ({size([item])}){others}."
        case notes.SubagentLoadsIt(agent, item):
            return f"In a context of its own, `subagent:{agent}` would load it ({size([item])})."
        case notes.StyleSettingLoadsIt(style, item):
            value = json.dumps(style, ensure_ascii=False)
            return f'A start with the setting `"outputStyle": {value}` would load it ({size([item])}).'
        case notes.LaunchFolderLoadsIt(folder):
            return f"It would load with Claude Code launched in {names.from_home(folder)}."
        case notes.VersionsLoadIt(ranges):
            versions = " and ".join(first if first == last else f"{first} to {last}" for first, last in ranges)
            return f"Claude Code {versions} would load it."
        case notes.SameNameElsewhere(found):
            return f"Of that name, Claude Code knows {words.files(found)}."
        case notes.BelongsAt(path):
            return f"Its place is beside `.claude`, as {names(path)}."
        case notes.NamedNotImported(place):
            return f"{names.place(place)} names it, but an import is an `@path` after white space and outside code."
        case notes.EffectOfRead(loads, refusal):
            if refusal and not loads:
                return f"If the model reads it, {words.clause(refusal)}."
            return f"A read of it would load {words.files(loads) or 'no more instructions'}."
        case notes.ListingEntry(item, description_dropped):
            if description_dropped:
                return f"The model sees only its name: {words.clause(description_dropped)}."
            return f"The model sees its entry in the listing ({size([item])})."
        case notes.NoListingEntry(decision):
            if decision.reason is Reason.NOT_LISTED:
                return f"The model is not told of it, because {decision.detail}."
            return f"The model is not told of it: {words.clause(decision)}."
        case notes.ListingEntryLost(step):
            return f"Its entry in the listing was lost at {words.step(step)}."
        case notes.InvocationFails(decision):
            return f"If the model invokes it, {words.clause(decision)}."
        case notes.DeclaredItems(items):
            what = "output of its hooks" if items[0].kind == "hook" else "tools of its MCP servers"
            which = ", ".join(dict.fromkeys(public_name(item) or "" for item in items))
            return f"The model has the {what} ({which}): {size(items)}."
        case notes.SilentHook(decision):
            return f"As for its hooks, {words.clause(decision)}."
        case notes.RightHookShape(event):
            return hook_shape_advice(event)
        case _:
            assert_never(note)


def _lines(first: int, last: int) -> str:
    return f"line {first}" if first == last else f"lines {first}-{last}"


def _removed_text(removals: Sequence[Removal]) -> str:
    parts = [f"{_lines(gone.first_line, gone.last_line)} ({REMOVED[gone.kind]})" for gone in removals[:_MOST_REMOVALS]]
    if len(removals) > _MOST_REMOVALS:
        parts.append(f"and {len(removals) - _MOST_REMOVALS} more")
    return f"The model does not get {', '.join(parts)}."
