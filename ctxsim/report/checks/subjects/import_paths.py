"""The words for imports whose path is written wrongly."""

from ctxsim.analysis.checks.subjects.import_paths import MissingImport, MisspelledImport, NotAnImport
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, sized, when


def _misspelled(fact: MisspelledImport, names: PathNames) -> Advice:
    right = f"@{fact.new.rstrip()}"
    remedy = f"Write {quoted(right)}."
    match fact.flaw:
        case "first character":
            why = f"starts with {quoted(fact.written[1])}, which is not allowed in that place"
        case "punctuation":
            why = f"is broken by the {quoted(fact.written[1 + len(fact.old) :])} that touches it"
            remedy = "Put a space after the path."
        case "space":
            why = "does not name the file: a space in a path needs a backslash"
        case "keyword":
            why = "is read as a path, not as a keyword"
        case "wrong base":
            why = "is relative to this file's folder"
        case "letter case":
            why, remedy = "does not exist", f"Letter case counts: write {quoted(right)}."
    title = f"Write `{right}` and a space" if fact.new.endswith(" ") else f"Write `{right}`"
    if known := fact.loads_anyway:
        problem = f"{quoted(fact.written)} {why}, so it imports nothing. {names(known.path)} loads anyway"
        return Advice(f"{problem}, {when(known, names)}.", remedy if known.at_start else "Remove the `@`.", (title,))
    return Advice(f"{quoted(fact.written)} {why}, so {sized(fact.target, names)} does not load.", remedy, (title,))


def _missing(fact: MissingImport, names: PathNames) -> Advice:
    written = quoted(fact.written)
    if fact.is_folder:
        return Advice(f"{written} names a folder, so it loads nothing.", "Import each file in it, or remove the `@`.")
    if fact.is_untracked:
        problem = f"{written} loads nothing in another clone, because git does not track {names(fact.target)}."
        return Advice(problem, "Add it with `git add`, or remove the `@`.")
    problem = f"{written} loads nothing, because {names(fact.target)} does not exist."
    if fact.is_personal:
        return Advice(problem, "That is fine if each user may have their own.")
    if not fact.suggestions:
        return Advice(problem, "Correct the path, or remove the `@`.")
    choices = " or ".join(quoted(f"@{path}") for path in fact.suggestions)
    return Advice(problem, f"Did you mean {choices}?", (f"Write `@{fact.suggestions[0]}`",))


def _not_an_import(fact: NotAnImport, names: PathNames) -> Advice:
    why = f"{quoted(fact.touching)} touches the `@`" if fact.touching else "a space follows the `@`"
    return Advice(
        f"{quoted(fact.written)} is not an import, because {why}, so {sized(fact.target, names)} does not load.",
        f"Write {quoted(f'@{fact.path}')} between spaces.",
        ("Put spaces around the import" if fact.touching else "Remove the space after the `@`",),
    )


SENTENCES: Sentences = {MisspelledImport: _misspelled, MissingImport: _missing, NotAnImport: _not_an_import}
