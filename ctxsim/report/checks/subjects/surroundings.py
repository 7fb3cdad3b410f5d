"""The words for what a worktree, the home folder or an additional directory changes."""

from collections import Counter

from ctxsim import paths
from ctxsim.analysis.checks.subjects.surroundings import HomeAsProject, LeftInMainCheckout, SkillsOfOtherFolder
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, short_list, tokens
from ctxsim.report.wording import counted, listed, size


def _left_in_main_checkout(fact: LeftInMainCheckout, names: PathNames) -> Advice:
    return Advice(
        f"A worktree gets no file that git ignores, so it lacks {short_list(fact.files)} ({tokens(fact.tokens)}), "
        f"which the main checkout at {names.from_home(fact.main)} loads.",
        "Commit or copy what you need. Claude Code copies the files that `.worktreeinclude` names "
        "into each worktree that it makes itself.",
    )


def _home_as_project(fact: HomeAsProject, names: PathNames) -> Advice:
    return Advice(
        f"CLAUDE_CONFIG_DIR names {names(fact.config_dir)}, but the home folder is above this project, "
        f"so {counted(fact.files, 'file')} of {names(fact.folder)} still load{'s' if fact.files == 1 else ''}, "
        "as project instructions.",
        f"Add `{fact.pattern}` to `claudeMdExcludes` in {names(paths.child(fact.config_dir, 'settings.json'))} "
        f"to save {tokens(fact.saved_tokens)}.",
    )


def _skills_of_other_folder(fact: SkillsOfOtherFolder, names: PathNames) -> Advice:
    kinds = Counter("skill" if item.kind == "skill_listing" else "agent" for item in fact.items)
    what = listed([counted(number, noun) for noun, number in kinds.items()])
    return Advice(
        f"`additionalDirectories` only lets the model open files, so Claude Code does not list what "
        f"{quoted(fact.written)} has: {what}.",
        f"Launch with {quoted(f'--add-dir {fact.written}')}, which does ({size(fact.items)}).",
    )


SENTENCES: Sentences = {
    LeftInMainCheckout: _left_in_main_checkout,
    HomeAsProject: _home_as_project,
    SkillsOfOtherFolder: _skills_of_other_folder,
}
