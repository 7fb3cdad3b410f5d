"""The words for imports that are not followed, or that load too much."""

from ctxsim.analysis.checks.subjects.imports import (
    AccidentalImport,
    EarlyImport,
    ExcludedImport,
    FencedImport,
    ImportsAsIndex,
    StoppedImport,
)
from ctxsim.analysis.names import PathNames
from ctxsim.engine.decisions import Reason
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, sized, tokens, when


def _stopped(fact: StoppedImport, names: PathNames) -> Advice:
    written, lost, decision = quoted(fact.written), sized(fact.target, names), fact.decision
    if decision.reason is Reason.REFUSED_EXTENSION:
        return Advice(
            f"{written} loads nothing, because Claude Code does not import `{decision.detail}` files.",
            "Rename the file to end in `.md` or `.txt`, or remove the `@`.",
        )
    if decision.reason is Reason.TOO_MANY_HOPS:
        chain = " → ".join(map(names.place, decision.chain))
        return Advice(
            f"Claude Code follows only {decision.detail} imports in a row, so {lost} does not load: {chain}.",
            f"Import it from {names(decision.chain[0].path)} instead.",
        )
    if decision.reason is Reason.HIDDEN_BY_HTML:
        return Advice(
            f"{written} is inside an HTML block, where Claude Code does not look for imports, so {lost} does not load.",
            "Put an empty line between the tag and the import.",
            ("Put an empty line above it",),
        )
    if fact.at_start:
        return Advice(
            f"{written} leaves the launch folder, so {lost} loads only for users who approve outside imports.",
            "Move the file inside, or set `approve_imports = true` in ctxsim.toml if the team has approved them.",
        )
    return Advice(
        f"{written} leaves the launch folder, so {lost} does not load: approval counts only at the start.",
        "Move the file inside, or import it from a file that loads at the start.",
    )


def _accidental(fact: AccidentalImport, names: PathNames) -> Advice:
    return Advice(
        f"In a list item, {quoted(fact.written)} is an import even inside code or a comment, "
        f"so {sized(fact.target, names)} loads {when(fact.file, names)}.",
        "Remove the `@`, or move it out of the list.",
    )


def _early(fact: EarlyImport, names: PathNames) -> Advice:
    return Advice(
        f"An import does not wait for its rule's `paths`, "
        f"so {sized(fact.target, names)} loads {when(fact.file, names)}.",
        "Give that file the same `paths`, or move its text into the rule.",
    )


def _as_index(fact: ImportsAsIndex, names: PathNames) -> Advice:
    anyway = f", since {fact.loading_anyway:,} of the files would load anyway" if fact.loading_anyway else ""
    return Advice(
        f"These {fact.entries:,} imports look like a table of contents, "
        f"but all of them load {when(fact.importer, names)}.",
        "Remove the `@` from those that the model should read only when it needs them. "
        f"For all of them, that saves {tokens(fact.tokens)}{anyway}.",
    )


def _excluded(fact: ExcludedImport, names: PathNames) -> Advice:
    return Advice(
        f"`claudeMdExcludes` has {quoted(fact.decision.detail)} at {names.place(fact.decision.chain[-1])}, which "
        f"applies to imports too, so {sized(fact.target, names)} does not load.",
        "Narrow that pattern, or remove the import.",
    )


def _fenced(fact: FencedImport, names: PathNames) -> Advice:
    return Advice(
        f"A code fence is not closed, so {quoted(fact.written)} counts as code from line {fact.fence_line} on, "
        f"and {sized(fact.target, names)} does not load.",
        "Close each code block above it.",
    )


SENTENCES: Sentences = {
    StoppedImport: _stopped,
    AccidentalImport: _accidental,
    EarlyImport: _early,
    ImportsAsIndex: _as_index,
    ExcludedImport: _excluded,
    FencedImport: _fenced,
}
