"""What stands beside a label in a tree, and in its tooltip."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxsim.report.expectations import Expectation
from ctxsim.report.labels import BY_ITSELF, KINDS
from ctxsim.report.rows import Row, Skipped
from ctxsim.report.timeline import StepReport
from ctxsim.report.wording import counted


class Caption(NamedTuple):
    label: str
    description: str = ""
    tooltip: str = ""


def of_row(row: Row) -> Caption:
    # Several kinds are labelled with their path alone.
    needs_noun = row.kind != "instructions" and KINDS[row.kind].title == "{path}"
    facts = (
        row.size.phrase,
        None if row.fate == "added" else row.fate,
        (row.scope or "").replace("_", " "),
        KINDS[row.kind].noun if needs_noun else None,
        row.remark,
    )
    description = " · ".join(filter(None, facts))
    verdict = "Dropped" if row.fate == "dropped" else "In context"
    return Caption(row.label, description, f"{row.label}\n{description}\n{verdict}: {row.why}.")


def of_skipped(skipped: Skipped) -> Caption:
    lines = [skipped.label, f"Not loaded: {skipped.why}."]
    if skipped.size:
        lines.append(f"It would add {skipped.size.phrase}.")
    description = f"waits for {skipped.patterns}" if skipped.patterns else skipped.why
    return Caption(skipped.label, description, "\n".join(lines))


def of_failure(failure: Skipped) -> Caption:
    return Caption(failure.why, "", str(failure))


def of_step(step: StepReport) -> Caption:
    total = f"{step.total.phrase} in all"
    # A step that adds only a result of unknown size does not add 0.
    change = "" if step.change == "0" and step.total.at_least else step.change
    description = " · ".join(filter(None, (BY_ITSELF if step.automatic else "", change, total)))
    return Caption(step.title, description, "\n".join((step.title, description, *step.notes)))


def of_failed_expectation(expectation: Expectation) -> Caption:
    why = expectation.explanation
    return Caption(
        "Expectation fails", why.partition("\n")[0], f"Expected {expectation.moment}: {expectation.claim}\n{why}"
    )


def of_met_expectations(expectations: Sequence[Expectation]) -> Caption:
    tooltip = "\n".join(f"Expected: {expectation.claim}" for expectation in expectations)
    return Caption(f"{counted(len(expectations), 'expectation')} met", "", tooltip)
