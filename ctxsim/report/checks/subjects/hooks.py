"""The words for hooks that do not run, or whose text does not reach the model."""

from ctxsim.analysis.checks.subjects.hooks import HookOverCap, IgnoredHookOutput, MissingScript
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, tokens, what_became
from ctxsim.report.reasons import hook_shape_advice


def _over_cap(fact: HookOverCap, names: PathNames) -> Advice:
    return Advice(
        f"This hook prints {fact.characters:,} characters. Over {fact.cap:,}, only the first lines reach the model, "
        f"which loses {tokens(fact.lost_tokens)}.",
        "Print less, or split it into several hooks: each has its own limit.",
    )


def _ignored_output(fact: IgnoredHookOutput, names: PathNames) -> Advice:
    return Advice(f"This hook adds nothing, because {fact.because}.", hook_shape_advice(fact.event))


def _missing_script(fact: MissingScript, names: PathNames) -> Advice:
    fate = what_became(fact.departure) if fact.departure else "does not exist"
    remedy = "Add the script, correct the path, or remove the hook."
    if fact.departure and fact.departure.successor:
        remedy = f"Run {names(fact.departure.successor)} instead."
    elif fact.namesake:
        remedy += f" Did you mean {names(fact.namesake)}?"
    return Advice(f"This {fact.event} hook runs {names(fact.path)}, which {fate}, so it fails each time.", remedy)


SENTENCES: Sentences = {HookOverCap: _over_cap, IgnoredHookOutput: _ignored_output, MissingScript: _missing_script}
