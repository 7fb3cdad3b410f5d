"""The words for rules that always load when they were meant to wait, or that never load."""

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.analysis.checks.subjects.rules import (
    BrokenFrontmatter,
    IgnoredPaths,
    IndexAsRule,
    SkippedLink,
    UnknownKey,
    WrongExtension,
)
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, short_list, sized, tokens, when
from ctxsim.report.wording import counted


def _always(rule: CheckedFile, names: PathNames) -> str:
    return f"so this rule loads {when(rule, names)} ({tokens(rule.tokens)})"


def _broken_frontmatter(fact: BrokenFrontmatter, names: PathNames) -> Advice:
    remedy, title = "Put each pattern in quotes.", "Put the patterns in quotes"
    match fact.flaw:
        case "not at the top":
            why = "The frontmatter is not recognised"
            remedy = "It must open with `---` on the very first line, and close with `---`."
            title = "Remove the empty lines above the frontmatter"
        case "unquoted pattern":
            why = f"Without quotes, {quoted(fact.unquoted)} is not valid YAML"
        case "not YAML":
            why, remedy = (
                "Claude Code cannot read this frontmatter as YAML",
                "Correct its quotes, brackets and indents.",
            )
        case "not a key":
            why = "Claude Code does not read `paths` as a key of this frontmatter"
            remedy = "Start its line with `paths: `, and remove every `---` above it except the first."
        case "not a string":
            why = "`paths` holds no string"
    return Advice(f"{why}, {_always(fact.rule, names)}.", remedy, (title,))


def _unknown_key(fact: UnknownKey, names: PathNames) -> Advice:
    change = "Keep it for the other tool, and add `paths:`" if fact.is_shared else "Rename it to `paths:`"
    remedy = f"{change}, and put each pattern in quotes."
    if fact.patterns:
        patterns, files = short_list(map(quoted, fact.patterns)), counted(fact.matching_files, "file")
        remedy = f"{change} to load it only for {patterns} ({files})."
    return Advice(
        f"`{fact.key}:` is ignored, {_always(fact.rule, names)}.", remedy, (f"Rename `{fact.key}` to `paths`",)
    )


def _index_as_rule(fact: IndexAsRule, names: PathNames) -> Advice:
    return Advice(
        f"Every `.md` file in a rules folder is a rule, {_always(fact.rule, names)}.",
        "If it is meant for people, move it out of the folder or give it another extension.",
    )


def _ignored_paths(fact: IgnoredPaths, names: PathNames) -> Advice:
    loads = f"{sized(fact.sized, names)} loads {when(fact.file, names)}"
    if fact.file.imported_by:
        return Advice(
            f"`paths` is ignored in a file that is imported here, so {loads}.",
            "Remove the import, and keep the file in `.claude/rules`.",
        )
    return Advice(f"`paths` works only in a rule, so {loads}.", "Move it to `.claude/rules`.")


def _wrong_extension(fact: WrongExtension, names: PathNames) -> Advice:
    title = f"Rename it to {paths.name(fact.right)}"
    titles = (title, f"{title}, and `{fact.key}` to `paths`") if fact.key else (title,)
    return Advice(f"A rule's name must end in `.md`, so {sized(fact.file, names)} never loads.", f"{title}.", titles)


def _skipped_link(fact: SkippedLink, names: PathNames) -> Advice:
    approval, target = "loads only for users who approve outside imports", sized(fact.target, names)
    match fact.why:
        case "broken":
            return Advice(f"This link leads to nothing ({quoted(fact.target.path)}).", "Correct it, or delete it.")
        case "leaves the repository":
            problem = f"This link leaves the repository, so it {approval}."
        case "needs approval":
            problem = f"This link leaves the launch folder, so {target} {approval}."
        case "not at the start":
            problem = f"This link leaves the launch folder, so a read never loads {target}: "
            problem += "approval counts only at the start."
    return Advice(problem, "Copy it here, or keep it in ~/.claude/rules, whose links may lead anywhere.")


SENTENCES: Sentences = {
    BrokenFrontmatter: _broken_frontmatter,
    UnknownKey: _unknown_key,
    IndexAsRule: _index_as_rule,
    IgnoredPaths: _ignored_paths,
    WrongExtension: _wrong_extension,
    SkippedLink: _skipped_link,
}
