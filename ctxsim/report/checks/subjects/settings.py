"""The words for settings that Claude Code ignores, and for excludes that exclude nothing."""

from ctxsim.analysis.checks.subjects.settings import IdleExclude, InvalidSettings
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, tokens
from ctxsim.report.wording import counted

_FLAWS = {
    "tilde": "`~` is not expanded",
    "relative": "it is compared with whole absolute paths",
    "folder": "a folder does not cover its contents",
}


def _invalid(fact: InvalidSettings, names: PathNames) -> Advice:
    lost = f"`{fact.key}`" if fact.key else "this file, with all its settings"
    return Advice(
        f"Claude Code ignores {lost}, because {fact.decision.detail}.",
        "Correct the value." if fact.is_json_object else "Correct it; JSON has no comments and no trailing commas.",
    )


def _idle_exclude(fact: IdleExclude, names: PathNames) -> Advice:
    if fact.flaw is None:
        return Advice(f"{quoted(fact.pattern)} excludes no instruction file here.", "Correct it, or remove it.")
    effect = "" if fact.files is None else f" to exclude {counted(fact.files, 'file')} ({tokens(fact.tokens or 0)})"
    return Advice(
        f"{quoted(fact.pattern)} excludes nothing, because {_FLAWS[fact.flaw]}.",
        f"Write {quoted(fact.better)}{effect}.",
        (f"Write `{fact.better}`",),
    )


SENTENCES: Sentences = {InvalidSettings: _invalid, IdleExclude: _idle_exclude}
