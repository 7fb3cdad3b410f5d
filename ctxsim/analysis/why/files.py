"""Why a file is in context, or why not."""

from ctxsim.analysis.why import absent, definitions, known_mistakes, missed_steps, present
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.facts import FileFacts


def explain(evidence: Evidence, path: str) -> FileFacts:
    copies = evidence.copies(path)
    facts = present.explain(evidence, path, copies) if copies else absent.explain(evidence, path)
    notes = (*missed_steps.subagents(evidence, path), *definitions.declared_in(evidence, path), *facts.notes)
    return facts._replace(notes=(*known_mistakes.about(evidence, facts), *notes))
