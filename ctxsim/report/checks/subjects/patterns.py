"""The words for patterns that match no file, or more files than they seem to."""

from ctxsim.analysis.checks.subjects.patterns import (
    AnyDepth,
    ImpossiblePattern,
    MissingPlace,
    NoFileMatches,
    OnlyItself,
    OnlyNegations,
    PatternFlaw,
)
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, short_list, tokens

_FLAWS: dict[PatternFlaw, tuple[str, str]] = {
    "parent": (
        "a rule sees only the files below the folder that holds its `.claude`",
        "Keep the rule in the `.claude/rules` of a folder that holds those files, and launch there.",
    ),
    "dot slash": ("Claude Code reads `./` as a folder's name", "Write {right}."),
    "absolute": ("patterns are not absolute paths", "Write it relative to the folder that the rule is for."),
    "placeholder": ("it holds a placeholder that nothing fills in", "Write the real path."),
    "brackets": ("brackets stand for one character", "Write {right}."),
    "stray mark": ("it holds an extra bracket or quote", "Write a list with each pattern in its own quotes."),
    "backslash": ("a backslash does not separate folders", "Write {right}."),
}


def _this_rule(size: int) -> str:
    return f"this rule ({tokens(size)})"


def _titles(right: str | None) -> tuple[str, ...]:
    return (f"Write `{right}`",) if right else ()


def _only_negations(fact: OnlyNegations, names: PathNames) -> Advice:
    return Advice(
        f"A `!` pattern only removes files that another pattern matches, "
        f"so {_this_rule(fact.rule.tokens)} never loads.",
        "Put a pattern such as `**/*.ts` above it.",
    )


def _impossible(fact: ImpossiblePattern, names: PathNames) -> Advice:
    why, remedy = _FLAWS[fact.flaw]
    if fact.lost:
        why += f", so {_this_rule(fact.tokens)} {'never loads' if fact.lost == 'never' else 'does not load today'}"
    problem = f"{quoted(fact.written)} cannot match, because {why}."
    return Advice(problem, remedy.format(right=quoted(fact.right or "")), _titles(fact.right))


def _missing_place(fact: MissingPlace, names: PathNames) -> Advice:
    missing = f"folder {names(fact.missing)}" if fact.is_folder else names(fact.missing)
    cost = "" if fact.lost_tokens is None else f", so {_this_rule(fact.lost_tokens)} does not load today"
    remedy = "Correct the pattern, or remove it."
    if fact.right:
        remedy = f"Patterns are relative to {names(fact.base)}: write {quoted(fact.right)}."
    problem = f"{quoted(fact.written)} matches nothing, because there is no {missing}{cost}."
    return Advice(problem, remedy, _titles(fact.right))


def _no_file_matches(fact: NoFileMatches, names: PathNames) -> Advice:
    return Advice(
        f"No file matches {short_list(map(quoted, fact.written))}, "
        f"so {_this_rule(fact.rule.tokens)} does not load today.",
        "Correct it, unless such files will be added later.",
    )


def _only_itself(fact: OnlyItself, names: PathNames) -> Advice:
    return Advice(
        f"The only file that matches {short_list(map(quoted, fact.written))} is the rule itself. A read of a file "
        f"does not load that same file, so {_this_rule(fact.rule.tokens)} never loads until another file matches.",
        "Name the files that the rule is about.",
    )


def _any_depth(fact: AnyDepth, names: PathNames) -> Advice:
    return Advice(
        f"{quoted(fact.written)} matches a folder of that name at any depth, "
        f"so {_this_rule(fact.rule.tokens)} also loads in {short_list(map(names, fact.deeper_folders))}.",
        f"Write {quoted(f'/{fact.written}')} for only the top one, or {quoted(f'**/{fact.written}')} for all.",
    )


SENTENCES: Sentences = {
    OnlyNegations: _only_negations,
    ImpossiblePattern: _impossible,
    MissingPlace: _missing_place,
    NoFileMatches: _no_file_matches,
    OnlyItself: _only_itself,
    AnyDepth: _any_depth,
}
