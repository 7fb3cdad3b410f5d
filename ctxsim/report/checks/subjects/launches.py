"""The words for what changes in another launch folder, or on another version of Claude Code."""

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.analysis.checks.subjects.launches import LostInPackage, OnlyOnVersion, OtherTrigger, SettingLostInPackage
from ctxsim.analysis.names import PathNames
from ctxsim.engine.decisions import Reason
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, short_list, sized, tokens, when
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted


def _launched_in(packages: tuple[str, ...], names: PathNames) -> str:
    others = f" or {counted(len(packages) - 1, 'other package')}" if len(packages) > 1 else ""
    return f"Launched in {names(min(packages))}{others}"


def _lost_in_package(fact: LostInPackage, names: PathNames) -> Advice:
    lost = sized(fact.lost, names)
    if fact.reason is Reason.OUTSIDE_IMPORT:
        loss = f"{quoted(fact.written)} leaves the launch folder, "
        loss += f"so {lost} loads only for users who approve outside imports"
        remedy = "Make this file a link to it." if fact.is_whole_file else "Move its text here, or to `.claude/rules`."
    elif fact.reason is Reason.LINK_LEAVES_FOLDER:
        loss = f"this link leaves the launch folder, so Claude Code skips {lost}"
        remedy = "Keep the real file in the rules folder, and link to it from the other place."
    else:
        loss = f"a CLAUDE.md there turns AGENTS.md off, so {lost} does not load"
        remedy = "Rename it to CLAUDE.md, or link to it under that name."
    if fact.are_guessed:
        remedy += " If nobody launches there, set `launch_folders` in ctxsim.toml."
    return Advice(f"{_launched_in(fact.packages, names)}, {loss}.", remedy)


def _setting_lost(fact: SettingLostInPackage, names: PathNames) -> Advice:
    return Advice(
        f"{_launched_in(fact.packages, names)}, Claude Code does not read this file, so `{fact.key}` is lost.",
        "Repeat it in the package's own `.claude/settings.json`.",
    )


def _only_on_version(fact: OnlyOnVersion, names: PathNames) -> Advice:
    why = f": {clause(fact.decision, names)}" if fact.decision else ""
    if fact.file.imported_by:
        remedy = "Put the import on a line of its own."
    elif paths.name(fact.file.path) == "AGENTS.md":
        remedy = "Beside each AGENTS.md, put a CLAUDE.md that holds `@AGENTS.md`."
    else:
        remedy = f"See `ctxsim why {names(fact.file.path)} --client {fact.not_on}`."
    return Advice(f"{sized(fact.sized, names)} loads on {fact.loads_on}, but not on {fact.not_on}{why}.", remedy)


def _other_trigger(fact: OtherTrigger, names: PathNames) -> Advice:
    here, there = _own_trigger(fact.rule, fact.other_rule, names), _own_trigger(fact.other_rule, fact.rule, names)
    return Advice(
        f"This rule ({tokens(fact.rule.tokens)}) loads {here} on {fact.version}, but {there} on {fact.other_version}.",
        "Write `paths` as a plain list, with one quoted pattern on each line and no nested braces.",
    )


def _own_trigger(rule: CheckedFile, other: CheckedFile, names: PathNames) -> str:
    shared = {pattern.text for pattern in other.patterns}
    own = [quoted(pattern.text) for pattern in rule.patterns if pattern.text not in shared]
    return f"for {short_list(own)}" if own else when(rule, names)


SENTENCES: Sentences = {
    LostInPackage: _lost_in_package,
    SettingLostInPackage: _setting_lost,
    OnlyOnVersion: _only_on_version,
    OtherTrigger: _other_trigger,
}
