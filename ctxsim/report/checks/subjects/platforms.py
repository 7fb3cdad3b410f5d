"""The words for what loads on only some of the team's platforms."""

from ctxsim.analysis.checks.subjects.platforms import OnlyOnPlatforms
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, sized


def _only_on_platforms(fact: OnlyOnPlatforms, names: PathNames) -> Advice:
    loads = f"{sized(fact.sized, names)} loads on {' and '.join(fact.loads_on)}, but not on {' or '.join(fact.not_on)}"
    if fact.flaw == "link":
        return Advice(
            f"{loads}, where git checks this link out as a line of text unless `core.symlinks` is on.",
            "Put a file with an `@` import in the link's place.",
        )
    if fact.flaw == "import":
        return Advice(
            f"{loads}, where this import does not lead to it.",
            "Write its path from this file's folder, with `/`, and in the letter case that the file has.",
        )
    return Advice(
        f"{loads}, where letter case counts.",
        f"Rename it to {names(fact.right)} with `git mv`.",
    )


SENTENCES: Sentences = {OnlyOnPlatforms: _only_on_platforms}
