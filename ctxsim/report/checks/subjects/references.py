"""The words for paths, links and scripts that are gone."""

from ctxsim.analysis.checks.subjects.references import DeadReference
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, what_became

_EFFECTS = {
    "path": "so the model is sent to what is not there",
    "link": "so this link leads nowhere",
    "script": "so this command fails",
}


def _dead(fact: DeadReference, names: PathNames) -> Advice:
    subject = quoted(fact.written)
    if fact.manifest:
        subject = f"The script {subject} of {names(fact.manifest)}"
    problem = f"{subject} {what_became(fact.departure)}, {_EFFECTS[fact.kind]}."
    if fact.right is None:
        return Advice(problem, "Name what took its place, or remove this.")
    return Advice(problem, f"Write {quoted(fact.right)}.", (f"Write `{fact.right}`",))


SENTENCES: Sentences = {DeadReference: _dead}
