"""One of each object that the API hands out, reached by public calls alone. The names are those of 0.1.0."""

import ctxsim
from ctxsim import Injector, Project, Workload, widgets
from tests.release.released import EDITS, FILES

EVENTS = {
    "Bash": ("bash:ls", ["ls"]),
    "Change": (None, ["a.md", None]),
    "Clear": ("clear", []),
    "Compact": ("compact", []),
    "Edit": ("edit:a.md", ["a.md"]),
    "Glob": ("glob:api", ["api"]),
    "Grep": ("grep:api", ["api"]),
    "Mention": ("mention:a.md", ["a.md"]),
    "Prompt": ("prompt:Hello", ["Hello"]),
    "Read": ("read:a.md", ["a.md"]),
    "Resume": ("resume", []),
    "Skill": ("skill:release", ["release"]),
    "Subagent": ("subagent:reviewer", ["reviewer"]),
    "Teammate": ("teammate:reviewer", ["reviewer"]),
    "Touch": ("touch:a.md", ["a.md"]),
    "Write": ("write:a.md", ["a.md"]),
}
"""For each class, its word and the arguments that mean the same."""


def first(values):
    return next(value for value in values if value)


def reach():
    project = Project.from_files(FILES)
    session = project.start().apply("read:api/orders.ts")
    decisions = session.steps[0].decisions
    cost_map, diff, findings = project.map(), project.diff(project.with_files(EDITS)), project.check()
    workload = Workload([["read:api/orders.ts"]])
    fix = first(finding.fix for finding in findings)
    return {
        "ctxsim": ctxsim,
        "ctxsim.widgets": widgets,
        "Project": project,
        "Session": session,
        "Context": session.context,
        "Step": session.steps[0],
        "Item": session.context.instructions[0],
        "Decision": decisions[0],
        "Reason": decisions[0].reason,
        "Place": first(item.imported_by for item in session.context)[0],
        "Pattern": first(decision.patterns for decision in decisions)[0],
        "Budget": session.context.budget,
        "Cost": session.cost(input=1),
        "Why": session.why("docs/commits.md"),
        "Findings": findings,
        "Finding": findings[0],
        "Fix": fix,
        "TextEdit": fix.edits[0],
        "Proposal": first(finding.proposals for finding in findings)[0],
        "CostMap": cost_map,
        "Group": cost_map.groups[0],
        "LazyFile": cost_map.lazy_files[0],
        "LazySkill": cost_map.skills[0],
        "Diff": diff,
        "Version": diff.after,
        "Comparison": diff.folders[0],
        "FileChange": diff.changes[0],
        "Move": diff.moves[0],
        "Paragraph": diff.moves[0].paragraphs[0],
        "Workload": workload,
        "Footprint": workload.run(project),
        "Footprints": workload.compare({"now": project}),
        "Injector": Injector("recall", on=["prompt"], notes=5, size=300),
        "Explorer": project.explorer("api/orders.ts"),
        "Timeline": project.timeline("compact"),
        "WhatIf": project.what_if(),
        **{name: getattr(ctxsim, name)(*arguments) for name, (_, arguments) in EVENTS.items()},
    }
