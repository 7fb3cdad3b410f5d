"""The main cause of an answer about a file, in words."""

from collections.abc import Iterator, Mapping
from typing import assert_never

from ctxsim.analysis.why import causes
from ctxsim.analysis.why.causes import FileCause, ImportMistake, SimpleCause
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import Item
from ctxsim.report.reasons import hook_shape_advice
from ctxsim.report.why.phrasing import Phrasing
from ctxsim.report.wording import counted

_SIMPLE: Mapping[SimpleCause, str] = {
    SimpleCause.WAITS_FOR_RESTART: (
        "it would load now, but Claude Code looks for such files only at the start, /compact, /clear or a resume"
    ),
    SimpleCause.FOLDER: "it is a folder, and only files load",
    SimpleCause.SPECIAL_FILE: "it is not a regular file",
    SimpleCause.NOT_INHERITED: "the subagent did not start with it, and no read of its own would load it",
    SimpleCause.WRONG_PLACE: "Claude Code does not look for it there",
    SimpleCause.OUTSIDE_LAUNCH_FOLDER: "it is not above or below the launch folder, and a read there loads nothing",
    SimpleCause.NOT_REFERENCED: "nothing imports it, and it is not where Claude Code looks for instructions",
    SimpleCause.ONLY_READ: "nothing imports it",
    SimpleCause.SKILL_NOT_INVOKED: "a skill's body waits until it is invoked",
    SimpleCause.AGENT_BODY: "an agent's body is only that agent's own prompt",
    SimpleCause.AGENT_MEMORY_TOPIC: "of an agent's memory, only MEMORY.md loads",
    SimpleCause.STYLE_IN_SUBAGENT: "an output style reaches no subagent",
}
_INVOCATIONS: Mapping[str, str] = {
    Reason.INVOKED: "{step} invoked it",
    Reason.PRELOADED: "the agent names it under `skills`",
    Reason.COMPACT: "it was invoked, and {step} kept it",
}
_ROLES: Mapping[str, str] = {
    "agent_prompt": "it is the prompt of the agent {name}",
    "agent_memory": "it is the memory of the agent {name}",
    "output_style": "it is the output style {name}",
    "system_prompt": "{name}-file names it",
}
_IMPORT_AGENTS_MD = "An `@AGENTS.md` line in a CLAUDE.md beside it loads it in every version of Claude Code."
_REMEDIES: Mapping[Reason, str] = {
    Reason.TOO_MANY_HOPS: "Import it from a file nearer to the top of the chain.",
    Reason.HIDDEN_BY_HTML: "Put an empty line between the HTML and the import.",
    Reason.TRAILING_PUNCTUATION: "Put a space after the path.",
    Reason.BAD_FIRST_CHARACTER: "Start the path with `./`.",
    Reason.NOT_A_RULE: "Rename it to end in `.md`.",
    Reason.LINK_LEAVES_FOLDER: "Copy it into the project, or link it from the user's own rules folder.",
    Reason.BLOCKED_BY_CLAUDE_MD: _IMPORT_AGENTS_MD,
    Reason.NOT_SUPPORTED: _IMPORT_AGENTS_MD,
    Reason.MAIN_CHECKOUT: "In a worktree, Claude Code loads the worktree's own copy.",
}
_IMPORT_MISTAKES: Mapping[ImportMistake, str] = {
    "letter_case": "Letter case counts.",
    "trailing_text": "An import runs up to the next white space, so `{rest}` is taken as part of the name.",
    "space": "An import ends at the first space that has no backslash before it.",
    "wrong_base": "An import counts from the folder of the file that holds it.",
}


def cause_clause(words: Phrasing, path: str, cause: FileCause) -> str:
    """Return the cause as a clause whose subject is the file at `path`."""
    names = words.names
    match cause:
        case SimpleCause():
            return _SIMPLE[cause]
        case causes.Arrived(item, step):
            return _arrival(words, item, step)
        case causes.BroughtBack(step=step):
            return f"{words.step(step)} brought it back, as one of the newest files"
        case causes.PrintedByHook(event):
            return f"its {event} hook prints this line"
        case causes.IgnoredHookText(event, because):
            return f"{because}. {hook_shape_advice(event).removesuffix('.')}"
        case causes.PastHookCap(event, characters, cap, kept_lines):
            return (
                f"its {event} hook prints {characters:,} characters, which is past the cap of {cap:,}, "
                f"so the model gets only the first {counted(kept_lines, 'line')}"
            )
        case causes.KeptOut(decision, is_about_folder=True):
            return f"Claude Code skips {names(decision.path)}, since {words.clause(decision)}"
        case causes.KeptOut(decision) if decision.path != path:
            return f"Claude Code finds it as {names(decision.path)}, and {words.clause(decision)}"
        case causes.KeptOut(decision) | causes.NoReadLoadsIt(decision):
            return words.clause(decision)
        case causes.LostAt(step, decision):
            where = "" if decision.reason is Reason.DROPPED else f", where {words.clause(decision)}"
            return f"it was lost at {words.step(step)}{where}"
        case causes.WaitsForHook(event):
            return f"it waits for the {event} hook that prints it"
        case causes.WaitsForRead(folder, importer):
            if importer:
                return f"{names.place(importer)} imports it, at a read in {words.folder(folder)}"
            return f"it waits for a read in {words.folder(folder)}"
        case causes.NoSuchFile(other_case):
            if other_case:
                return f"there is no such file, only {names(other_case)}, and letter case counts"
            return f"there is no such file{_within_project(words)}"
        case causes.BrokenLink(target):
            return f"it is a link to {target}, which leads nowhere{_within_project(words)}"
        case causes.ImporterNotLoaded(decision):
            return f"only {names(decision.path)} leads to it, and that file does not load"
        case causes.MissedImport(decision):
            return f"the import at {names.place(decision.chain[-1])} names `{names(decision.path)}`, which is not there"
        case causes.WrongName(looked_for):
            return f"Claude Code looks for {names(looked_for)}, spelled exactly so"
        case causes.OtherProjectsMemory(folder):
            return f"the auto memory of this project is in {names(folder)}, and nothing imports this file"
        case causes.AutoMemoryOff(switch):
            return f"{switch.name} turns auto memory off"
        case causes.MemoryTopic():
            return "of auto memory, only MEMORY.md loads"
        case causes.ReadsRefused(folder, decision):
            return f"it waits for a read in {words.folder(folder)}, and there {words.clause(decision)}"
        case causes.NotLookedFor(folder):
            return f"Claude Code does not look for it, even at a read in {words.folder(folder)}"
        case causes.ReadsLoadNothing(decision):
            return f"no read loads it, because {decision.detail}"
        case causes.SkillNotFoundYet(folder):
            return f"Claude Code finds this skill only at a read in {words.folder(folder)}"
        case causes.SupportingFile():
            return "of a skill's folder only SKILL.md loads, and the model can choose to read the rest"
        case causes.StyleNotChosen(chosen):
            return "no `outputStyle` setting chooses it" if chosen is None else f"`outputStyle` chooses {chosen}"
        case causes.BrokenPlugin(decision):
            return f"as for {names(decision.path)}, {words.clause(decision)}"
        case causes.PluginNotLoaded(root, part):
            return f"Claude Code takes none of its {part} from {names(f'{root}/{part}')}"
        case causes.NotPartOfPlugin(part):
            return f"its plugin does not count it among its {part}"
        case causes.MemoryOfAgent(agent, refusal):
            if refusal:
                return f"for the agent {agent}, {words.clause(refusal)}"
            return f"it is the memory of the agent {agent} alone"
        case causes.MemoryOfNoAgent(name):
            return f"no agent named {name} has a `memory` that points here"
        case causes.NotFoundAtLaunch(part):
            return f"as it is launched, Claude Code does not count this file among its {part.replace('-', ' ')}"
        case _:
            assert_never(cause)


def cause_remarks(words: Phrasing, path: str, cause: FileCause) -> Iterator[str]:
    """Yield the sentences that say more about a cause, or how to remove it. Many causes need none."""
    names = words.names
    match cause:
        case causes.BroughtBack(item, _, first_step, first_decision):
            if first_decision:
                yield f"It first came with {words.step(first_step)}: {words.clause(first_decision)}."
            if item.kind == "attachment":
                version = words.evidence.setup.client.version
                yield f"Claude Code {version} attaches it raw, with any frontmatter and comments."
        case causes.KeptOut(decision) if decision.reason in _REMEDIES:
            yield _REMEDIES[decision.reason]
        case causes.LostAt(_, decision, is_deleted, winners):
            if is_deleted and decision.reason is Reason.DROPPED:
                yield "The file is no longer there."
            if winners:
                yield f"By modification time, the places went to {words.files(winners)}."
        case causes.NoReadLoadsIt(_, base, lazy_loading_off):
            if base:
                yield (
                    f"No file that the model can read here matches. Patterns count from {words.folder(base)}. "
                    "`ctxsim check` says what is wrong with them, if anything is."
                )
            else:
                yield "No read of a file that is here now would load it."
            if lazy_loading_off:
                yield f"{lazy_loading_off.name} turns lazy loading off."
        case causes.ImporterNotLoaded(decision):
            yield words.as_for(decision)
        case causes.MissedImport(decision, mistake, correct_path):
            yield _IMPORT_MISTAKES[mistake].format(rest=decision.path[len(path) :])
            escaped = correct_path.replace(" ", "\\ ")
            yield f"If this file is meant, write `@{escaped}`, with white space after it."
        case causes.WrongName(_, correct_path):
            yield f"Move it to {names(correct_path)}, or import it."
        case causes.MemoryTopic(is_named_in_context=True):
            yield "The index names it, so the model can choose to read it."
        case causes.MemoryTopic(index_line=None):
            yield "The index does not name it, so the model has no reason to read it."
        case causes.MemoryTopic(line):
            yield f"Line {line} of the index names it, but that line is not in context."
        case causes.SupportingFile(skill):
            yield f"It belongs to the skill {skill}."
        case causes.StyleNotChosen(_, ignored_settings):
            yield from map(words.as_for, ignored_settings)
        case causes.PluginNotLoaded(root, part):
            yield f"It looks in .claude/{part} and in enabled plugins; `claude --plugin-dir {names(root)}` finds it."
        case causes.MemoryOfNoAgent():
            yield "`memory: project` and `memory: local` count from the launch folder, and `memory: user` from ~."
        case causes.NotFoundAtLaunch(found_from=str(folder)):
            yield f"Claude Code finds it when it is launched in {names.from_home(folder)}."
        case causes.NotFoundAtLaunch(is_found_without_arguments=True):
            yield "Claude Code finds it when it is launched without its arguments."


def _arrival(words: Phrasing, item: Item, number: int) -> str:
    step = words.step(number)
    if item.reason == "mention":
        return f"{step} attached it"
    if item.kind == "hook":
        return f"a {item.reason} hook printed it at {step}"
    if item.kind == "skill":
        return _INVOCATIONS[item.reason].format(step=step)
    if item.kind != "instructions":
        return _ROLES.get(item.kind, "{step} put it there").format(step=step, name=item.name)
    if item.decision and item.lazy:
        return f"{words.clause(item.decision)}, so it came with {step}"
    if item.decision and item.imported_by:
        return f"{words.clause(item.decision)} at {step}"
    role = "the index of auto memory" if item.scope == "auto_memory" else f"{item.scope} instructions"
    return f"it loads at the start, as {role}" + (f", and {step} read it again" if number else "")


def _within_project(words: Phrasing) -> str:
    return " among the repository's files that git does not ignore" if words.evidence.setup.launch.project_only else ""
